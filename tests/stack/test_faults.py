import gzip
import json

import pytest

from infra.local_stack.emulator import eventually
from phenosieve.aws.clients import workflows
from phenosieve.aws.transfer import ApiError
from phenosieve.case.request import CaseRequest
from phenosieve.errors import InputError
from phenosieve.example import EXAMPLE_TERMS
from phenosieve.pipeline.local import run_case
from tests.support.cloud import drop, small_vcf, versions_under
from tests.support.deployed import PATIENT

TRIES = 4


def execution(cloud, job_id):
    runs = workflows().list_executions(stateMachineArn=cloud.stack.ranking_workflow)["executions"]
    return next(run for run in runs if run["name"].startswith(job_id))


def run_out(cloud, job_id):
    eventually(lambda: execution(cloud, job_id)["status"] != "RUNNING")
    return execution(cloud, job_id)["status"]


def results_of(cloud, job_id):
    return {key.partition(f"{job_id}/")[2] for key in versions_under(cloud.stack, f"results/root:/{job_id}/")}


def test_a_killed_worker_and_a_crash_in_every_stage_are_retried(cloud):
    faults = [cloud.arm(stage, "raise") for stage in ("Split", "Similarity", "Score", "Merge", "Notify")]
    faults.append(cloud.arm("Annotate", "kill"))
    case, job_id = cloud.submit()
    cloud.assert_ranked_as_locally(job_id, case)
    assert all(fault.exists() for fault in faults)


@pytest.mark.parametrize("stage", ["Split", "Annotate", "Similarity", "Score", "Merge"])
def test_a_stage_that_keeps_failing_ends_the_job_with_a_dead_letter_and_no_result(cloud, stage):
    # Merge fails with all of its other files already written.
    faults = [cloud.arm(stage, "raise", key="result.json" if stage == "Merge" else "") for _ in range(TRIES)]
    _, job_id = cloud.submit()
    job = cloud.ended(job_id)
    assert (job.status, job.error.kind, run_out(cloud, job_id)) == ("failed", "internal", "FAILED")
    assert all(fault.exists() for fault in faults)
    assert cloud.dead_letters.about(job_id) and eventually(lambda: cloud.events.about(job_id))
    assert results_of(cloud, job_id) == {"job.json"}
    with pytest.raises(ApiError, match="no result"):
        cloud.client.downloads(job_id)


@pytest.mark.parametrize(
    "content", [b"not a VCF\n", gzip.compress(small_vcf(PATIENT))[:-400]], ids=["at the start", "at the end"]
)
def test_bad_input_gets_the_command_lines_message_and_no_retry(cloud, tmp_path, content):
    case, job_id = cloud.submit(content=content)
    with pytest.raises(InputError) as local:
        run_case(case, tmp_path / "out", threads=1)
    job = cloud.ended(job_id)
    assert (job.status, job.error.message) == ("failed", str(local.value).replace(f"{cloud.folder}/", ""))
    assert run_out(cloud, job_id) == "SUCCEEDED"
    history = workflows().get_execution_history(executionArn=execution(cloud, job_id)["executionArn"])
    assert "HandlerError" not in json.dumps(history, default=str)
    assert not cloud.dead_letters.about(job_id)


def test_an_input_overwritten_mid_job_is_not_read(cloud, tmp_path):
    name, pause = f"{PATIENT}-overwritten", cloud.arm("Split", "pause")
    (tmp_path / "first.vcf").write_bytes(small_vcf(PATIENT, 1))
    cloud.drop(name, small_vcf(PATIENT, 1))
    eventually(pause.exists)
    drop(cloud.stack, f"{name}.vcf.gz", small_vcf(PATIENT, 2))
    pause.unlink()
    first = CaseRequest(vcf=[str(tmp_path / "first.vcf")], hpo=EXAMPLE_TERMS)
    cloud.assert_ranked_as_locally(cloud.dropped(name), first)
    assert eventually(lambda: [job for job in cloud.client.jobs("waiting") if job.case_id == name])


@pytest.mark.parametrize("is_deleted", [False, True])
def test_a_job_stopped_during_its_merge_leaves_no_result(cloud, is_deleted):
    pause = cloud.arm("Merge", "pause", key="result.json")
    _, job_id = cloud.submit()
    eventually(pause.exists)
    progress = cloud.client.job(job_id).progress
    assert (progress.stage, progress.done, progress.total) == ("merge", 4, 5)
    (cloud.client.delete if is_deleted else cloud.client.cancel)(job_id)
    pause.unlink()
    run_out(cloud, job_id)
    assert [sent["status"] for sent in cloud.notifications.about(job_id)] == ["cancelled"]
    assert results_of(cloud, job_id) == (set() if is_deleted else {"job.json"})
    assert not versions_under(cloud.stack, f"work/{job_id}/")


def test_a_workflow_stopped_from_outside_still_ends_its_job(cloud):
    pause = cloud.arm("Score", "pause")
    _, job_id = cloud.submit()
    eventually(pause.exists)
    workflows().stop_execution(executionArn=execution(cloud, job_id)["executionArn"])
    assert cloud.ended(job_id).status == "cancelled"
