"""Stretches of the genome, and which records touch them."""

from typing import Self

import numpy as np
from numpy.typing import NDArray

from phenosieve.bundle.reader import Bundle
from phenosieve.columns import array_table
from phenosieve.variants.lookup import pathogenic_places
from phenosieve.variants.regions import coding_regions

Integers = NDArray[np.integer]
_BEYOND = np.iinfo(np.int64).max


@array_table
class Territory:
    """Stretches on one axis, in order; they may overlap. A last one lies beyond every contig."""

    first: NDArray[np.int64]
    last: NDArray[np.int64]

    @classmethod
    def of(cls, contig: Integers, first: Integers, last: Integers) -> Self:
        ends = np.full((2, len(contig) + 1), _BEYOND)
        for end, pos in zip(ends[:, :-1], (first, last), strict=True):
            np.left_shift(contig, 42, out=end, dtype=np.int64)
            end += pos
        return cls._sorted(*ends)

    @classmethod
    def _sorted(cls, first: NDArray[np.int64], last: NDArray[np.int64]) -> Self:
        # Sorted apart, starts and ends pair up differently, but cover the same ground.
        first.sort(kind="stable")
        last.sort(kind="stable")
        return cls(first, last)

    def __or__(self, other: Self) -> Self:
        return self._sorted(np.append(self.first, other.first), np.append(self.last, other.last))

    def touches(self, contig: Integers, first: Integers, last: Integers) -> NDArray[np.bool_]:
        if not len(contig):
            return np.zeros(0, dtype=bool)
        start = contig.astype(np.int64) << 42
        begins = start + first
        # Neighbouring records need only a small part of the table, which is quicker to search.
        low, high = np.searchsorted(self.last, (begins.min(), begins.max()))
        return np.less_equal(self.first[low:][np.searchsorted(self.last[low:high], begins)], start + last)


def coding_territory(bundle: Bundle) -> Territory:
    return bundle.remember("coding territory", lambda: Territory.of(*coding_regions(bundle)))


def pathogenic_territory(bundle: Bundle) -> Territory:
    def make() -> Territory:
        places = pathogenic_places(bundle)
        return Territory.of(places.contig, places.pos, places.end)

    return bundle.remember("pathogenic territory", make)


def coding_or_pathogenic_territory(bundle: Bundle) -> Territory:
    return bundle.remember(
        "both territories", lambda: coding_territory(bundle) | pathogenic_territory(bundle)
    )
