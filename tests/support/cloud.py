"""Shared by the tests that run on the emulator."""

import gzip
import json
from functools import cache

from samtranslator.yaml_helper import yaml_parse

from infra.local_stack.deployment import take_messages
from infra.local_stack.tools import ROOT
from phenosieve.aws.clients import s3, session
from phenosieve.example import EXAMPLE_VCF


@cache
def template():
    return yaml_parse((ROOT / "template.yaml").read_text())


@cache
def _example_lines():
    return gzip.decompress(EXAMPLE_VCF.read_bytes()).decode().splitlines(keepends=True)


def small_vcf(sample="patient", share=0):
    """The example's DHODH records and one of 200 shares of the rest, so that each ranks differently."""
    header = [line for line in _example_lines() if line.startswith("#")]
    header[-1] = "\t".join([*header[-1].split("\t")[:9], sample]) + "\n"
    records = _example_lines()[len(header) :]
    kept = [
        line
        for number, line in enumerate(records)
        if number % 200 == share or line.startswith(("16\t720", "chr16\t720"))
    ]
    return "".join(header + kept).encode()


def drop(stack, key, content, **metadata):
    body = content if isinstance(content, bytes) else json.dumps(content).encode()
    return s3().put_object(Bucket=stack.data_bucket, Key=f"inbox/{key}", Body=body, Metadata=metadata)[
        "VersionId"
    ]


def versions_under(stack, prefix=""):
    pages = s3().get_paginator("list_object_versions").paginate(Bucket=stack.data_bucket, Prefix=prefix)
    return [
        entry["Key"]
        for page in pages
        for entry in (*page.get("Versions", []), *page.get("DeleteMarkers", []))
    ]


def everything(client, operation, part, **arguments):
    return client.get_paginator(operation).paginate(**arguments).build_full_result().get(part, [])


def log_lines(since_ms=0):
    logs = session().create_client("logs")
    return [
        event["message"]
        for group in everything(logs, "describe_log_groups", "logGroups")
        for event in everything(
            logs, "filter_log_events", "events", logGroupName=group["logGroupName"], startTime=since_ms
        )
    ]


class Mailbox:
    """All that a queue has received."""

    def __init__(self, url):
        self._url, self._received = url, []

    def all(self):
        self._received += take_messages(self._url)
        return self._received

    def about(self, job_id):
        return [
            message
            for message in self.all()
            if job_id in json.dumps(message.get("detail", message).get("job"))
        ]
