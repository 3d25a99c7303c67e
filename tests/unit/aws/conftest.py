"""The emulator with the template's tables and buckets, but no functions: the code under test runs here."""

import json
import uuid

import pytest

from infra.local_stack.deployment import subscribed_queue
from infra.local_stack.emulator import emulator
from phenosieve.aws.clients import dynamodb, s3, sns, sqs, workflows
from phenosieve.aws.stack import Stack
from tests.support.cloud import Mailbox, template

_IDLE = json.dumps({"StartAt": "Wait", "States": {"Wait": {"Type": "Wait", "Seconds": 3600, "End": True}}})
_TABLE_SHAPE = ("BillingMode", "AttributeDefinitions", "KeySchema", "GlobalSecondaryIndexes")


@pytest.fixture(scope="module")
def services(tmp_path_factory):
    with emulator(tmp_path_factory.mktemp("emulator"), {"AUTH": "false"}):
        yield


@pytest.fixture
def stack(services):
    name = uuid.uuid4().hex[:12]
    for bucket in (f"data-{name}", f"reference-{name}"):
        s3().create_bucket(Bucket=bucket)
        s3().put_bucket_versioning(Bucket=bucket, VersioningConfiguration={"Status": "Enabled"})
    for table in ("Jobs", "InformationContent"):
        declared = template()["Resources"][table]["Properties"]
        dynamodb().create_table(
            TableName=table + name, **{key: declared[key] for key in _TABLE_SHAPE if key in declared}
        )

    def machine(kind):
        role = "arn:aws:iam::000000000000:role/none"
        return workflows().create_state_machine(name=kind + name, definition=_IDLE, roleArn=role)[
            "stateMachineArn"
        ]

    return Stack(
        data_bucket=f"data-{name}",
        reference_bucket=f"reference-{name}",
        jobs_table=f"Jobs{name}",
        ic_table=f"InformationContent{name}",
        topic_arn=sns().create_topic(Name=name)["TopicArn"],
        dead_letter_url=sqs().create_queue(QueueName=f"dead-{name}")["QueueUrl"],
        ranking_workflow=machine("ranking"),
        deadline_workflow=machine("deadline"),
        inbox_owner="lab",
        wait_minutes=60,
        retention_days=0,
    )


@pytest.fixture
def mailbox(stack):
    return Mailbox(subscribed_queue(stack.topic_arn, uuid.uuid4().hex))
