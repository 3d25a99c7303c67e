"""What a place to run jobs must provide. Ownership and validation are checked before any of it is called."""

from typing import Protocol

from phenosieve.case.request import CaseRequest
from phenosieve.pipeline.workspace import Workspace
from phenosieve.service.job import Job, Status
from phenosieve.service.messages import Download, Upload


class Backend(Protocol):
    def add(self, job: Job, case: CaseRequest) -> Job:
        """Keep a waiting job and its case, unless there is one with its id. Returns the one kept."""

    def get(self, job_id: str) -> Job | None: ...

    def case(self, job: Job) -> CaseRequest: ...

    def jobs(self, owner: str, status: Status | None, before: str | None, limit: int) -> list[Job]:
        """Newest first, from those whose `position` is below `before`."""

    def reranks(self, job: Job) -> list[Job]:
        """The other jobs whose `origin` is this one."""

    def uploads(self, job: Job) -> list[Upload]:
        """Where to send each of a waiting job's files."""

    def start(self, job: Job) -> Job:
        """Run a waiting job on its origin's files; harmless on a running one.

        Raises `ConflictError` if a file has not all arrived.
        """

    def cancel(self, job: Job) -> Job:
        """Returns the job as it then stands, for it may have ended first."""

    def delete(self, job: Job) -> None:
        """Remove an ended job, its results and, if it is its own origin, its files."""

    def downloads(self, job: Job) -> list[Download]: ...

    def workspace(self, job: Job | None) -> Workspace:
        """A job's files, results and bundle. Of None, only the current bundles and IC tables are used."""
