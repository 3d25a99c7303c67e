"""Ranks every stored case again with the current bundles."""

from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from itertools import islice
from time import sleep

from phenosieve.aws.clients import PARALLEL_REQUESTS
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
_CASES_A_PAGE = 100


def outdated_jobs(stack: Stack) -> Iterator[Job]:
    """Each case's latest result, where another bundle made it. Only a page of cases is held at a time."""
    records = JobRecords(stack)
    cases = (record for record in records.everyones() if record.job.parent is None)
    while page := list(islice(cases, _CASES_A_PAGE)):
        family = [*page, *records.get_all([rerank for case in page for rerank in case.reranks])]
        ranked = (record.job for record in family if record.job.status == "succeeded")
        latest = {job.origin: job for job in sorted(ranked, key=lambda job: job.position)}
        current = current_bundles(stack)
        yield from (job for job in latest.values() if job.bundle_version != _version_for(job, current))


def reanalyse(stack: Stack, outdated: Iterator[Job], at_once: int) -> Iterator[Job]:
    """Yields each new job as it ends. Only so many run at once, to leave room for new cases."""
    running: list[str] = []
    with ThreadPoolExecutor(PARALLEL_REQUESTS) as pool:
        while (parents := list(islice(outdated, at_once - len(running)))) or running:
            started = [job for job in pool.map(partial(_attempted, stack), parents) if job]
            yield from (job for job in started if job.has_ended)
            if running := running + [job.id for job in started if not job.has_ended]:
                sleep(_POLL_SECONDS)
            jobs = [record.job for record in JobRecords(stack).get_all(running)]
            yield from (job for job in jobs if job.has_ended)
            running = [job.id for job in jobs if not job.has_ended]


def _attempted(stack: Stack, parent: Job) -> Job | None:
    try:
        return _started(stack, parent)
    except InputError as error:  # such as a term that the new HPO has dropped
        return parent.ending("failed", Failure.of(error))
    except (NotFoundError, FileNotFoundError):  # deleted or expired meanwhile
        return None


def _started(stack: Stack, parent: Job) -> Job:
    """Joins the job of an interrupted run, and takes the place of one that failed."""
    jobs, key = Jobs(AwsBackend(stack), parent.owner), _version_for(parent, current_bundles(stack))
    asked = now()
    while (job := jobs.rerank(parent.id, Rerank(), key, "reanalysis")).ended and job.ended < asked:
        key = job.id
    return job


def _version_for(job: Job, current: Versions) -> str:
    return current[job.assembly or max(current)]
