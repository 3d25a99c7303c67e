"""Deploys the template on the emulator."""

import json
import os
import subprocess
import tempfile
import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any, cast

from infra.local_stack.emulator import emulator
from infra.local_stack.tools import ROOT, dependencies_layer, library_layer, mounted, sam_command
from phenosieve.aws.clients import s3, session, sns, sqs
from phenosieve.aws.stack import Stack, named_stack

if TYPE_CHECKING:
    from mypy_boto3_lambda import LambdaClient

STACK_NAME = "phenosieve"
# Each worker is a process here. Intake and Notify have no limit: the emulator loses an event that is
# throttled, where AWS queues it.
_WORKERS = {"Split": 2, "Annotate": 3, "Similarity": 2, "Score": 2, "Merge": 2, "Api": 4}
_MACHINES = "infra/statemachines"
_THROTTLED = ("Lambda.TooManyRequestsException", "Lambda.Unknown")  # AWS's name for it, and the emulator's


@dataclass(frozen=True)
class LocalStack:
    stack: Stack
    folder: Path


@contextmanager
def local_stack(
    parameters: Mapping[str, object] | None = None, emulator_settings: Mapping[str, str] | None = None
) -> Iterator[LocalStack]:
    sam, dependencies = sam_command(), dependencies_layer()
    with tempfile.TemporaryDirectory(prefix="phenosieve-stack-", ignore_cleanup_errors=True) as name:
        folder = Path(name)
        template = _built_template(folder, dependencies, library_layer(folder / "library"))
        with emulator(folder, {"LAMBDA_ACCOUNT_CONCURRENCY": "1000", **(emulator_settings or {})}):
            _deploy(sam, template, parameters or {})
            _limit_workers()
            yield LocalStack(named_stack(STACK_NAME), folder)


def _built_template(folder: Path, dependencies: Path, library: Path) -> Path:
    """What `sam build` does, but with the layers built for this machine."""
    text = (ROOT / "template.yaml").read_text()
    for layer in (dependencies, library):
        archive = mounted(layer, folder / f"{layer.name}.zip")
        text = text.replace("ContentUri: layers", f"ContentUri: {archive.name}", 1)
    (folder / "functions").symlink_to(ROOT / "functions")
    (folder / _MACHINES).mkdir(parents=True)
    for machine in (ROOT / _MACHINES).glob("*.json"):
        (folder / _MACHINES / machine.name).write_text(machine.read_text().replace(*_THROTTLED))
    (folder / "template.yaml").write_text(text)
    return folder / "template.yaml"


def _deploy(sam: list[str], template: Path, parameters: Mapping[str, object]) -> None:
    s3().create_bucket(Bucket="artifacts")
    # Says that the CLI has just looked for a newer release, so that it calls nothing but the emulator.
    (template.parent / "metadata.json").write_text(json.dumps({"lastVersionCheck": time.time()}))
    options = [f"--stack-name={STACK_NAME}", "--s3-bucket=artifacts", "--capabilities=CAPABILITY_IAM"]
    if parameters:
        options += ["--parameter-overrides", *(f"{name}={value}" for name, value in parameters.items())]
    done = subprocess.run(
        [*sam, "deploy", f"--template-file={template}", "--no-progressbar", *options],
        cwd=template.parent,
        env=os.environ | {"SAM_CLI_POLL_DELAY": "0.5", "__SAM_CLI_APP_DIR": str(template.parent)},
        capture_output=True,
        text=True,
    )
    if done.returncode:
        raise RuntimeError(f"sam deploy failed:\n{done.stdout[-4000:]}{done.stderr[-4000:]}")


def function_name(logical_name: str) -> str:
    names = (function["FunctionName"] for function in _functions().list_functions()["Functions"])
    return next(name for name in names if f"-{logical_name}-" in name)


def _limit_workers() -> None:
    functions = _functions()
    for name, most in _WORKERS.items():
        functions.put_function_concurrency(
            FunctionName=function_name(name), ReservedConcurrentExecutions=most
        )


def subscribed_queue(topic_arn: str, name: str, only: Mapping[str, list[str]] | None = None) -> str:
    """The URL of a new queue that receives a topic's messages."""
    url, arn = queue_open_to("sns.amazonaws.com", name)
    attributes = {"RawMessageDelivery": "true"} | ({"FilterPolicy": json.dumps(only)} if only else {})
    sns().subscribe(TopicArn=topic_arn, Protocol="sqs", Endpoint=arn, Attributes=attributes)
    return url


def queue_open_to(service: str, name: str) -> tuple[str, str]:
    """Its URL and ARN."""
    url = sqs().create_queue(QueueName=name)["QueueUrl"]
    arn = sqs().get_queue_attributes(QueueUrl=url, AttributeNames=["QueueArn"])["Attributes"]["QueueArn"]
    allowed = {
        "Effect": "Allow",
        "Principal": {"Service": service},
        "Action": "sqs:SendMessage",
        "Resource": arn,
    }
    policy = json.dumps({"Version": "2012-10-17", "Statement": [allowed]})
    sqs().set_queue_attributes(QueueUrl=url, Attributes={"Policy": policy})
    return url, arn


def take_messages(queue_url: str) -> list[Any]:
    taken = []
    while messages := sqs().receive_message(QueueUrl=queue_url, MaxNumberOfMessages=10).get("Messages"):
        for message in messages:
            taken.append(json.loads(message["Body"]))
            sqs().delete_message(QueueUrl=queue_url, ReceiptHandle=message["ReceiptHandle"])
    return taken


def _functions() -> "LambdaClient":
    return cast("LambdaClient", session().create_client("lambda"))
