"""Writes sorted VCF records as BGZF, with a tabix index."""

import struct
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from isal import isal_zlib
from numpy.typing import NDArray

from phenosieve.columns import offsets_of
from phenosieve.vcf.packing import BGZF_END

_BLOCK_BYTES = 0xFF00
_WINDOW_BITS = 14
_LEVELS = 5  # of bins, each eight times as wide as those below it
_LAST_POSITION = (1 << 29) - 1
_VCF_PRESET = struct.pack("<6i", 2, 1, 2, 0, ord("#"), 0)


class Run(NamedTuple):
    """Lines in BGZF blocks of their own."""

    data: bytes
    starts: NDArray[np.int64]  # each line's virtual offset, counted from the first block


def packed_run(lines: bytes) -> Run:
    blocks, ends = _blocks(lines), np.flatnonzero(np.frombuffer(lines, np.uint8) == ord("\n")) + 1
    block, within = np.divmod(np.append(0, ends)[:-1], _BLOCK_BYTES)
    return Run(b"".join(blocks), offsets_of(list(map(len, blocks)))[block] << 16 | within)


def indexed_bgzf(
    header: bytes,
    records: Sequence[Run],
    contigs: Sequence[tuple[str, int]],
    first: NDArray[np.integer],
    last: NDArray[np.integer],
) -> tuple[bytes, bytes]:
    """The file and its `.tbi`. `contigs` gives each name, in order, with its number of records."""
    parts = [b"".join(_blocks(header)), *(run.data for run in records)]
    ends = np.cumsum(list(map(len, parts))) << 16
    virtual = np.concatenate([*(at + run.starts for at, run in zip(ends, records, strict=False)), ends[-1:]])
    names = b"".join(name.encode() + b"\0" for name, _ in contigs)
    index = [b"TBI\1", struct.pack("<i", len(contigs)), _VCF_PRESET, struct.pack("<i", len(names)), names]
    low, high = (
        np.clip(ends - 1, 0, _LAST_POSITION).astype(np.int64) >> _WINDOW_BITS for ends in (first, last)
    )
    start = 0
    for _, count in contigs:
        rows = slice(start, start := start + count)
        offsets = virtual[rows.start : rows.stop + 1]
        index += [_bins(low[rows], high[rows], offsets), _windows(high[rows], offsets)]
    return b"".join((*parts, BGZF_END)), b"".join((*_blocks(b"".join(index)), BGZF_END))


def _blocks(data: bytes) -> list[bytes]:
    def block(text: bytes) -> bytes:
        packed = isal_zlib.compress(text, 1, wbits=-15)
        size, check = (
            struct.pack("<H", len(packed) + 25),
            struct.pack("<II", isal_zlib.crc32(text), len(text)),
        )
        return b"".join((BGZF_END[:16], size, packed, check))

    return [block(data[start : start + _BLOCK_BYTES]) for start in range(0, len(data), _BLOCK_BYTES)]


def _bins(low: NDArray[np.int64], high: NDArray[np.int64], offsets: NDArray[np.int64]) -> bytes:
    """A record lies in the narrowest bin that holds it; each bin is one run, from first record to last."""
    bins = np.zeros(len(low), dtype=np.int64)
    for level in range(1, _LEVELS + 1):
        shift = 3 * (_LEVELS - level)
        bins = np.where(low >> shift == high >> shift, (8**level - 1) // 7 + (low >> shift), bins)
    numbers, first = np.unique(bins, return_index=True)
    _, from_end = np.unique(bins[::-1], return_index=True)
    # A bin's number and its count of runs, always one, are the halves of one word.
    entries = np.column_stack((numbers | 1 << 32, offsets[first], offsets[len(bins) - from_end])).astype(
        "<u8"
    )
    return struct.pack("<i", len(entries)) + entries.tobytes()


def _windows(high: NDArray[np.int64], offsets: NDArray[np.int64]) -> bytes:
    """For each window, the first record that reaches it."""
    reach = np.maximum.accumulate(high)
    first = np.repeat(offsets[:-1], np.diff(reach, prepend=-1))
    return struct.pack("<i", len(first)) + first.astype("<u8").tobytes()
