"""Text from columns, with one call for all of their rows."""

from collections.abc import Sequence
from typing import Any, AnyStr


def filled(pattern: AnyStr, columns: Sequence[Sequence[Any]]) -> AnyStr:
    """`pattern % row` for each row, end to end."""
    width, rows = len(columns), len(columns[0])
    cells: list[Any] = [None] * (width * rows)
    for place, column in enumerate(columns):
        cells[place::width] = column
    return pattern * rows % tuple(cells)
