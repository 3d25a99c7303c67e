"""Reads the numbers of a whole block of lines at once: from a column, or from keys of a VCF's INFO."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from phenosieve.vcf.lines import Table

_WIDTH = 24
_IN_NUMBER = np.zeros(256, dtype=bool)
_IN_NUMBER[list(b"0123456789.eE+-")] = True
_WORD = 8


@dataclass(frozen=True)
class Numbers:
    """Each method gives one number a line, NaN where the line has none."""

    table: Table

    def column(self, column: int) -> NDArray[np.float32]:
        return self._at(self.table.starts(column))

    def info(self, key: str) -> NDArray[np.float32]:
        starts = self._value_starts(key)
        return self._by_line(starts, self._at(starts))

    def highest_field(self, key: str, fields: range) -> NDArray[np.float32]:
        """Of an INFO value made of `|`-separated fields, which count from 0."""
        starts, bars = self._value_starts(key), np.flatnonzero(self.table.text == ord("|"))
        first_bar = np.searchsorted(bars, starts)
        numbers = [self._at(bars.take(first_bar + field - 1, mode="clip") + 1) for field in fields]
        return self._by_line(starts, np.fmax.reduce(numbers))

    @cached_property
    def _equals_signs(self) -> tuple[NDArray[np.int64], NDArray[np.uint64]]:
        """Where they are, and the eight bytes before each."""
        signs = np.flatnonzero(self.table.text == ord("="))
        return signs, self.table.words(signs - _WORD)

    def _value_starts(self, key: str) -> NDArray[np.int64]:
        (signs, before), name, text = self._equals_signs, key.encode(), self.table.text
        tail = name[-_WORD:]
        signs = signs[before >> np.uint64(8 * (_WORD - len(tail))) == int.from_bytes(tail, "little")]
        for back, letter in enumerate(reversed(name[:-_WORD]), _WORD + 1):
            signs = signs[text[signs - back] == letter]
        preceding = text[signs - len(name) - 1]
        return np.asarray(signs[(preceding == ord(";")) | (preceding == ord("\t"))] + 1)

    def _by_line(self, starts: NDArray[np.int64], values: NDArray[np.float32]) -> NDArray[np.float32]:
        by_line = np.full(len(self.table), np.nan, dtype=np.float32)
        by_line[np.searchsorted(self.table.stops(-1), starts)] = values
        return by_line

    def _at(self, starts: NDArray[np.int64]) -> NDArray[np.float32]:
        """Raises ValueError for what only starts like a number."""
        offsets = np.minimum(starts[:, np.newaxis] + np.arange(0, _WIDTH, _WORD), len(self.table.data))
        letters = self.table.words(offsets).view(np.uint8)
        inside = _IN_NUMBER.take(letters)
        inside[:, -1] = False
        lengths = inside.argmin(axis=1).astype(np.uint8)
        letters *= np.arange(_WIDTH, dtype=np.uint8) < lengths[:, np.newaxis]
        words = letters.view(f"S{_WIDTH}").ravel()
        words[(lengths == 0) | ((lengths == 1) & (letters[:, 0] < ord("0")))] = b"nan"
        return words.astype(np.float32)
