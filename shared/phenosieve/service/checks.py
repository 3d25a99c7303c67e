"""What can be refused before a byte is uploaded."""

from typing import Any

from phenosieve.case.request import CaseRequest
from phenosieve.errors import InputError
from phenosieve.pipeline.workspace import Workspace
from phenosieve.service.messages import NewJob

MAX_FILE_BYTES = 100 * 10**9
MAX_CASE_ID = 200
_FILE_FIELDS = ("vcf", "frequency_table")


def files_named(case: CaseRequest) -> list[str]:
    return [*case.vcf, *([] if case.frequency_table is None else [case.frequency_table])]


def check_files(new: NewJob) -> None:
    """A case names its own uploads and nothing else, so no caller can reach another's objects."""
    declared = [file.name for file in new.files]
    if len(set(declared)) < len(declared):
        raise InputError("Two files have the same name.", field="files")
    if sorted(declared) != sorted(files_named(new.case)):
        raise InputError(
            "`files` must list exactly the names in `case.vcf` and `case.frequency_table`.", field="files"
        )
    for file in new.files:
        if not file.size:
            raise InputError(f"{file.name} is empty.", field="files")
        if file.size > MAX_FILE_BYTES:
            raise InputError(f"{file.name} is over {MAX_FILE_BYTES // 10**9} GB.", field="files")


def check_case(case: CaseRequest, space: Workspace) -> None:
    from phenosieve.case.resolve import resolve_case

    if len(case.id) > MAX_CASE_ID:
        raise InputError(f"A case's id has at most {MAX_CASE_ID} characters.", field="id")
    resolve_case(case, space.open_bundle(case.assembly), None)


def check_changes(case: CaseRequest, changes: dict[str, Any]) -> None:
    for field in _FILE_FIELDS:
        if field in changes and changes[field] != getattr(case, field):
            raise InputError("A re-rank keeps the job's files: submit a new job for others.", field=field)
