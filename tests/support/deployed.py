"""A deployed local stack, as its users and its operator see it."""

import json
import uuid
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import zip_longest
from pathlib import Path

from threadpoolctl import threadpool_limits

from infra.local_stack.deployment import STACK_NAME, local_stack, queue_open_to, subscribed_queue
from infra.local_stack.emulator import eventually
from infra.local_stack.tools import ROOT
from phenosieve.aws.client import Client
from phenosieve.aws.clients import events
from phenosieve.aws.reference.publishing import publish_bundle
from phenosieve.aws.stack import Stack
from phenosieve.case.request import CaseRequest
from phenosieve.example import EXAMPLE_TERMS
from phenosieve.pipeline.local import run_case
from tests.support.cloud import Mailbox, drop, small_vcf

# In every name that the tests give a patient, a file or a fault, so that a leak of any can be searched for.
PATIENT = "Zelinda"
TABLES = ("genes.tsv", "variants.tsv")


def ranked_locally(case, out, bundle=None):
    # As in the command and the functions: BLAS rounds differently with more threads.
    with threadpool_limits(1):
        return run_case(case, out, bundle, threads=1)


@dataclass
class Cloud:
    stack: Stack
    folder: Path
    client: Client
    notifications: Mailbox
    events: Mailbox
    dead_letters: Mailbox
    faults: Path

    def submit(self, share=0, content=None, **fields):
        path = self.folder / f"{PATIENT}-{uuid.uuid4().hex}.vcf"
        path.write_bytes(content or small_vcf(PATIENT, share))
        case = CaseRequest(**{"id": PATIENT, "hpo": EXAMPLE_TERMS, "vcf": [str(path)], **fields})
        return case, self.client.submit(case).id

    def drop(self, name, vcf, **fields):
        drop(self.stack, f"{name}.vcf.gz", vcf)
        drop(self.stack, f"{name}.json", {"hpo": EXAMPLE_TERMS, **fields})

    def dropped(self, case_id):
        def started():
            return [
                job.id for job in self.client.jobs() if job.case_id == case_id and job.status != "waiting"
            ]

        [job_id] = eventually(started)
        return job_id

    def ended(self, job_id):
        """The job, once its end has been announced."""
        eventually(lambda: self.notifications.about(job_id))
        return self.client.job(job_id)

    def assert_ranked_as_locally(self, job_id, case):
        job, remote, local = self.ended(job_id), self.folder / job_id, self.folder / uuid.uuid4().hex
        assert job.status == "succeeded", job.error
        result, expected = self.client.fetch(job_id, remote), ranked_locally(case, local)
        for table in TABLES:
            lines = zip_longest(*((folder / table).read_text().splitlines() for folder in (remote, local)))
            differing = [(there, here) for there, here in lines if there != here]
            assert not differing, f"{case.id}: {len(differing)} lines of {table} differ, as {differing[:2]}"
        assert (result.genes, result.counts) == (expected.genes, expected.counts)
        return result

    def usage(self):
        """What each invocation so far has used."""
        return [json.loads(line) for line in self.faults.with_suffix(".usage").read_text().splitlines()]

    def arm(self, function, action, call="PutObject", key=""):
        """Returns the file that appears when the fault strikes. Deleting it ends a pause."""
        path = self.faults / uuid.uuid4().hex
        path.write_text(
            json.dumps({"function": function, "action": action, "call": call, "key": key, "message": PATIENT})
        )
        return path.rename(path.with_suffix(".armed")).with_suffix(".struck")


@contextmanager
def deployed(bundle, faults, parameters=None, **settings):
    settings |= {"PYTHONPATH": str(ROOT / "tests" / "stack" / "workers"), "FAULTS": str(faults)}
    settings |= {"USAGE": str(faults.with_suffix(".usage"))}
    faults.with_suffix(".usage").touch()
    with local_stack({"InboxOwner": "root:", **(parameters or {})}, settings) as local:
        publish_bundle(local.stack, bundle)
        url, arn = queue_open_to("events.amazonaws.com", "events")
        events().put_rule(Name="ended", EventPattern=json.dumps({"source": ["phenosieve"]}))
        events().put_targets(Rule="ended", Targets=[{"Id": "queue", "Arn": arn}])
        queues = subscribed_queue(local.stack.topic_arn, "all"), url, local.stack.dead_letter_url
        yield Cloud(local.stack, local.folder, Client.of_stack(STACK_NAME), *map(Mailbox, queues), faults)
