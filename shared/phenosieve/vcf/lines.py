"""Tab-separated text as arrays of offsets: whole columns are parsed at once, and no line on its own."""

from collections.abc import Iterable, Iterator
from functools import cached_property, lru_cache
from typing import Self

import numpy as np
from numpy.typing import NDArray

from phenosieve.columns import array_table
from phenosieve.excerpts import Excerpts
from phenosieve.genome import contig_index
from phenosieve.vcf.limits import MAX_LINE_BYTES
from phenosieve.vcf.packing import Piece, file_error

UNKNOWN_CONTIG = 255
BLOCK_BYTES = 1 << 21  # large enough to hide NumPy's cost per call, small enough to stay in the cache

_TAB, _NEWLINE = b"\t\n"
_WORD = 8
_LONGEST_COMPARED = 8 * _WORD
_LOW_BYTES = np.array([(1 << 8 * count) - 1 for count in range(_WORD + 1)], dtype=np.uint64)
_EACH_BYTE = 0x0101010101010101


def line_blocks(key: str, pieces: Iterable[Piece], stop: int, header_bytes: int | None) -> Iterator[bytes]:
    """The whole lines of a byte range: those that follow a newline in it.

    The first range, which alone has `header_bytes`, also has the line after the header.
    """
    held: list[bytes | bytearray | memoryview] = []
    held_bytes = open_line = 0
    started, skip = header_bytes is not None, header_bytes or 0
    for offset, data in pieces:
        if skip:
            data, skip = data[skip:], max(skip - len(data), 0)
        if not started:
            if offset >= stop:
                return
            _, newline, data = data.partition(b"\n")
            started = bool(newline)
        first_end = data.find(b"\n") + 1
        if open_line + (first_end or len(data)) > MAX_LINE_BYTES:
            raise file_error(key, f"has a line of over {MAX_LINE_BYTES >> 20} MB, the limit.")
        if first_end and offset >= stop:
            yield b"".join((*held, data[:first_end]))
            return
        last_end = data.rfind(b"\n") + 1
        open_line = len(data) - last_end if first_end else open_line + len(data)
        held_bytes += len(data)
        if first_end and held_bytes >= BLOCK_BYTES:
            yield b"".join((*held, memoryview(data)[:last_end]))
            held, held_bytes = [data[last_end:]], open_line
        else:
            held.append(data)
    if held_bytes:
        yield b"".join((*held, b"\n" if open_line else b""))


@array_table
class Table:
    data: bytes
    marks: NDArray[np.int64]  # [lines, columns]: the tab or newline after each field

    @classmethod
    def of(cls, data: bytes, columns: int) -> Self | None:
        """None unless every line has that many columns, and no stray control byte."""
        text = np.frombuffer(data, np.uint8)
        marks = np.flatnonzero(text <= _NEWLINE)
        letters = text.take(marks)
        is_end = letters == _NEWLINE
        lines = np.count_nonzero(is_end)
        if letters.min(initial=_TAB) < _TAB:
            return None
        if len(marks) != lines * columns or not is_end[columns - 1 :: columns].all():
            return None
        return cls(data, marks.reshape(lines, columns))

    def __len__(self) -> int:
        return len(self.marks)

    @cached_property
    def text(self) -> NDArray[np.uint8]:
        return np.frombuffer(self.data, np.uint8)

    @cached_property
    def _line_starts(self) -> NDArray[np.int64]:
        return np.concatenate(([0], self.marks[:, -1] + 1))[:-1]

    def starts(self, column: int) -> NDArray[np.int64]:
        return self.marks[:, column - 1] + 1 if column else self._line_starts

    def stops(self, column: int) -> NDArray[np.int64]:
        return self.marks[:, column]

    def slices(self, rows: NDArray[np.int64], first: int, last: int) -> list[bytes]:
        """Columns `first` to `last` of some lines."""
        starts = self.marks[rows, first - 1] + 1 if first else self._line_starts[rows]
        return Excerpts(self.data, starts, self.marks[rows, last]).tolist()

    def words(self, offsets: NDArray[np.int64]) -> NDArray[np.uint64]:
        """The eight bytes from each offset, as one little-endian number."""
        data = self.data
        if offsets.max(initial=0) + _WORD > len(data):
            data += bytes(2 * _WORD)
        return np.ndarray(len(data) - _WORD + 1, "<u8", data, strides=(1,))[offsets]

    def integers(self, column: int) -> NDArray[np.int64]:
        """-1 for a field that is not a whole number; anything above 2**40 is cut to that."""
        starts = self.starts(column)
        lengths = self.stops(column) - starts
        ninth = lengths > _WORD
        spare_bits = (np.maximum(_WORD - lengths, 0) << 3).view(np.uint64)
        digits = (self.words(starts + ninth) ^ np.uint64(ord("0") * _EACH_BYTE)) << spare_bits
        leading = (self.text[starts] ^ np.uint8(ord("0"))) * ninth
        above_nine = (digits | digits + np.uint64(0x76 * _EACH_BYTE)) & np.uint64(0x80 * _EACH_BYTE)
        values = _decimal(digits)
        values += leading * np.int64(10**_WORD)
        odd = np.flatnonzero((above_nine != 0) | (leading > 9) | (lengths > _WORD + 1) | (lengths == 0))
        fields = (field.strip().removeprefix(b"+") for field in self.slices(odd, column, column))
        values[odd] = [min(int(field[:20]), 1 << 40) if field.isdigit() else -1 for field in fields]
        return values

    def contigs(self, column: int) -> NDArray[np.uint8]:
        """Indices into `genome.CONTIGS`, or `UNKNOWN_CONTIG`. Each run of one name is looked up once."""
        runs = self.runs(self.starts(column), self.stops(column))
        indices = np.fromiter(map(contig_code, self.slices(runs, column, column)), np.uint8, len(runs))
        return np.repeat(indices, np.diff(runs, append=len(self)))

    def runs(self, starts: NDArray[np.int64], stops: NDArray[np.int64]) -> NDArray[np.int64]:
        """Of these fields, the first of each run of equal ones. A long field is a run of its own."""
        lengths = stops - starts
        changes = lengths > _LONGEST_COMPARED
        changes[:1] = True
        changes[1:] |= lengths[1:] != lengths[:-1]
        for skipped in range(0, min(lengths.max(initial=0), _LONGEST_COMPARED), _WORD):
            words = self.words(np.minimum(starts + skipped, stops) if skipped else starts)
            words &= _LOW_BYTES.take(lengths - skipped, mode="clip")
            changes[1:] |= words[1:] != words[:-1]
        return np.flatnonzero(changes)


@lru_cache(maxsize=4096)
def contig_code(name: bytes) -> int:
    index = contig_index(name.decode(errors="replace").strip())
    return UNKNOWN_CONTIG if index is None else index


def _decimal(digits: NDArray[np.uint64]) -> NDArray[np.int64]:
    """Eight digits, one a byte, are joined into pairs, then fours, then one number."""
    pairs = (digits * np.uint64(10 << 8 | 1) >> np.uint64(8)) & np.uint64(0x00FF00FF00FF00FF)
    fours = (pairs * np.uint64(100 << 16 | 1) >> np.uint64(16)) & np.uint64(0x0000FFFF0000FFFF)
    return (fours * np.uint64(10000 << 32 | 1) >> np.uint64(32)).view(np.int64)
