"""What a chunk found, and the count of all that it removed."""

from collections.abc import Sequence
from enum import IntEnum
from functools import reduce
from operator import add
from typing import Self

import numpy as np
from numpy.typing import NDArray

from phenosieve.columns import Columns, array_table
from phenosieve.inheritance.checks import Tally
from phenosieve.variants.candidates import Candidates
from phenosieve.variants.reasons import CODES, Reason
from phenosieve.vcf.block import Scan


class Total(IntEnum):
    """Places in `Ledger.totals`."""

    RECORDS = 0
    ALLELES = 1
    CALLS_READ = 2
    CALLS_WITH_GENOTYPE = 3
    RIGHT_MT_BASES = 4  # counted only where the header leaves the mitochondrion in doubt
    WRONG_MT_BASES = 5


@array_table
class Removals(Columns):
    """Coding alleles that a filter removed, so that `why` has an answer when the VCF is gone."""

    contig: NDArray[np.uint8]
    pos: NDArray[np.int32]
    reason: NDArray[np.uint8]


@array_table
class Ledger:
    candidates: Candidates  # repeats included
    removals: Removals
    tally: Tally
    by_reason: NDArray[np.int64]  # alleles by the code of their Reason; 0 counts those kept
    totals: NDArray[np.int64]

    @classmethod
    def sum(cls, parts: Sequence[Self]) -> Self:
        if len(parts) == 1:
            return parts[0]
        return cls(
            Candidates.concat([part.candidates for part in parts]),
            Removals.concat([part.removals for part in parts]),
            reduce(add, (part.tally for part in parts)),
            reduce(add, (part.by_reason for part in parts)),
            reduce(add, (part.totals for part in parts)),
        )


class Dropped:
    """Counts the records that are removed unparsed, and their alleles."""

    def __init__(self) -> None:
        self.records = 0
        self.by_reason = count_reasons(np.zeros(0, np.uint8))

    def add(self, scan: Scan, reason: NDArray[np.uint8]) -> None:
        removed, several = reason != 0, np.flatnonzero(scan.alts > 1)
        self.records += int(np.count_nonzero(removed))
        self.by_reason += count_reasons(reason[several], scan.alts[several] - 1)
        # Quicker than `bincount`, which is slow on long runs of one code.
        for code in range(1, int(reason.max(initial=0)) + 1):
            self.by_reason[code] += np.count_nonzero(reason == code)
        beside_alts = scan.placeholder & (scan.alts > 0)
        self.by_reason[CODES[Reason.NOT_A_VARIANT]] += np.count_nonzero(beside_alts & removed)
        self.by_reason[0] = 0


def count_reasons(reason: NDArray[np.uint8], alleles: NDArray[np.int64] | None = None) -> NDArray[np.int64]:
    return np.bincount(reason, alleles, len(CODES) + 1).astype(np.int64)


def chunk_key(chunk: int) -> str:
    return f"chunks/{chunk}.npy"
