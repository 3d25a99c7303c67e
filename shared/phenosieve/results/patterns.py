"""Text from columns, with one call for all of their rows."""

from collections.abc import Sequence
from typing import Any, AnyStr


def filled(pattern: AnyStr, columns: Sequence[Sequence[Any]]) -> AnyStr:
    """`pattern % row` for each row, end to end."""
    cells: list[Any] = [None] * (len(columns) * len(columns[0]))
    for place, column in enumerate(columns):
        cells[place :: len(columns)] = column
    return pattern * len(columns[0]) % tuple(cells)
