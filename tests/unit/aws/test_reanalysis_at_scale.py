"""A reanalysis takes the cases a page at a time, and keeps only so many running."""

from datetime import timedelta

import pytest

from phenosieve.aws.jobs import reanalysis
from phenosieve.aws.jobs.records import JobRecord, JobRecords
from phenosieve.aws.reference.catalogue import change_catalogue
from phenosieve.aws.tables import commit
from phenosieve.errors import InputError
from phenosieve.service.errors import NotFoundError
from phenosieve.service.job import Job, now


@pytest.fixture
def records(stack, monkeypatch):
    monkeypatch.setattr(reanalysis, "_CASES_A_PAGE", 2)
    change_catalogue(stack.reference_bucket, lambda catalogue: catalogue.with_current("GRCh38", "new"))
    return JobRecords(stack)


def store(records, case, *history):
    """A job and its re-ranks, oldest first, each as its status and bundle."""
    for number, (status, version) in enumerate(history):
        job = Job(
            id=f"{case}-{number}",
            origin=f"{case}-0",
            parent=f"{case}-0" if number else None,
            owner="lab",
            case_id=case,
            status=status,
            bundle_version=version,
            created=now() + timedelta(seconds=number),
        )
        linking = [records.adding(job.origin, "reranks", job.id)] if number else []
        assert commit(records.saving(JobRecord(job=job)), *linking)


def test_only_each_cases_latest_result_counts(records):
    store(records, "old", ("succeeded", "old"))
    store(records, "current", ("succeeded", "new"))
    store(records, "renewed", ("succeeded", "old"), ("succeeded", "new"))
    store(records, "rolled", ("succeeded", "new"), ("succeeded", "old"))
    store(records, "retried", ("succeeded", "old"), ("succeeded", "old"), ("failed", "new"))
    store(records, "failed", ("failed", "old"))
    store(records, "waiting", ("waiting", None))
    found = sorted(job.id for job in reanalysis.outdated_jobs(records.stack))
    assert found == ["old-0", "retried-1", "rolled-1"]


def test_every_case_is_reported_once_and_few_run_at_a_time(records, monkeypatch):
    for case in ("deleted", "refused", *"abcdefg"):
        store(records, case, ("succeeded", "old"))
    running, most = [], []

    def start(stack, parent):
        if error := {"deleted": NotFoundError, "refused": InputError}.get(parent.case_id):
            raise error("no")
        job = parent.model_copy(update={"id": f"{parent.id}-again", "parent": parent.id, "status": "running"})
        running.append(job.id)
        assert commit(records.saving(JobRecord(job=job)))
        return job

    def end_the_oldest(_seconds):
        most.append(len(running))
        records.change(running.pop(0), lambda record: record.with_job(status="succeeded"))

    monkeypatch.setattr(reanalysis, "_started", start)
    monkeypatch.setattr(reanalysis, "sleep", end_the_oldest)
    ended = reanalysis.reanalyse(records.stack, reanalysis.outdated_jobs(records.stack), at_once=3)
    outcomes = sorted((job.case_id, job.status) for job in ended)
    assert outcomes == [*((case, "succeeded") for case in "abcdefg"), ("refused", "failed")]
    assert max(most) == 3
