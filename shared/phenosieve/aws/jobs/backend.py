"""The service's backend on AWS."""

from dataclasses import dataclass
from datetime import timedelta
from itertools import islice
from posixpath import basename

from phenosieve.aws.clients import s3
from phenosieve.aws.inbox.ledger import Ledger
from phenosieve.aws.jobs import uploads
from phenosieve.aws.jobs.files import (
    current_bundles,
    files_of,
    job_workspace,
    load_case,
    reference_workspace,
    save_case,
)
from phenosieve.aws.jobs.notifications import announce, end_job
from phenosieve.aws.jobs.records import JobRecord, JobRecords
from phenosieve.aws.jobs.workflows import deleted_job_still_runs, note_deleted, start_deadline, start_ranking
from phenosieve.aws.objects import purge
from phenosieve.aws.stack import Stack
from phenosieve.aws.tables import BusyError, attempts, commit
from phenosieve.case.request import CaseRequest
from phenosieve.pipeline.workspace import Workspace
from phenosieve.service.errors import ConflictError, NotFoundError
from phenosieve.service.job import Job, Status, now
from phenosieve.service.messages import Download, Upload

_DOWNLOAD_SECONDS = 900


@dataclass(frozen=True)
class AwsBackend:
    stack: Stack

    @property
    def _records(self) -> JobRecords:
        return JobRecords(self.stack)

    def add(self, job: Job, case: CaseRequest) -> Job:
        if kept := self.get(job.id):
            return kept
        if deleted_job_still_runs(self.stack, job.id):
            raise ConflictError("The deleted job of this idempotency key has yet to stop: try again shortly.")
        record = JobRecord(job=job)
        if job.parent:
            record = record.but(inputs=self._record(job.parent).inputs)
        else:
            record = uploads.open_uploads(self.stack, record)
        start_deadline(self.stack, job)
        saving = self._records.saving(save_case(self.stack, record, case))
        linking = [self._records.adding(job.origin, "reranks", job.id)] if job.parent else []
        for _ in attempts():
            if commit(saving, *linking):
                return job
            if kept := self.get(job.id):
                return kept
            if linking:
                self._record(job.origin)  # it may just have been deleted
        raise BusyError

    def get(self, job_id: str) -> Job | None:
        record = self._records.get(job_id)
        return None if record is None else record.shown()

    def case(self, job: Job) -> CaseRequest:
        return load_case(self.stack, self._retained(job))

    def jobs(self, owner: str, status: Status | None, before: str | None, limit: int) -> list[Job]:
        return [record.shown() for record in islice(self._records.of_owner(owner, status, before), limit)]

    def reranks(self, job: Job) -> list[Job]:
        return [record.job for record in self._records.get_all(sorted(self._record(job.id).reranks))]

    def uploads(self, job: Job) -> list[Upload]:
        return uploads.upload_targets(self.stack, self._record(job.id))

    def start(self, job: Job) -> Job:
        def running(record: JobRecord) -> JobRecord:
            if record.job.status != "waiting":
                return record
            inputs = record.inputs or uploads.complete_uploads(self.stack, record)
            return record.with_job(status="running").but(inputs=inputs, bundles=current_bundles(self.stack))

        job = _existing(self._records.change(job.id, running)).shown()
        if job.status == "running":
            start_ranking(self.stack, job)
        return job

    def cancel(self, job: Job) -> Job:
        """The workflow is left to run out: its stages then do nothing, and its last clears up."""
        record = _existing(end_job(self.stack, job.id, "cancelled"))
        announce(self.stack, record)
        return record.job

    def delete(self, job: Job) -> None:
        """The record goes last, so that a delete that fails can be repeated."""
        record = self._record(job.id)
        files = files_of(self.stack, record)
        uploads.abort_uploads(self.stack, record)
        if job.source == "inbox":
            Ledger(self.stack).release(record)
        for store in (files.results, files.work, files.submitted):
            purge(store.bucket, store.prefix)
        if job.source != "inbox" and job.status != "succeeded":
            note_deleted(self.stack, job)
        self._records.remove(job.id)

    def downloads(self, job: Job) -> list[Download]:
        store = files_of(self.stack, self._retained(job)).results

        def url(name: str) -> str:
            disposition = f'attachment; filename="{basename(name)}"'
            address = {
                "Bucket": store.bucket,
                "Key": store.prefix + name,
                "ResponseContentDisposition": disposition,
            }
            return s3().generate_presigned_url("get_object", address, _DOWNLOAD_SECONDS)

        return [Download(name=name, size=size, url=url(name)) for name, size in store.sizes().items()]

    def workspace(self, job: Job | None) -> Workspace:
        return (
            reference_workspace(self.stack) if job is None else job_workspace(self.stack, self._retained(job))
        )

    def _retained(self, job: Job) -> JobRecord:
        """A record outlasts its files."""
        if (days := self.stack.retention_days) and now() > job.created + timedelta(days):
            raise NotFoundError(f"The job's files were kept for {days} days, and have expired.")
        return self._record(job.id)

    def _record(self, job_id: str) -> JobRecord:
        return _existing(self._records.get(job_id))


def _existing(record: JobRecord | None) -> JobRecord:
    if record is None:
        raise NotFoundError("The job has been deleted.")
    return record
