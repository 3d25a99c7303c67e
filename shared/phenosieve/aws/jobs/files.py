"""Where a job's files are in the data bucket."""

import hashlib
import os
from dataclasses import dataclass
from functools import partial

from phenosieve.aws.jobs.records import JobRecord
from phenosieve.aws.objects import PinnedStore, S3Store
from phenosieve.aws.reference.catalogue import Versions, read_catalogue
from phenosieve.aws.reference.fetching import open_published
from phenosieve.aws.reference.ic_tables import DynamoICTables
from phenosieve.aws.stack import Stack
from phenosieve.case.request import CaseRequest
from phenosieve.pipeline.workspace import Workspace


@dataclass(frozen=True)
class JobFiles:
    stack: Stack
    owner: str
    job_id: str

    @property
    def submitted(self) -> S3Store:
        """The case and any uploads."""
        return S3Store(self.stack.data_bucket, f"submitted/{self.job_id}/")

    @property
    def work(self) -> S3Store:
        return S3Store(self.stack.data_bucket, f"work/{self.job_id}/")

    @property
    def results(self) -> S3Store:
        return S3Store(self.stack.data_bucket, f"results/{self.owner}/{self.job_id}/")


def files_of(stack: Stack, record: JobRecord) -> JobFiles:
    return JobFiles(stack, record.job.owner, record.job.id)


def save_case(stack: Stack, record: JobRecord, case: CaseRequest) -> JobRecord:
    """Named by its content, so that a rival request with the same job id cannot replace it."""
    text = case.model_dump_json().encode()
    name = f"case-{hashlib.sha256(text).hexdigest()[:16]}.json"
    files_of(stack, record).submitted.write(name, text)
    return record.but(case_file=name)


def load_case(stack: Stack, record: JobRecord) -> CaseRequest:
    if record.case_file is None:  # a dropped file that was never paired
        return CaseRequest(id=record.job.case_id)
    return CaseRequest.model_validate_json(files_of(stack, record).submitted.read(record.case_file))


def job_workspace(stack: Stack, record: JobRecord) -> Workspace:
    files = files_of(stack, record)
    return Workspace(
        PinnedStore(stack.data_bucket, record.inputs),
        files.work,
        files.results,
        partial(open_published, stack.reference_bucket, record.bundles),
        partial(DynamoICTables, stack.ic_table),
        float(os.environ.get("AWS_LAMBDA_FUNCTION_MEMORY_SIZE", "inf")) * 2**20,
    )


def reference_workspace(stack: Stack) -> Workspace:
    nothing = PinnedStore(stack.data_bucket, [])
    open_bundle = partial(open_published, stack.reference_bucket, current_bundles(stack))
    return Workspace(nothing, nothing, nothing, open_bundle, partial(DynamoICTables, stack.ic_table))


def current_bundles(stack: Stack) -> Versions:
    return read_catalogue(stack.reference_bucket).current
