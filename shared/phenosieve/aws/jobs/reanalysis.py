"""Ranks every stored case again with the current bundles."""

import time
from collections.abc import Iterator

from phenosieve.aws.jobs.backend import AwsBackend
from phenosieve.aws.jobs.files import current_bundles
from phenosieve.aws.jobs.records import JobRecords
from phenosieve.aws.reference.catalogue import Versions
from phenosieve.aws.stack import Stack
from phenosieve.errors import InputError
from phenosieve.service.errors import NotFoundError
from phenosieve.service.job import Failure, Job, now
from phenosieve.service.jobs import Jobs
from phenosieve.service.messages import Rerank

_POLL_SECONDS = 1


def outdated_jobs(stack: Stack) -> list[Job]:
    """Each case's latest result, where another bundle made it."""
    current, latest = current_bundles(stack), dict[str, Job]()
    for job in sorted((record.job for record in JobRecords(stack).everyones()), key=lambda job: job.position):
        if job.status == "succeeded":
            latest[job.origin] = job
    return [job for job in latest.values() if job.bundle_version != _version_for(job, current)]


def reanalyse(stack: Stack, outdated: list[Job], at_once: int) -> Iterator[Job]:
    """Yields each new job as it ends. Only a few run at once, to leave room for new cases."""
    waiting, running = outdated[::-1], list[str]()
    while waiting or running:
        while waiting and len(running) < at_once:
            parent = waiting.pop()
            try:
                running.append(_started(stack, parent).id)
            except InputError as error:  # such as a term that the new HPO has dropped
                yield parent.ending("failed", Failure.of(error))
            except (NotFoundError, FileNotFoundError):  # deleted or expired meanwhile
                continue
        time.sleep(_POLL_SECONDS)
        jobs = [record.job for record in JobRecords(stack).get_all(running)]
        yield from (job for job in jobs if job.has_ended)
        running = [job.id for job in jobs if not job.has_ended]


def _started(stack: Stack, parent: Job) -> Job:
    """Joins the job of an interrupted run, and takes the place of one that failed."""
    jobs, key = Jobs(AwsBackend(stack), parent.owner), _version_for(parent, current_bundles(stack))
    asked = now()
    while (job := jobs.rerank(parent.id, Rerank(), key, "reanalysis")).ended and job.ended < asked:
        key = job.id
    return job


def _version_for(job: Job, current: Versions) -> str:
    return current[job.assembly or max(current)]
