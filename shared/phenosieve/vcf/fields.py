"""The fields of whole records, left in their text: few of them ever need to be a Python string."""

from collections.abc import Sequence
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from phenosieve.columns import Strings, array_table, spans, strings
from phenosieve.excerpts import Excerpts
from phenosieve.vcf.header import FIRST_SAMPLE
from phenosieve.vcf.lines import Table

_SHORT_FIELD = 48  # bytes: up to this, an index for each letter is quicker than a slice for each field


@array_table
class Fields:
    """Indexed like an array of any shape."""

    table: Table  # its lines end in tabs too
    number: NDArray[np.int64]  # of each field in the table, along the lines

    @classmethod
    def of(cls, lines: Sequence[bytes]) -> Self:
        """[lines, columns], for lines that all have as many columns."""
        data = b"\t".join((*lines, b""))
        data = data if data.isascii() else data.decode(errors="replace").encode()
        marks = np.flatnonzero(np.frombuffer(data, np.uint8) == ord("\t"))
        shape = len(lines), len(marks) // len(lines) if lines else FIRST_SAMPLE
        return cls(Table(data, marks.reshape(shape)), np.arange(len(marks)).reshape(shape))

    def __len__(self) -> int:
        return len(self.number)

    def __getitem__(self, where: Any) -> Self:
        return type(self)(self.table, self.number[where])

    def ravel(self) -> Self:
        return type(self)(self.table, self.number.ravel())

    def lines(self) -> Excerpts:
        """From the first of each row's fields to its last."""
        return Excerpts(self.table.data, self[:, 0].bounds()[0], self[:, -1].bounds()[1])

    def bounds(self) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
        """Where each starts and stops in the table's data."""
        marks, number = self.table.marks.ravel(), self.number.ravel()
        return (marks.take(number - 1) + 1) * (number > 0), marks.take(number)

    def joined(self) -> bytes:
        """Each is followed by a tab."""
        starts, stops = self.bounds()
        lengths = stops + 1 - starts
        if lengths.sum() > _SHORT_FIELD * len(lengths):
            return b"".join(Excerpts(self.table.data, starts, stops + 1).tolist())
        return self.table.text.take(spans(starts, lengths)).tobytes()

    def tolist(self) -> list[str]:
        return self.joined().decode().split("\t")[:-1]

    def distinct(self) -> tuple[Strings, NDArray[np.int64]]:
        """For a column that mostly repeats itself: its texts, each once, and which of them each row has."""
        runs = self.table.runs(*self.bounds())
        numbers: dict[str, int] = {}
        of_run = [numbers.setdefault(text, len(numbers)) for text in self[runs].tolist()]
        return strings(numbers), np.repeat(np.array(of_run, np.int64), np.diff(runs, append=len(self)))
