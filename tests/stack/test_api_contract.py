"""Schemathesis, against the deployed API and the description of it."""

import json
import os

import pytest
import schemathesis
from botocore.auth import SigV4Auth
from botocore.awsrequest import AWSRequest
from hypothesis import HealthCheck, Phase, given, settings
from hypothesis import strategies as st
from schemathesis import GenerationMode
from schemathesis.checks import not_a_server_error
from schemathesis.specs.openapi import checks

from phenosieve.aws.api.openapi import openapi_text
from phenosieve.aws.clients import session

OPERATIONS = [
    found.ok() for found in schemathesis.openapi.from_dict(json.loads(openapi_text())).get_all_operations()
]
CHECKS = [
    not_a_server_error,
    checks.status_code_conformance,
    checks.content_type_conformance,
    checks.response_schema_conformance,
]


def sign(request):
    signed = AWSRequest(request.method, request.url, data=request.body)
    SigV4Auth(session().get_credentials(), "execute-api", "us-east-1").add_auth(signed)
    request.headers.update(signed.headers)
    return request


@pytest.fixture(scope="module")
def finished_job(deployment):
    return deployment.ended(deployment.submit()[1]).id


@pytest.mark.parametrize("operation", OPERATIONS, ids=lambda operation: operation.label)
@settings(
    max_examples=int(os.environ.get("API_EXAMPLES", 6)),
    derandomize=True,
    deadline=None,
    phases=[Phase.generate],
    suppress_health_check=list(HealthCheck),
)
@given(data=st.data())
def test_every_reply_is_as_described(deployment, finished_job, operation, data):
    case = data.draw(st.one_of([operation.as_strategy(mode) for mode in GenerationMode]))
    if (
        "{job}" in operation.path
        and operation.method.upper() != "DELETE"
        and data.draw(st.integers(0, 3)) < 3
    ):
        case.path_parameters = {"job": finished_job}
    reply = case.call(deployment.client.url, auth=sign, verify=os.environ["AWS_CA_BUNDLE"], timeout=120)
    case.validate_response(reply, checks=CHECKS)
