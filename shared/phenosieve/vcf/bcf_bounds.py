"""Finds where BCF records start. The format marks no start: each record only states its length."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from phenosieve.errors import InputError
from phenosieve.vcf.limits import MAX_LINE_BYTES
from phenosieve.vcf.lines import BLOCK_BYTES
from phenosieve.vcf.packing import Piece, cut_off, file_error

FIXED = np.dtype(
    [
        ("site_bytes", "<u4"), ("sample_bytes", "<u4"), ("contig", "<u4"), ("pos", "<i4"), ("span", "<i4"),
        ("qual", "<f4"), ("infos", "<u2"), ("alleles", "<u2"), ("samples_and_formats", "<u4"),
    ]
)  # fmt: skip
_LENGTHS_BYTES = 8  # the first two fields, which the lengths that they state leave out
_SAMPLES_AT = FIXED.itemsize - 4
_WORD = 8
_PROOF_OF_START = 16  # sound records in a row

# Unpacked bytes; where each of their records starts, and the last one ends; the records' `FIXED` parts.
Records = tuple[bytes, NDArray[np.int64], NDArray[np.void]]


def damaged(key: str) -> InputError:
    return file_error(key, "is damaged: it has a BCF record that cannot be read.")


@dataclass(frozen=True)
class RecordFinder:
    key: str
    samples: int
    contigs: int

    def blocks(self, pieces: Iterator[Piece], stop: int, header_bytes: int | None) -> Iterator[Records]:
        """The records that start in a byte range. The first range alone has `header_bytes`."""
        window = _Window(pieces, stop)
        at = self._first_record(window) if header_bytes is None else header_bytes
        while at is not None:
            window.drop(at)
            window.fill(BLOCK_BYTES)
            if window.owned <= 0:
                # Else the next range would not find its first record, and would pass over it in silence.
                if not self._leads_on(window, 0):
                    raise file_error(
                        self.key, "is cut off (truncated) or damaged: a BCF record is incomplete."
                    )
                return
            self._fill_one_record(window)
            starts, fixed = self._walk(window.data, window.owned)
            at = int(starts[-1] + _lengths(fixed[-1:])[0])
            yield window.data, np.append(starts, at), fixed

    def _fill_one_record(self, window: "_Window") -> None:
        if window.fill(FIXED.itemsize):
            fixed = np.frombuffer(window.data, FIXED, 1)
            if not self._sound(fixed)[0]:
                raise damaged(self.key)
            if window.fill(_lengths(fixed)[0]):
                return
        raise cut_off(self.key, "its last record is incomplete")

    def _walk(self, data: bytes, limit: int) -> tuple[NDArray[np.int64], NDArray[np.void]]:
        """The sound, whole records that follow one another from the first byte, and start below `limit`.

        Where each guess ends at the next, their whole run is taken in one step.
        """
        guesses = self._guesses(data, limit)
        fixed = fixed_parts(data, guesses)
        ends = guesses + _lengths(fixed)
        possible = np.flatnonzero(self._sound(fixed) & (ends <= len(data)))
        guesses, ends = guesses.take(possible), ends.take(possible)
        run_ends = np.append(np.flatnonzero(ends[:-1] != guesses[1:]), len(guesses) - 1)
        runs, first = [], 0
        while True:
            last = run_ends[run_ends.searchsorted(first)]
            runs.append(slice(first, last + 1))
            first = int(guesses.searchsorted(ends[last]))
            if first == len(guesses) or guesses[first] != ends[last]:
                break
        rows = runs[0] if len(runs) == 1 else np.r_[tuple(runs)]
        return guesses[rows], fixed.take(possible[rows])

    def _guesses(self, data: bytes, limit: int) -> NDArray[np.int64]:
        """The first byte, and each place that has a low byte and the number of samples where a record would.

        That byte counts the alleles in 256s. A record where it exceeds the first one's starts the next block.
        """
        pattern = b"\0" + self.samples.to_bytes(3, "little")
        skipped = min(len(pattern) - len(pattern.lstrip(b"\0")), len(pattern) - 1) - 1
        count = min(limit, len(data) - FIXED.itemsize + 1)
        text = np.frombuffer(data, np.uint8, count + 1, _SAMPLES_AT - 1 + skipped)
        padded = np.empty(count + _WORD - count % _WORD, dtype=bool)
        padded[count:] = False
        found = np.less_equal(text[:-1], data[_SAMPLES_AT - 1], out=padded[:count])
        found &= text[1:] == pattern[skipped + 1]
        found[0] = True
        # So few are true that it pays to look for them a word at a time.
        words = np.flatnonzero(padded.view(np.uint64) != 0)
        within = np.flatnonzero(padded.view(np.uint64).take(words).view(bool))
        return np.asarray((words * _WORD).take(within >> 3) + (within & 7))

    def _sound(self, fixed: NDArray[np.void]) -> NDArray[np.bool_]:
        return np.asarray(
            (fixed["samples_and_formats"] & 0xFFFFFF == self.samples)
            & (fixed["contig"] < self.contigs)
            & (fixed["site_bytes"] > FIXED.itemsize - _LENGTHS_BYTES)
            & ((fixed["site_bytes"] | fixed["sample_bytes"]) < MAX_LINE_BYTES)
            & (fixed["pos"] >= -1)
            & (fixed["alleles"] > 0)
        )

    def _first_record(self, window: "_Window") -> int | None:
        """Each record repeats the number of samples and leads to the next."""
        samples, at = self.samples.to_bytes(3, "little"), 0
        while window.fill(at + FIXED.itemsize) and at < window.owned:
            found = window.data.find(samples, at + _SAMPLES_AT) - _SAMPLES_AT
            if found >= 0 and self._leads_on(window, found):
                return found
            at = found + 1 if found >= 0 else len(window.data) - FIXED.itemsize + 1
        return None

    def _leads_on(self, window: "_Window", at: int) -> bool:
        for _ in range(_PROOF_OF_START):
            if not window.fill(at + FIXED.itemsize):
                return at == len(window.data)
            fixed = np.frombuffer(window.data, FIXED, 1, at)
            if not self._sound(fixed)[0]:
                return False
            at += int(_lengths(fixed)[0])
        return True


def fixed_parts(data: bytes, starts: NDArray[np.int64]) -> NDArray[np.void]:
    size = FIXED.itemsize
    return np.ndarray(len(data) - size + 1, f"V{size}", data, strides=(1,))[starts].view(FIXED)


def _lengths(fixed: NDArray[np.void]) -> NDArray[np.int64]:
    return np.asarray(fixed["site_bytes"].astype(np.int64) + fixed["sample_bytes"] + _LENGTHS_BYTES)


class _Window:
    """The unpacked bytes in hand, of which the first `owned` belong to the range."""

    def __init__(self, pieces: Iterator[Piece], stop: int) -> None:
        self._pieces, self._stop = pieces, stop
        self.data = b""
        self.owned = 0

    def fill(self, size: int) -> bool:
        """Whether the file has that many bytes more."""
        parts: list[bytes | bytearray] = [self.data]
        held = len(self.data)
        while held < size and (piece := next(self._pieces, None)):
            parts.append(piece.data)
            held += len(piece.data)
            if piece.offset < self._stop:
                self.owned = held
        self.data = b"".join(parts)
        return held >= size

    def drop(self, size: int) -> None:
        self.fill(size)
        self.data, self.owned = self.data[size:], self.owned - size
