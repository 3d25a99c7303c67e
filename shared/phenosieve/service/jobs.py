"""One owner's jobs: what may be asked of them, and when."""

import uuid
from dataclasses import dataclass

from phenosieve.case.request import CaseRequest
from phenosieve.pipeline.changes import Changes
from phenosieve.pipeline.workspace import Workspace
from phenosieve.results.files import CHANGES_FILE
from phenosieve.service.backend import Backend
from phenosieve.service.checks import check_case, check_changes, check_files
from phenosieve.service.errors import ConflictError, NotFoundError
from phenosieve.service.job import Job, Source, Status, job_id
from phenosieve.service.messages import CreatedJob, Download, JobPage, NewJob, Rerank

_RETRIED_WITH_OTHER = "This idempotency key was already used for a different request."


@dataclass(frozen=True)
class Jobs:
    backend: Backend
    owner: str

    def create(self, new: NewJob, key: str | None = None) -> CreatedJob:
        check_files(new)
        check_case(new.case, self.backend.workspace(None))
        name = job_id(self.owner, "create", key or uuid.uuid4().hex)
        job = Job(id=name, origin=name, owner=self.owner, case_id=new.case.id, files=new.files)
        job = self._add(job, new.case)
        if not job.files:
            job = self._started(job)
        return CreatedJob(job=job, uploads=self.backend.uploads(job) if job.status == "waiting" else [])

    def get(self, name: str) -> Job:
        job = self.backend.get(name)
        if job is None or job.owner != self.owner:
            raise NotFoundError(f"You have no job {name}.")
        return job

    def case(self, name: str) -> CaseRequest:
        return self.backend.case(self.get(name))

    def page(self, status: Status | None, cursor: str | None, limit: int) -> JobPage:
        jobs = self.backend.jobs(self.owner, status, cursor, limit + 1)
        return JobPage(jobs=jobs[:limit], next=jobs[limit - 1].position if len(jobs) > limit else None)

    def start(self, name: str) -> Job:
        job = self.get(name)
        if job.source == "inbox" and job.status == "waiting":
            raise ConflictError("A dropped file starts by itself, once its other files are in the inbox.")
        return self._started(job)

    def cancel(self, name: str) -> Job:
        job = self.get(name)
        if not job.has_ended:
            job = self.backend.cancel(job)
        if job.status != "cancelled":
            raise ConflictError(f"The job has already ended: its status is {job.status}.")
        return job

    def delete(self, name: str) -> None:
        """Re-ranks go with their origin, and before it, so that an interrupted delete can be repeated."""
        job = self.get(name)
        for doomed in (*self.backend.reranks(job), job):
            self.backend.delete(doomed if doomed.has_ended else self.backend.cancel(doomed))

    def rerank(self, name: str, asked: Rerank, key: str | None = None, source: Source = "rerank") -> Job:
        from phenosieve.pipeline.plan import load_plan
        from phenosieve.pipeline.rerank import amended

        parent = self.finished(name)
        submitted = self.backend.case(parent)
        check_changes(submitted, asked.changes)
        earlier = load_plan(self.backend.workspace(parent).results)
        case = amended(earlier.model_copy(update={"request": submitted}), asked.changes)
        check_case(case, self.backend.workspace(None))
        job = Job(
            id=job_id(self.owner, "rerank", parent.id, key or uuid.uuid4().hex),
            owner=self.owner,
            source=source,
            case_id=case.id,
            files=parent.files,
            origin=parent.origin,
            parent=parent.id,
        )
        return self._started(self._add(job, case))

    def changes(self, name: str) -> Changes:
        results = self.workspace(name).results
        if not results.exists(CHANGES_FILE):
            raise ConflictError("The job is not a re-rank, so it has nothing to be compared with.")
        return Changes.model_validate_json(results.read(CHANGES_FILE))

    def finished(self, name: str) -> Job:
        job = self.get(name)
        if job.status != "succeeded":
            raise ConflictError(f"The job has no result: its status is {job.status}.")
        return job

    def workspace(self, name: str) -> Workspace:
        return self.backend.workspace(self.finished(name))

    def downloads(self, name: str) -> list[Download]:
        return self.backend.downloads(self.finished(name))

    def _add(self, job: Job, case: CaseRequest) -> Job:
        kept = self.backend.add(job, case)
        if kept.files != job.files or self.backend.case(kept) != case:
            raise ConflictError(_RETRIED_WITH_OTHER)
        return kept

    def _started(self, job: Job) -> Job:
        return job if job.has_ended else self.backend.start(job)
