"""Starts a job's two workflows. An execution is named after its job, so each runs once."""

import time
from contextlib import suppress

from phenosieve.aws.clients import dynamodb, workflows
from phenosieve.aws.stack import Stack
from phenosieve.aws.tables import Item, get_items
from phenosieve.schema import Record
from phenosieve.service.job import Job

_LONGEST_RUN_SECONDS = 86_400


class Ticket(Record):
    """All that a workflow's state says of a job."""

    job: str
    owner: str
    run: str  # the execution's name
    seconds: int | None = None  # until the deadline
    chunk: int | None = None
    error: str | None = None  # the name of what the ranking workflow caught

    def is_for(self, job: Job) -> bool:
        return self.run == _ticket(job).run


def start_ranking(stack: Stack, job: Job) -> None:
    _start(stack.ranking_workflow, _ticket(job))


def start_deadline(stack: Stack, job: Job) -> None:
    """Call before the job is first saved: then no crash leaves a job that nothing watches."""
    _start(stack.deadline_workflow, _ticket(job, seconds=stack.wait_minutes * 60))


def ranking_status(stack: Stack, job: Job) -> str | None:
    return _status(stack, _ticket(job).run)


def note_deleted(stack: Stack, job: Job) -> None:
    """Its stages may still be writing under its id, which an idempotency key can give to a new job."""
    run = {"run": {"S": _ticket(job).run}, "expires": {"N": str(int(time.time()) + _LONGEST_RUN_SECONDS)}}
    dynamodb().put_item(TableName=stack.jobs_table, Item=_deleted_key(job.id) | run)


def deleted_job_still_runs(stack: Stack, job_id: str) -> bool:
    notes = get_items(stack.jobs_table, [_deleted_key(job_id)])
    return any(_status(stack, note["run"]["S"]) == "RUNNING" for note in notes)


def _deleted_key(job_id: str) -> Item:
    return {"id": {"S": f"deleted/{job_id}"}}


def _status(stack: Stack, run: str) -> str | None:
    arn = stack.ranking_workflow.replace(":stateMachine:", ":execution:") + f":{run}"
    try:
        return workflows().describe_execution(executionArn=arn)["status"]
    except workflows().exceptions.ExecutionDoesNotExist:
        return None


def _ticket(job: Job, seconds: int | None = None) -> Ticket:
    # Names are held for 90 days; with the time in it, a deleted job's id can be used again.
    return Ticket(job=job.id, owner=job.owner, run=f"{job.id}-{job.created:%Y%m%dT%H%M%S%f}", seconds=seconds)


def _start(machine: str, ticket: Ticket) -> None:
    with suppress(workflows().exceptions.ExecutionAlreadyExists):
        workflows().start_execution(
            stateMachineArn=machine, name=ticket.run, input=ticket.model_dump_json(exclude_none=True)
        )
