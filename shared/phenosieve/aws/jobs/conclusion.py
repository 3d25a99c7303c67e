"""What ends a job, whatever became of its workflow. All of it is safe to repeat."""

from phenosieve.aws.clients import sqs
from phenosieve.aws.jobs.files import JobFiles
from phenosieve.aws.jobs.notifications import JOB_FILE, announce, end_job
from phenosieve.aws.jobs.records import JobRecord, JobRecords
from phenosieve.aws.jobs.workflows import Ticket, ranking_status, start_ranking
from phenosieve.aws.objects import purge
from phenosieve.aws.stack import Stack
from phenosieve.service.job import Failure, Status

_TIMEOUTS = ("States.Timeout", "Sandbox.Timedout", "TIMED_OUT")


def conclude(stack: Stack, ticket: Ticket) -> None:
    """For when the ranking workflow has run its course, well or badly."""
    record = JobRecords(stack).get(ticket.job)
    if record and not ticket.is_for(record.job):
        return
    if record and record.job.status == "running":
        status, failure = _outcome(record, ticket.error)
        if failure:
            sqs().send_message(
                QueueUrl=stack.dead_letter_url, MessageBody=ticket.model_dump_json(exclude_none=True)
            )
        record = end_job(stack, ticket.job, status, failure)
    files = JobFiles(stack, ticket.owner, ticket.job)
    if record:
        if record.job.status != "succeeded":  # a merge may have been under way when it ended
            purge(stack.data_bucket, files.results.prefix, keep=files.results.prefix + JOB_FILE)
        announce(stack, record)
    if JobRecords(stack).get(ticket.job) is None:  # deleted, perhaps only just, and written to since
        purge(stack.data_bucket, files.results.prefix)
    purge(stack.data_bucket, files.work.prefix)


def meet_deadline(stack: Stack, ticket: Ticket) -> None:
    """Ends a job that still waits, and finishes whatever a crash left undone."""
    record = JobRecords(stack).get(ticket.job)
    if record and not ticket.is_for(record.job):
        return
    record = JobRecords(stack).change(ticket.job, lambda current: _overdue(stack, current))
    if record is None or record.job.has_ended:
        conclude(stack, ticket)  # a stage can outlive a workflow that was stopped, and write after it
    elif (status := ranking_status(stack, record.job)) is None:
        start_ranking(stack, record.job)
    elif status != "RUNNING":
        conclude(stack, ticket.model_copy(update={"error": status}))


def _outcome(record: JobRecord, error: str | None) -> tuple[Status, Failure | None]:
    if "merge" in record.steps:
        return "succeeded", None
    if error == "ABORTED":
        return "cancelled", None
    status: Status = "timed_out" if error in _TIMEOUTS else "failed"
    progress = record.shown().progress
    message = f"The service failed at the {progress and progress.stage} stage. Its logs have the job's id."
    return status, Failure(kind="internal", message=message)


def _overdue(stack: Stack, record: JobRecord) -> JobRecord:
    job = record.job
    if job.status != "waiting":
        return record
    awaited = job.waiting_for or "its files to be uploaded and the job started"
    message = f"It waited {stack.wait_minutes} minutes for {awaited}. Send all of its files again."
    return record.but(job=job.ending("timed_out", job.error or Failure(kind="input", message=message)))
