"""Reads PED files."""

import unicodedata
from collections.abc import Mapping
from itertools import islice

from phenosieve.case.findings import quoted, refusal
from phenosieve.case.limits import MAX_PED_ROWS, check_size
from phenosieve.case.patient import Person
from phenosieve.case.spellings import NOT_STATED, code, plain, read_sex, sex_of, spelled
from phenosieve.case.tables import SEPARATORS, Row, is_comment, read_rows
from phenosieve.errors import InputError

Pedigrees = dict[str, dict[str, Person]]  # by family, then by name

COLUMNS = ("family", "individual", "father", "mother", "sex", "status")
_HEADINGS = spelled(
    family="fam fid famid kindred pedigree",
    individual="id iid ind indiv sample samplename name person subject",
    father="pat pid paternal dad",
    mother="mat mid maternal mom mum",
    sex="gender",
    status="phenotype pheno affected affection affectedstatus affectionstatus diseasestatus",
)
_STATUS: dict[str, bool | None] = {
    **dict.fromkeys(("2", "affected", "yes", "y", "true", "case"), True),
    **dict.fromkeys(("1", "unaffected", "no", "n", "false", "control", "healthy"), False),
    **dict.fromkeys(NOT_STATED),
}
_NO_PARENT = ("", "0", "0.0", "-9", "-1", ".", "-", "na", "n/a", "nan", "none", "null", "unknown")
_FIRST_ROWS = 50


def read_ped(text: str) -> Pedigrees:
    rows = list(islice(read_rows(text, _separator(text), "The PED file"), MAX_PED_ROWS + 1))
    check_size(rows, MAX_PED_ROWS, "rows in the PED file")
    columns, rows = _columns_and_people(rows)
    families: Pedigrees = {}
    problems = []
    for row in rows:
        try:
            family, person = _person(row, columns)
            if families.setdefault(family, {}).setdefault(person.name, person) != person:
                raise InputError(f"{quoted(person.name)} has an earlier row that differs.")
        except InputError as error:
            problems.append(f"PED line {row.line}: {error}")
    if problems or not families:
        raise refusal(problems or ["The PED file lists nobody."], "ped")
    return families


def _separator(text: str) -> str:
    """The one that makes people of most of the first rows; tabs first, since names may hold spaces."""

    def whole_rows(separator: str) -> int:
        rows = islice(read_rows(text, separator, "The PED file"), _FIRST_ROWS)
        return sum(_is_person(row) or bool(_header(row)) for row in rows)

    return max(SEPARATORS + " ", key=whole_rows)


def _is_person(row: Row) -> bool:
    return len(row.cells) >= len(COLUMNS) and any(sex_of(cell) for cell in row.cells[1:] if cell)


def _header(row: Row) -> dict[str, int] | None:
    words = [plain(cell.partition("(")[0]) for cell in row.cells if cell != "#"]
    named = [_HEADINGS.get(word) or _HEADINGS.get(word.removesuffix("id")) for word in words]
    if not set(COLUMNS[1:]) <= set(named):
        return None
    return {column: named.index(column) for column in COLUMNS if column in named}


def _columns_and_people(rows: list[Row]) -> tuple[dict[str, int], list[Row]]:
    """A header gives the columns' order. What stands above it, or above the first person, is a title."""
    for number, row in enumerate(rows[:_FIRST_ROWS]):
        if columns := _header(row):
            below = [other for other in rows[number + 1 :] if other.cells != row.cells]
            return columns, [row for row in below if not is_comment(row)]
        if _is_person(row) and not is_comment(row):
            break
    rows = [row for row in rows if not is_comment(row)]
    coded = (n for n, row in enumerate(rows) if any(cell in ("0", "1", "2") for cell in row.cells[1:]))
    first = min(next(coded, len(rows)), next((n for n, row in enumerate(rows) if _is_person(row)), 0))
    return {column: number for number, column in enumerate(COLUMNS)}, rows[first:]


def _person(row: Row, columns: Mapping[str, int]) -> tuple[str, Person]:
    if len(row.cells) <= max(columns.values()):
        raise InputError(f"It has {len(row.cells)} of the six columns ({', '.join(COLUMNS)}).")
    cell = {column: row.cells[number] for column, number in columns.items()}
    if not cell["individual"]:
        raise InputError("The individual has no name.")
    if code(cell["status"]) not in _STATUS:
        raise InputError(
            f"The status {quoted(cell['status'])} is not understood: "
            "use 2 for affected, 1 for unaffected or 0 for unknown."
        )
    family = (
        unicodedata.normalize("NFKC", cell.get("family", "")).upper().rstrip(".")
    )  # a slip would split it
    return family, Person(
        name=cell["individual"],
        father=parent_name(cell["father"]),
        mother=parent_name(cell["mother"]),
        sex=read_sex(cell["sex"]),
        affected=_STATUS[code(cell["status"])],
    )


def parent_name(text: str) -> str | None:
    return None if text.casefold() in _NO_PARENT else text
