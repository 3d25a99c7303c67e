"""A deployed stack's resources and settings."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from urllib.parse import urlsplit

from botocore.exceptions import BotoCoreError, ClientError

from phenosieve.aws.clients import cloudformation
from phenosieve.errors import InputError
from phenosieve.schema import Record


class Stack(Record):
    """Each is a variable of the functions, `DATA_BUCKET`, and an output of the stack, `DataBucket`."""

    data_bucket: str
    reference_bucket: str
    jobs_table: str
    ic_table: str
    topic_arn: str
    dead_letter_url: str
    ranking_workflow: str
    deadline_workflow: str
    inbox_owner: str
    wait_minutes: int
    retention_days: int


@cache
def own_stack() -> Stack:
    return Stack.model_validate({name: os.environ[name.upper()] for name in Stack.model_fields})


def named_stack(name: str) -> Stack:
    outputs = stack_outputs(name)
    return Stack.model_validate(
        {field: outputs[field.title().replace("_", "")] for field in Stack.model_fields}
    )


def api_url(name: str) -> str:
    url = stack_outputs(name)["ApiUrl"]
    if emulator := os.environ.get("AWS_ENDPOINT_URL"):  # it serves each API under a path of its one address
        api = urlsplit(url)
        return f"{emulator.rstrip('/')}/_aws/execute-api/{api.netloc.partition('.')[0]}{api.path}"
    return url


def stack_outputs(name: str) -> dict[str, str]:
    with aws_errors_as_messages():
        stack = cloudformation().describe_stacks(StackName=name)["Stacks"][0]
    outputs = {output["OutputKey"]: output["OutputValue"] for output in stack.get("Outputs", [])}
    if "RankingWorkflow" not in outputs:
        raise InputError(f"The stack {name} is not a deployed phenosieve.", field="stack")
    return outputs


@contextmanager
def aws_errors_as_messages() -> Iterator[None]:
    """On a user's machine, no credentials, region or permission is theirs to mend."""
    try:
        yield
    except (BotoCoreError, ClientError) as error:
        raise InputError(f"AWS: {error}") from error
