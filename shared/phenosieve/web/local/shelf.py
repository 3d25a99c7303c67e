"""Jobs on disk, one folder each: `job.json`, `case.json`, the uploaded `files/` and the `result/`."""

import fcntl
import logging
import shutil
from dataclasses import dataclass
from pathlib import Path
from typing import BinaryIO

from pydantic import ValidationError

from phenosieve.case.request import CaseRequest
from phenosieve.errors import InputError
from phenosieve.service.job import Job
from phenosieve.store import FolderStore

_JOB_FILE, _CASE_FILE = "job.json", "case.json"


@dataclass(frozen=True)
class UploadedFiles:
    """A `Store` of a job's files, under the names that its case gives them."""

    folder: FolderStore
    names: list[str]

    def exists(self, key: str) -> bool:
        return key in self.names and self.folder.exists(self._stored(key))

    def size(self, key: str) -> int:
        return self.folder.size(self._stored(key))

    def read(self, key: str, start: int = 0, stop: int | None = None) -> bytes:
        return self.folder.read(self._stored(key), start, stop)

    def open(self, key: str, start: int = 0) -> BinaryIO:
        return self.folder.open(self._stored(key), start)

    def write(self, key: str, data: bytes) -> None:
        self.folder.write(self._stored(key), data)

    def _stored(self, key: str) -> str:
        if key not in self.names:
            raise FileNotFoundError(key)
        return str(self.names.index(key))


class Shelf:
    """One server uses a folder at a time, so the records are read once. Callers serialise their changes."""

    def __init__(self, root: Path) -> None:
        root.mkdir(mode=0o700, parents=True, exist_ok=True)
        self._claim = _claimed(root)
        self._store = FolderStore(root.resolve() / "jobs")
        self.scratch = root.resolve() / "running"
        shutil.rmtree(self.scratch, ignore_errors=True)
        for private in (self._store.root, self.scratch):
            private.mkdir(mode=0o700, exist_ok=True)
        self.jobs = {job.id: job for path in self._store.root.glob(f"*/{_JOB_FILE}") if (job := _read(path))}

    def close(self) -> None:
        self._claim.close()

    def folder(self, job_id: str) -> Path:
        return self._store.root / job_id

    def files_folder(self, job: Job) -> Path:
        return self.folder(job.origin) / "files"

    def files(self, job: Job) -> UploadedFiles:
        return UploadedFiles(FolderStore(self.files_folder(job)), [file.name for file in job.files])

    def results(self, job_id: str) -> FolderStore:
        return FolderStore(self.folder(job_id) / "result")

    def keep_results(self, job: Job, finished: FolderStore) -> None:
        kept = self.results(job.id).root
        shutil.rmtree(kept, ignore_errors=True)  # of a run that was killed just before it was recorded
        finished.root.rename(kept)

    def add(self, job: Job, case: CaseRequest) -> Job:
        self._store.write(f"{job.id}/{_CASE_FILE}", case.model_dump_json(exclude_unset=True).encode())
        return self.save(job)

    def save(self, job: Job) -> Job:
        self.jobs[job.id] = job  # first, so that a job can fail for a full disk
        self._store.write(f"{job.id}/{_JOB_FILE}", job.model_dump_json(indent=1).encode())
        return job

    def case(self, job: Job) -> CaseRequest:
        return CaseRequest.model_validate_json(self._store.read(f"{job.id}/{_CASE_FILE}"))

    def remove(self, job: Job) -> None:
        # Moved first, so that the next start finishes a removal that was interrupted.
        doomed = self.folder(job.id).rename(self.scratch / f"deleted-{job.id}")
        del self.jobs[job.id]
        shutil.rmtree(doomed)


def _claimed(root: Path) -> BinaryIO:
    claim = (root / "lock").open("wb")
    try:
        fcntl.flock(claim, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except BlockingIOError:
        claim.close()
        raise InputError(
            f"Another `phenosieve serve` is using {root}: use that one, or pass --data."
        ) from None
    return claim


def _read(path: Path) -> Job | None:
    try:
        return Job.model_validate_json(path.read_bytes())
    except ValidationError:
        logging.getLogger(__name__).warning("Left out %s: damaged, or written by a newer phenosieve.", path)
        return None
