import json
from types import SimpleNamespace

import pytest

from infra.local_stack.tools import ROOT
from phenosieve.aws.api import create_app, job_routes
from phenosieve.aws.api.openapi import openapi_text
from phenosieve.aws.api.owner import owner_of_principal
from phenosieve.aws.jobs.backend import AwsBackend
from phenosieve.aws.jobs.files import files_of
from phenosieve.aws.jobs.records import JobRecord, JobRecords
from phenosieve.aws.tables import commit
from phenosieve.service.job import Job

ACCOUNT = "111111111111"
SIGNED = {"accountId": ACCOUNT, "identity": {"userArn": f"arn:aws:iam::{ACCOUNT}:user/lab"}}
CASE = {"hpo": ["HP:0001250"]}


def call(backend, method, path, body=None, context=SIGNED):
    text = body if isinstance(body, str | None) else json.dumps(body)
    event = {"httpMethod": method, "path": path, "body": text, "headers": {}, "requestContext": context}
    reply = create_app(backend).resolve(event, None)
    headers = {name: values[0] for name, values in reply["multiValueHeaders"].items()}
    return reply["statusCode"], headers, json.loads(reply["body"] or "null")


@pytest.mark.parametrize(
    ("principal", "owner"),
    [
        (f"sts::{ACCOUNT}:assumed-role/Portal/monday", "Portal"),
        (f"iam::{ACCOUNT}:user/staff/ann", "ann"),
        (f"iam::{ACCOUNT}:root", "root:"),
        (f"sts::{ACCOUNT}:federated-user/Portal", "federated-user:Portal:"),
        ("sts::222222222222:assumed-role/Portal/monday", "222222222222:Portal"),
    ],
)
def test_an_owner_outlives_its_session_and_cannot_be_posed_as(principal, owner):
    assert owner_of_principal(f"arn:aws:{principal}", ACCOUNT) == owner


@pytest.mark.parametrize(
    ("method", "path", "body", "status", "field"),
    [
        ("POST", "/jobs", {"case": CASE | {"vcf": ["inbox/owners/other/a.vcf"]}}, 422, "files"),
        ("POST", "/jobs", {"case": CASE | {"frequency_table": "results/x"}}, 422, "files"),
        ("POST", "/jobs", {"case": {"vcf": ["a"]}, "files": [{"name": "a", "size": 10**12}]}, 422, "files"),
        ("POST", "/jobs", {"case": {"vcf": ["a"]}, "files": [{"name": "a", "size": 0}]}, 422, "files"),
        ("POST", "/jobs", {"case": {"top": 0}}, 422, "case.top"),
        ("POST", "/jobs", {"case": {"hop": []}}, 422, "case.hop"),
        ("POST", "/jobs", '{"case": {"id": "\\ud800"}}', 422, None),
        ("POST", "/jobs", '{"case": {"phenopacket": ' + "[" * 5000, 422, None),
        ("POST", "/jobs", "{", 422, None),
        ("POST", "/jobs", None, 422, None),
        ("POST", "/jobs", {"case": {"ped": "x" * 3 * 2**20}}, 413, None),
        ("GET", "/jobs/none", None, 422, "job"),
        ("GET", "/terms", None, 422, "q"),
        ("PUT", "/jobs", None, 405, None),
        ("GET", "/nothing", None, 404, None),
    ],
    ids=range(15),
)
def test_refusals_are_problems_that_name_the_field(method, path, body, status, field):
    got, headers, problem = call(None, method, path, body)
    assert (got, headers["Content-Type"]) == (status, "application/problem+json")
    assert (problem["status"], problem.get("field")) == (status, field)


def test_the_committed_description_is_current():
    is_current = (ROOT / "docs" / "openapi.json").read_text() == openapi_text()
    assert is_current, "run: python -m phenosieve.aws.api.openapi > docs/openapi.json"


def test_an_unsigned_request_has_no_jobs():
    assert call(None, "GET", "/jobs", context={})[0] == 403


def test_a_faults_message_reaches_neither_the_caller_nor_the_log(caplog):
    status, _, problem = call(SimpleNamespace(jobs=lambda *_: {}["BRCA1"]), "GET", "/jobs")
    assert status == 500 and "KeyError" in str([vars(record) for record in caplog.records])
    assert "BRCA1" not in str([problem, *map(vars, caplog.records)])


def test_a_stack_with_no_bundle_says_how_to_publish_one(stack):
    status, _, problem = call(AwsBackend(stack), "POST", "/jobs", {"case": CASE})
    assert status == 503 and "bundle publish" in problem["detail"]


def test_a_result_too_large_for_a_reply_redirects_to_its_download(stack):
    record = JobRecord(job=Job(id="a" * 32, origin="a" * 32, owner="lab", case_id="c", status="succeeded"))
    commit(JobRecords(stack).saving(record))
    files_of(stack, record).results.write("result.json", b" " * (job_routes.MAX_REPLY_BYTES + 1))
    status, headers, _ = call(AwsBackend(stack), "GET", f"/jobs/{record.job.id}/result")
    assert status == 303 and "/result.json?" in headers["Location"]
