"""Text from columns, with one call for all of their rows."""

from collections.abc import Sequence
from typing import Any


def filled(pattern: str, columns: Sequence[Sequence[Any]]) -> str:
    """`pattern % row` for each row, end to end."""
    return pattern * len(columns[0]) % tuple(by_rows(columns))


def by_rows(columns: Sequence[Sequence[Any]]) -> list[Any]:
    """The first row's cells, then the second's, and so on."""
    cells: list[Any] = [None] * (len(columns) * len(columns[0]))
    for place, column in enumerate(columns):
        cells[place :: len(columns)] = column
    return cells
