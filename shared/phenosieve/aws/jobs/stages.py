"""Runs one stage of a job. Bad input ends the job and returns, so it is never retried;
anything else is raised for the workflow to retry. The stages of an ended job do nothing."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, TypeVar

from phenosieve.aws.handlers import Event
from phenosieve.aws.jobs.files import JobFiles, job_workspace, load_case
from phenosieve.aws.jobs.notifications import end_job
from phenosieve.aws.jobs.records import JobRecord, JobRecords
from phenosieve.aws.jobs.workflows import Ticket
from phenosieve.aws.logs import logger
from phenosieve.aws.stack import Stack, own_stack
from phenosieve.case.request import CaseRequest
from phenosieve.errors import InputError
from phenosieve.pipeline.plan import Plan, load_plan
from phenosieve.pipeline.workspace import Workspace
from phenosieve.results.files import RESULT_FILE
from phenosieve.service.errors import UnavailableError
from phenosieve.service.job import Failure
from phenosieve.store import Store

T = TypeVar("T")


@dataclass(frozen=True)
class RunningJob:
    stack: Stack
    record: JobRecord
    space: Workspace

    def case(self) -> CaseRequest:
        return load_case(self.stack, self.record)

    def plan(self) -> Plan:
        return load_plan(self.space.work)

    def earlier_results(self) -> Store | None:
        """Of a re-rank."""
        job = self.record.job
        if job.parent is None:
            return None
        results = JobFiles(self.stack, job.owner, job.parent).results
        if not results.exists(RESULT_FILE):
            raise InputError("The job that this one ranks again has been deleted.")
        return results

    def note(self, chunks: int | None = None, **of_job: Any) -> None:
        JobRecords(self.stack).change(
            self.record.job.id,
            lambda record: record.with_job(**of_job).but(chunks=record.chunks if chunks is None else chunks),
        )


def run_stage(event: Event, step: str, stage: Callable[[RunningJob], T]) -> T | None:
    stack, ticket = own_stack(), Ticket.model_validate(event)
    records = JobRecords(stack)
    record = records.get(ticket.job)
    if record is None or record.job.status != "running" or not ticket.is_for(record.job):
        return None
    try:
        outcome = stage(RunningJob(stack, record, job_workspace(stack, record)))
    except InputError as error:
        end_job(stack, ticket.job, "failed", Failure.of(error))
    except UnavailableError as error:
        end_job(stack, ticket.job, "failed", Failure(kind="internal", message=str(error)))
    else:
        records.add_step(ticket.job, step)
        logger.info("Finished a step", extra={"step": step})
        return outcome
    return None
