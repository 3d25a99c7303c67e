"""What a stopped, deleted or expired job leaves behind harms no other."""

import tempfile
from datetime import timedelta

import pytest

from phenosieve.aws.clients import dynamodb, workflows
from phenosieve.aws.jobs.backend import AwsBackend
from phenosieve.aws.jobs.conclusion import meet_deadline
from phenosieve.aws.jobs.files import JobFiles
from phenosieve.aws.jobs.workflows import Ticket
from phenosieve.aws.reference import fetching, publishing
from phenosieve.case.request import CaseRequest
from phenosieve.service.errors import ConflictError, NotFoundError
from phenosieve.service.job import Job, now
from phenosieve.service.jobs import Jobs
from tests.support.cloud import versions_under

ID = "a" * 32


def add(stack, **fields):
    return AwsBackend(stack).add(Job(id=ID, origin=ID, owner="lab", case_id="c", **fields), CaseRequest())


def only_execution(machine):
    [run] = workflows().list_executions(stateMachineArn=machine)["executions"]
    return run["executionArn"]


def test_a_deleted_jobs_id_is_free_only_once_its_stages_have_stopped(stack):
    AwsBackend(stack).start(add(stack))
    Jobs(AwsBackend(stack), "lab").delete(ID)
    with pytest.raises(ConflictError, match="yet to stop"):
        add(stack)
    workflows().stop_execution(executionArn=only_execution(stack.ranking_workflow))
    assert add(stack).status == "waiting"


@pytest.mark.parametrize(("stop", "left"), [(Jobs.cancel, [f"results/lab/{ID}/job.json"]), (Jobs.delete, [])])
def test_the_deadline_clears_a_result_written_after_the_end(stack, stop, left):
    add(stack)
    stop(Jobs(AwsBackend(stack), "lab"), ID)
    JobFiles(stack, "lab", ID).results.write("result.json", b"{}")
    deadline = workflows().describe_execution(executionArn=only_execution(stack.deadline_workflow))
    meet_deadline(stack, Ticket.model_validate_json(deadline["input"]))
    assert versions_under(stack, "results/") == left


def test_a_job_past_its_retention_says_so_and_can_be_deleted(stack):
    add(stack, status="succeeded", created=now() - timedelta(31))
    jobs = Jobs(AwsBackend(stack.model_copy(update={"retention_days": 30})), "lab")
    for ask in (jobs.case, jobs.downloads, jobs.workspace):
        with pytest.raises(NotFoundError, match="expired"):
            ask(ID)
    jobs.delete(ID)
    assert versions_under(stack) == []


def test_publishing_again_fills_a_replaced_table(stack, starter37, monkeypatch):
    monkeypatch.setattr(publishing, "ic_items", lambda _: [{"block": {"S": "only"}}])
    publishing.bundle_store(stack.reference_bucket, starter37.info.version).write(publishing.INFO_FILE, b"{}")
    publishing.publish_bundle(stack, starter37)
    assert dynamodb().scan(TableName=stack.ic_table)["Count"] == 1


def test_only_bundles_in_use_stay_on_disk(stack, starter37, tmp_path, monkeypatch):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    monkeypatch.setattr(fetching, "_opened", {})
    monkeypatch.setattr(fetching, "_claims", {})
    for version in "ab":
        info = starter37.info.model_copy(update={"version": version}).model_dump_json().encode()
        fetching.bundle_store(stack.reference_bucket, version).write(fetching.INFO_FILE, info)

    def opened(assembly, version):
        return fetching.open_published(stack.reference_bucket, {assembly: version}, assembly).root

    opened("GRCh37", "a")
    fetching._opened.clear()  # as when the process is killed
    fetching._claims.pop("GRCh37").close()
    other = opened("GRCh38", "a")
    opened("GRCh37", "a")
    latest = opened("GRCh37", "b")
    assert set(tmp_path.iterdir()) == {other, latest}
    for claim in fetching._claims.values():
        claim.close()
