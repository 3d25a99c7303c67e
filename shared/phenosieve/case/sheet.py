"""Reads sample sheets: one case a row."""

import unicodedata
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import Any

from phenosieve.case.files import FIELD_NAMES, parse_request, with_files
from phenosieve.case.findings import did_you_mean, near_names, quoted, refusal
from phenosieve.case.limits import MAX_FILE_BYTES, MAX_SHEET_ROWS, check_size
from phenosieve.case.request import CaseRequest
from phenosieve.case.spellings import plain
from phenosieve.case.tables import SEPARATORS, Row, is_comment, read_rows, read_text
from phenosieve.errors import InputError

_TITLE_ROWS = 20
_LONGEST_ID = 200  # bytes; file systems allow 255
_EMPTY = ("", ".", "-", "na", "n/a", "#n/a", "nan", "none", "null")
_REPEATABLE = ("vcf", "hpo", "excluded")
_NOT_TYPOS = ("gene", "phenotype", "region")


@dataclass(frozen=True)
class SheetRow:
    id: str
    folder: Path  # the sheet's, which its paths start from
    fields: dict[str, Any]  # the cells that are not empty
    problem: str | None = None

    def request(self, defaults: Mapping[str, Any] | None = None) -> CaseRequest:
        """The row's cells outweigh `defaults`. An `InputError` from here spoils this case only."""
        if self.problem:
            raise InputError(self.problem)
        fields = with_files(self.fields, lambda name: read_file(self._path(name)))
        if "vcf" in fields:
            fields["vcf"] = [str(path) for cell in fields["vcf"] for path in self._paths(cell)]
        if "frequency_table" in fields:
            fields["frequency_table"] = str(self._path(fields["frequency_table"]))
        return parse_request({**(defaults or {}), **fields, "id": self.id})

    def _path(self, name: str) -> Path:
        return self.folder / name.strip()

    def _paths(self, cell: str) -> list[Path]:
        """A cell may name two VCFs, but a file's own name may hold a comma."""
        names = [cell] if self._path(cell).is_file() else cell.replace(";", ",").split(",")
        return [self._path(name) for name in names if name.strip()]


def read_file(path: Path) -> bytes:
    """Stops just past the size that the readers accept."""
    try:
        with path.open("rb") as file:
            return file.read(MAX_FILE_BYTES + 1)
    except OSError as error:
        raise InputError(f"{path} cannot be read: {error.strerror}.") from error


def read_sheet(path: Path) -> list[SheetRow]:
    """Columns that are no option of a case, such as notes, are passed over."""
    header, rows = _header_and_rows(read_text(read_file(path), path.name), path.name)
    check_size(rows, MAX_SHEET_ROWS, f"rows in {path.name}")
    columns = [FIELD_NAMES.get(plain(cell)) for cell in header.cells]
    problems = list(_column_problems(header, columns))
    cases = [_case(row, columns, path.absolute().parent) for row in rows]
    problems += _id_problems(rows, cases)
    if problems or not cases:
        raise refusal([f"{path.name}, {problem}" for problem in problems] or [f"{path.name} lists no case."])
    return cases


def _header_and_rows(text: str, name: str) -> tuple[Row, list[Row]]:
    for separator in SEPARATORS + " ":
        rows = read_rows(text, separator, name)
        for header in islice(rows, _TITLE_ROWS):
            fields = {FIELD_NAMES.get(plain(cell)) for cell in header.cells} - {None}
            if "id" in fields and len(fields) > 1:
                below = (row for row in rows if not is_comment(row) and row.cells != header.cells)
                return header, list(islice(below, MAX_SHEET_ROWS + 1))
    raise InputError(
        f"{name} has no header with the column `id` and any of "
        "`vcf`, `hpo`, `phenopacket`, `ped` and `proband`."
    )


def _column_problems(header: Row, columns: list[str | None]) -> Iterator[str]:
    for number, (cell, field) in enumerate(zip(header.cells, columns, strict=True)):
        if field and field in columns[:number] and field not in _REPEATABLE:
            yield f"line {header.line}: the column {field} is there twice."
        elif not field and plain(cell) not in _NOT_TYPOS:
            near = near_names(cell, CaseRequest.model_fields, cutoff=0.82)[:1]
            if near:
                yield f"line {header.line}: the column {quoted(cell)} is unknown.{did_you_mean(near)}"


def _case(row: Row, columns: list[str | None], folder: Path) -> SheetRow:
    fields: dict[str, Any] = {}
    for field, cell in zip(columns, row.cells, strict=False):
        if field in _REPEATABLE and cell.casefold() not in _EMPTY:
            fields.setdefault(field, []).append(cell)
        elif field == "id" or (field and cell.casefold() not in _EMPTY):
            fields[field] = cell
    problem = None
    if any(row.cells[len(columns) :]):
        problem = f"Line {row.line} of the sheet has more cells than the header: put a list in quotes."
    return SheetRow(fields.pop("id", ""), folder, fields, problem)


def _id_problems(rows: list[Row], cases: list[SheetRow]) -> Iterator[str]:
    """An id names a folder, perhaps on a disk that tells neither case nor the forms of an accent apart."""
    first_line: dict[str, int] = {}
    for row, case in zip(rows, cases, strict=True):
        folded = unicodedata.normalize("NFC", case.id).casefold()
        unsafe = case.id.startswith(".") or not case.id.isprintable() or any(c in case.id for c in "/\\")
        if not case.id:
            yield f"line {row.line}: the case has no id."
        elif unsafe or len(case.id.encode()) > _LONGEST_ID:
            yield (
                f"line {row.line}: the id {quoted(case.id)} cannot name a folder. It must be at most "
                f"{_LONGEST_ID} bytes, hold no slash or control character, and not start with a dot."
            )
        elif first_line.setdefault(folded, row.line) != row.line:
            yield f"line {row.line}: the id {quoted(case.id)} is already used on line {first_line[folded]}."
