"""Starts a job's two workflows. An execution is named after its job, so each runs once."""

from contextlib import suppress

from phenosieve.aws.clients import workflows
from phenosieve.aws.stack import Stack
from phenosieve.schema import Record
from phenosieve.service.job import Job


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
    arn = stack.ranking_workflow.replace(":stateMachine:", ":execution:") + f":{_ticket(job).run}"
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
