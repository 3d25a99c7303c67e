"""A request from what is typed on this machine, where names may be files."""

import re
from pathlib import Path
from typing import Any

from phenosieve.case.files import parse_request, read_case_file, with_files
from phenosieve.case.request import CaseRequest
from phenosieve.case.sheet import read_file

_EXTENSIONS = re.compile(r"(?i)(\.(g|vcf|gvcf|bcf|gz|bgz|json|ya?ml))+$")


def stated_fields(case: str | Path | None = None, **stated: Any) -> dict[str, Any]:
    """Only the fields that were given. They outweigh those of the case file."""
    given = {name: _as_text(value) for name, value in stated.items() if value not in (None, (), [])}
    fields = with_files(given, lambda name: read_file(Path(name).expanduser()))
    return fields if case is None else _case_file_fields(Path(case)) | fields


def build_request(**stated: Any) -> CaseRequest:
    request = parse_request(stated_fields(**stated))
    files = [*request.vcf, *([packet] if isinstance(packet := stated.get("phenopacket"), str | Path) else [])]
    if "id" in request.model_fields_set or not files:
        return request
    return request.model_copy(update={"id": _EXTENSIONS.sub("", Path(files[0]).name) or request.id})


def _as_text(value: Any) -> Any:
    if isinstance(value, list | tuple):
        return [_as_text(item) for item in value]
    return str(value) if isinstance(value, Path) else value


def _case_file_fields(path: Path) -> dict[str, Any]:
    request = read_case_file(read_file(path), path.name, lambda name: read_file(path.parent / name))
    fields = request.model_dump(exclude_unset=True)
    if request.vcf:
        fields["vcf"] = [str(path.parent / name) for name in request.vcf]
    if request.frequency_table:
        fields["frequency_table"] = str(path.parent / request.frequency_table)
    return fields
