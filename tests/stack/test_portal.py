import json
import os
from contextlib import contextmanager

import pytest
from click.testing import CliRunner

from infra.local_stack.deployment import STACK_NAME
from infra.local_stack.emulator import aws_environment, eventually
from phenosieve.aws.clients import session
from phenosieve.aws.stack import stack_outputs
from phenosieve.aws.transfer import ApiError, request
from phenosieve.case.request import CaseRequest
from phenosieve.cli.main import cli
from phenosieve.example import EXAMPLE_TERMS
from tests.support.cloud import small_vcf, versions_under
from tests.support.deployed import PATIENT, ranked_locally


def create_role(name, may_call=True):
    iam = session().create_client("iam")
    trust = {
        "Effect": "Allow",
        "Principal": {"AWS": "arn:aws:iam::000000000000:root"},
        "Action": "sts:AssumeRole",
    }
    role = iam.create_role(
        RoleName=name, AssumeRolePolicyDocument=json.dumps({"Version": "2012-10-17", "Statement": [trust]})
    )
    if may_call:
        iam.attach_role_policy(RoleName=name, PolicyArn=stack_outputs(STACK_NAME)["CallApiPolicy"])
    return role["Role"]["Arn"]


@contextmanager
def acting_as(role, session_name="session"):
    keys = (
        session().create_client("sts").assume_role(RoleArn=role, RoleSessionName=session_name)["Credentials"]
    )
    settings = {name: os.environ[name] for name in ("AWS_ENDPOINT_URL", "AWS_CA_BUNDLE")} | {
        "AWS_ACCESS_KEY_ID": keys["AccessKeyId"],
        "AWS_SECRET_ACCESS_KEY": keys["SecretAccessKey"],
        "AWS_SESSION_TOKEN": keys["SessionToken"],
    }
    with aws_environment(settings):
        yield


def command(*arguments):
    return CliRunner().invoke(cli, list(map(str, arguments)), catch_exceptions=False)


def test_one_command_submits_and_fetches_with_only_the_callers_policy(cloud, starter37, tmp_path):
    vcf = tmp_path / f"{PATIENT}.vcf"
    vcf.write_bytes(small_vcf(PATIENT))
    with acting_as(create_role("Clinic")):
        done = command("submit", vcf, "--hpo", ",".join(EXAMPLE_TERMS), "--wait", "--out", tmp_path / "out")
        assert done.exit_code == 0 and "DHODH" in done.stdout, done.output
        [job] = map(json.loads, command("status", "--json").stdout.splitlines())
        assert (job["owner"], job["status"]) == ("Clinic", "succeeded")
        assert command("fetch", job["id"], "--out", tmp_path / "again").exit_code == 0
        assert "DHODH" in cloud.client.why(job["id"], "DHODH").text
        assert cloud.client.result(job["id"]).genes[0].gene == "DHODH"
        refused = command("submit", vcf, "--hpo", "HP:9999999")
        assert refused.exit_code == 2 and "HP:9999999" in refused.stderr
    assert (tmp_path / "again" / "report.html").read_bytes() == (
        tmp_path / "out" / "report.html"
    ).read_bytes()
    assert "DHODH" in command("why", tmp_path / "out", "DHODH", "--bundle", starter37.root).stdout


def test_a_job_is_its_roles_in_any_session_and_no_one_elses(cloud):
    one, other = create_role("One"), create_role("Other")
    with acting_as(one, "monday"):
        _, job_id = cloud.submit()
        cloud.client.wait(job_id)
    with acting_as(other, "One"):
        assert list(cloud.client.jobs()) == []
        for action in ("job", "result", "downloads", "cancel", "delete", "rerank", "changes"):
            with pytest.raises(ApiError) as refusal:
                getattr(cloud.client, action)(job_id)
            assert refusal.value.status == 404
    with acting_as(one, "tuesday"):
        assert [job.id for job in cloud.client.jobs()] == [job_id]


def test_callers_without_permission_are_refused(cloud):
    assert request("GET", f"{cloud.client.url}/jobs").status == 403
    with acting_as(create_role("Stranger", may_call=False)):
        assert cloud.client.send("GET", "/jobs").status == 403


def test_a_repeat_gives_the_same_job_and_a_delete_leaves_nothing(cloud):
    case = CaseRequest(id=PATIENT, hpo=EXAMPLE_TERMS, vcf=[str(cloud.folder / "kept.vcf")])
    (cloud.folder / "kept.vcf").write_bytes(small_vcf(PATIENT))
    job_id = cloud.client.submit(case, key="order-1").id
    assert cloud.client.submit(case, key="order-1").id == job_id
    with pytest.raises(ApiError, match="different request"):
        cloud.client.submit(case.model_copy(update={"top": 3}), key="order-1")
    cloud.ended(job_id)
    again = cloud.ended(cloud.client.rerank(job_id).id).id
    cloud.client.delete(job_id)
    eventually(lambda: not [key for key in versions_under(cloud.stack) if job_id in key or again in key], 30)
    assert not {job_id, again} & {job.id for job in cloud.client.jobs()}


def test_questions_are_answered_at_once_as_on_a_laptop(cloud, starter37, tmp_path):
    assert cloud.client.terms("micrognathia")[0].id == "HP:0000347"
    assert "OMIM:154700" in [hit.id for hit in cloud.client.diseases("Marfan syndrome")]
    case = CaseRequest(id=PATIENT, hpo=EXAMPLE_TERMS)
    assert cloud.client.rank_by_phenotype(case).genes == ranked_locally(case, tmp_path, starter37.root).genes
