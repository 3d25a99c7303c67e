"""Announces a job's end on SNS and EventBridge: ids and status, and nothing of the patient."""

from datetime import datetime
from typing import Any, Literal

from phenosieve.aws.clients import events, sns
from phenosieve.aws.handlers import count
from phenosieve.aws.jobs.files import files_of
from phenosieve.aws.jobs.records import JobRecord, JobRecords
from phenosieve.aws.logs import logger
from phenosieve.aws.stack import Stack
from phenosieve.aws.tables import BusyError
from phenosieve.schema import Record
from phenosieve.service.job import Failure, Source, Status

JOB_FILE = "job.json"


class Notification(Record):
    format_version: Literal[1] = 1
    id: str  # the same on every delivery
    job: str
    owner: str
    status: Status
    source: Source
    parent: str | None
    ended: datetime | None
    failure: Literal["input", "internal"] | None
    bundle_version: str | None
    top_changed: bool | None
    results: str  # the folder that holds job.json and, on success, the ranking


def end_job(stack: Stack, job_id: str, status: Status, error: Failure | None = None) -> JobRecord | None:
    """The first end stands. Whoever calls this, or else the job's deadline, then announces it."""
    return JobRecords(stack).change(
        job_id,
        lambda record: record if record.job.has_ended else record.but(job=record.job.ending(status, error)),
    )


def announce(stack: Stack, record: JobRecord) -> None:
    """At least once: the record is marked only after both have been sent."""
    job, results = record.job, files_of(stack, record).results
    if record.announced or not job.has_ended:
        return
    results.write(JOB_FILE, job.model_dump_json(indent=1).encode())
    if not (job.source == "reanalysis" and job.status == "succeeded" and not job.top_changed):
        shared = job.model_dump(include=set(Notification.model_fields) - {"id"})
        failure, folder = job.error and job.error.kind, f"s3://{results.bucket}/{results.prefix}"
        _send(stack, Notification(**shared, id=job.position, job=job.id, failure=failure, results=folder))
    JobRecords(stack).change(job.id, lambda current: current.but(announced=True))
    count(job.status)
    logger.info("Ended", extra={"job": job.id, "status": job.status})


def _send(stack: Stack, notification: Notification) -> None:
    text, filterable = notification.model_dump_json(), {"status", "owner", "source"}
    sns().publish(
        TopicArn=stack.topic_arn,
        Subject=f"phenosieve job {notification.job}: {notification.status}",
        Message=text,
        MessageAttributes={
            name: {"DataType": "String", "StringValue": value}
            for name, value in notification.model_dump(include=filterable).items()
        },
    )
    entry: Any = {
        "Source": "phenosieve",
        "DetailType": "Job Ended",
        "Detail": text,
        "Resources": [stack.topic_arn],
    }
    if events().put_events(Entries=[entry])["FailedEntryCount"]:
        raise BusyError
