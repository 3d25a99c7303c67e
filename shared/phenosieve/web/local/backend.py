"""The API's `Backend` on this machine: jobs run in threads, and outlive the server."""

import threading
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import BinaryIO

from phenosieve.aws.logs import fault_name, log_fault
from phenosieve.bundle.locate import find_bundle
from phenosieve.case.request import CaseRequest
from phenosieve.errors import InputError
from phenosieve.pipeline.workspace import Workspace
from phenosieve.service.errors import ConflictError, NotFoundError
from phenosieve.service.job import Failure, Job, Progress, Status
from phenosieve.service.messages import Download, Upload
from phenosieve.store import FolderStore
from phenosieve.web.exchange import PartAddress
from phenosieve.web.local.run import Outcome, run_job
from phenosieve.web.local.shelf import Shelf
from phenosieve.web.local.uploads import incomplete_files, uploads_of, write_part

_JOBS_AT_ONCE = 2  # so that a re-rank need not wait for a genome


class _StoppedError(Exception):
    """The job was cancelled or deleted, or the server is closing."""


class LocalBackend:
    def __init__(self, root: Path, bundle: Path | None) -> None:
        self._shelf = Shelf(root)
        self._open_bundle = partial(find_bundle, bundle)
        self._lock = threading.RLock()
        self._closing = False
        self._pool = ThreadPoolExecutor(_JOBS_AT_ONCE)

    def resume(self) -> None:
        """Run again what the last server left running; only once, in case the job is what killed it."""
        for job in [job for job in self._shelf.jobs.values() if job.status == "running"]:
            mark = self._shelf.folder(job.id) / "resumed"
            if mark.exists():
                self._fail(job, Failure(kind="internal", message="The server stopped twice during this job."))
            else:
                mark.touch()
                self._pool.submit(self._run, job)

    def close(self) -> None:
        self._closing = True
        self._pool.shutdown(cancel_futures=True)
        self._shelf.close()

    def add(self, job: Job, case: CaseRequest) -> Job:
        with self._lock:
            return self.get(job.id) or self._shelf.add(job, case)

    def get(self, job_id: str) -> Job | None:
        return self._shelf.jobs.get(job_id)

    def case(self, job: Job) -> CaseRequest:
        return self._shelf.case(job)

    def jobs(self, owner: str, status: Status | None, before: str | None, limit: int) -> list[Job]:
        with self._lock:
            found = [
                job
                for job in self._shelf.jobs.values()
                if job.owner == owner and status in (None, job.status)
            ]
        found.sort(key=lambda job: job.position, reverse=True)
        return [job for job in found if before is None or job.position < before][:limit]

    def reranks(self, job: Job) -> list[Job]:
        with self._lock:
            return [other for other in self._shelf.jobs.values() if other.origin == job.id != other.id]

    def uploads(self, job: Job) -> list[Upload]:
        return uploads_of(job)

    def receive(self, address: PartAddress, stream: BinaryIO, size: int) -> None:
        with self._lock:  # a job does not start, and is not deleted, under a part that is being written
            job = self.get(address.job)
            if job is None:
                raise NotFoundError(f"You have no job {address.job}.")
            if job.status != "waiting":
                raise ConflictError(f"The job takes no more files: its status is {job.status}.")
            write_part(job, self._shelf.files_folder(job), address, stream, size)

    def start(self, job: Job) -> Job:
        with self._lock:
            job = self._shelf.jobs[job.id]
            if job.status != "waiting":
                return job
            if job.origin == job.id and (lacking := incomplete_files(job, self._shelf.files_folder(job))):
                raise ConflictError(f"Not all of {', '.join(lacking)} has been uploaded.")
            job = self._shelf.save(job.model_copy(update={"status": "running"}))
        self._pool.submit(self._run, job)
        return job

    def cancel(self, job: Job) -> Job:
        with self._lock:
            job = self._shelf.jobs[job.id]
            return job if job.has_ended else self._shelf.save(job.ending("cancelled"))

    def delete(self, job: Job) -> None:
        with self._lock:
            self._shelf.remove(job)

    def downloads(self, job: Job) -> list[Download]:
        return [
            Download(name=path.name, size=path.stat().st_size, url=f"/downloads/{job.id}/{path.name}")
            for path in sorted(self._shelf.results(job.id).root.iterdir())
            if path.is_file()
        ]

    def workspace(self, job: Job | None) -> Workspace:
        scratch = FolderStore(self._shelf.scratch)
        if job is None:
            return Workspace(scratch, scratch, scratch, self._open_bundle)
        return Workspace(self._shelf.files(job), scratch, self._shelf.results(job.id), self._open_bundle)

    def _run(self, job: Job) -> None:
        """Work is done aside, so that a job can be cancelled or deleted at any moment."""
        try:
            with TemporaryDirectory(dir=self._shelf.scratch) as folder:
                work, results = FolderStore(Path(folder, "work")), FolderStore(Path(folder, "result"))
                space = Workspace(self._shelf.files(job), work, results, self._open_bundle)
                earlier = self._shelf.results(job.parent) if job.parent and self.get(job.parent) else None
                self._succeed(
                    job, results, run_job(space, self.case(job), earlier, partial(self._advance, job))
                )
        except _StoppedError:
            pass
        except InputError as error:
            self._fail(job, Failure.of(error))
        except Exception as error:
            if self._running(job):
                log_fault(error)
            cause = getattr(error, "strerror", None) or fault_name(error)
            self._fail(job, Failure(kind="internal", message=f"The ranking failed: {cause}."))

    def _running(self, job: Job) -> Job | None:
        """The id is not enough: a deleted job's idempotency key gives its id to the next."""
        now = self.get(job.id)
        return now if now and now.status == "running" and now.created == job.created else None

    def _advance(self, job: Job, progress: Progress) -> None:
        with self._lock:
            if self._closing or not (running := self._running(job)):
                raise _StoppedError
            self._shelf.jobs[job.id] = running.model_copy(update={"progress": progress})

    def _succeed(self, job: Job, results: FolderStore, outcome: Outcome) -> None:
        facts = {
            "assembly": outcome.result.assembly,
            "bundle_version": outcome.result.bundle.version,
            "top_changed": outcome.top_changed,
        }
        with self._lock:
            if self._running(job):
                self._shelf.keep_results(job, results)
                self._shelf.save(job.ending("succeeded").model_copy(update=facts))

    def _fail(self, job: Job, failure: Failure) -> None:
        with self._lock:
            if self._running(job):
                self._shelf.save(job.ending("failed", failure))
