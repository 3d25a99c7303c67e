import json
from contextlib import contextmanager

import pytest

from infra.local_stack.deployment import function_name, subscribed_queue
from infra.local_stack.emulator import eventually
from phenosieve.aws.clients import s3, session, workflows
from phenosieve.aws.jobs.records import JobRecords
from phenosieve.case.request import CaseRequest
from phenosieve.errors import InputError
from phenosieve.example import EXAMPLE_TERMS
from phenosieve.pipeline.local import run_case
from tests.support.cloud import Mailbox, drop, small_vcf, versions_under
from tests.support.deployed import PATIENT


@contextmanager
def forced_chunks(count):
    functions, name = session().create_client("lambda"), function_name("Split")
    variables = functions.get_function_configuration(FunctionName=name)["Environment"]["Variables"]
    functions.update_function_configuration(
        FunctionName=name, Environment={"Variables": variables | {"CHUNKS": str(count)}}
    )
    try:
        yield
    finally:
        functions.update_function_configuration(FunctionName=name, Environment={"Variables": variables})


def rank_example(cloud, miller_vcf, name):
    cloud.drop(f"{PATIENT} run/{name}", miller_vcf.read_bytes())
    job_id = cloud.dropped(name)
    result = cloud.assert_ranked_as_locally(job_id, CaseRequest(vcf=[str(miller_vcf)], hpo=EXAMPLE_TERMS))
    assert (result.genes[0].gene, result.genes[0].inheritance) == ("DHODH", "AR_COMP_HET")
    return JobRecords(cloud.stack).get(job_id)


def test_a_dropped_exome_is_ranked_as_on_a_laptop_in_one_chunk_and_announced(cloud, miller_vcf):
    failures = Mailbox(subscribed_queue(cloud.stack.topic_arn, "failures", {"status": ["failed"]}))
    mine = Mailbox(
        subscribed_queue(cloud.stack.topic_arn, "mine", {"owner": ["root:"], "status": ["succeeded"]})
    )
    record = rank_example(cloud, miller_vcf, f"{PATIENT} + Zoë")
    job_id = record.job.id
    assert record.chunks == 1
    [notification], [event] = (
        cloud.notifications.about(job_id),
        eventually(lambda: cloud.events.about(job_id)),
    )
    assert event["detail"] == notification == eventually(lambda: mine.about(job_id))[0]
    assert failures.about(job_id) == []
    assert notification["results"] == f"s3://{cloud.stack.data_bucket}/results/root:/{job_id}/"
    eventually(lambda: not versions_under(cloud.stack, f"work/{job_id}/"))


@pytest.mark.parametrize("chunks", [7, 40])
def test_the_ranking_does_not_depend_on_the_chunks(cloud, miller_vcf, chunks):
    with forced_chunks(chunks):
        assert rank_example(cloud, miller_vcf, f"{PATIENT}-{chunks}").chunks == chunks


def test_repeated_and_reordered_events_make_one_job(cloud):
    name = f"{PATIENT} é+twice"
    cloud.drop(name, small_vcf(PATIENT))
    functions, intake = session().create_client("lambda"), function_name("Intake")
    for key in (f"{name}.json", f"{name}.vcf.gz", f"{PATIENT}+%C3%A9%2Btwice.json"):
        event = json.dumps({"detail": {"object": {"key": f"inbox/{key}"}}})
        assert "FunctionError" not in functions.invoke(FunctionName=intake, Payload=event)
    job = cloud.ended(cloud.dropped(name))
    assert job.status == "succeeded"
    assert [other.id for other in cloud.client.jobs() if other.case_id == name] == [job.id]


def test_a_sample_that_the_case_names_must_be_in_the_vcf(cloud, tmp_path):
    name, vcf = f"{PATIENT}-swapped", tmp_path / f"{PATIENT}-swapped.vcf.gz"
    vcf.write_bytes(small_vcf("someone-else"))
    cloud.drop(name, vcf.read_bytes(), proband=PATIENT)
    job = cloud.ended(cloud.dropped(name))
    with pytest.raises(InputError) as local:
        run_case(CaseRequest(vcf=[str(vcf)], hpo=EXAMPLE_TERMS, proband=PATIENT), tmp_path / "out")
    assert (job.status, job.error.message) == ("failed", str(local.value).replace(f"{tmp_path}/", ""))
    in_bucket = s3().get_object(Bucket=cloud.stack.data_bucket, Key=f"results/root:/{job.id}/job.json")
    assert json.load(in_bucket["Body"])["error"]["message"] == job.error.message


def test_a_lone_vcf_waits_and_is_reported_at_its_deadline(cloud):
    name, machine = f"{PATIENT}-alone", cloud.stack.deadline_workflow
    drop(cloud.stack, f"{name}.vcf", b"never read")
    [job] = eventually(lambda: [job for job in cloud.client.jobs("waiting") if job.case_id == name])
    [run] = [
        run
        for run in workflows().list_executions(stateMachineArn=machine)["executions"]
        if job.id in run["name"]
    ]
    ticket = json.loads(workflows().describe_execution(executionArn=run["executionArn"])["input"])
    assert (run["status"], ticket["seconds"]) == ("RUNNING", 86_400)
    workflows().start_execution(stateMachineArn=machine, input=json.dumps(ticket | {"seconds": 1}))
    job = cloud.ended(job.id)
    assert job.status == "timed_out" and f"{name}.json" in job.error.message
