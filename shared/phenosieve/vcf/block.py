"""A few thousand records, of which only the site columns have been read."""

from collections.abc import Sequence
from typing import Protocol

import numpy as np
from numpy.typing import NDArray

from phenosieve.columns import Columns, array_table

PLACEHOLDERS = ("<NON_REF>", "<*>", ".")
SampleColumns = Sequence[int | None]  # each sample's place in the file; None for one that it lacks


@array_table
class Scan(Columns):
    """One row a record."""

    contig: NDArray[np.uint8]  # index into genome.CONTIGS, or UNKNOWN_CONTIG
    pos: NDArray[np.int64]
    ref_length: NDArray[np.int64]
    alts: NDArray[np.int64]  # how many, without the placeholder
    placeholder: NDArray[np.bool_]  # the last ALT is one of PLACEHOLDERS, as in a gVCF
    open_ended: NDArray[np.bool_]  # it may be structural, so only the whole record can tell
    snv: NDArray[np.uint8]  # the ALT letter when the record is one SNV, else 0


class Block(Protocol):
    @property
    def scan(self) -> Scan: ...

    def spellings(self, rows: NDArray[np.int64]) -> list[bytes]:
        """REF, a tab and ALT, of records with one ALT and no placeholder."""

    def records(self, rows: NDArray[np.int64], samples: SampleColumns) -> list[bytes]:
        """For `VcfFile.as_text`, which costs less for many blocks' records at once."""

    def whole(self, rows: NDArray[np.int64]) -> list[bytes]:
        """For `VcfFile.block_of`."""

    def lines(self, rows: NDArray[np.int64], samples: SampleColumns) -> list[bytes]:
        """Some records as VCF text, cut to some samples."""


# The first or last letter of a symbolic allele or a breakend is one of these.
IS_STRUCTURAL_LETTER = np.isin(np.arange(256), list(b"<[]."))

_BASES = np.zeros(256, dtype=np.uint8)
_BASES[list(b"ACGTacgt")] = list(b"ACGTACGT")


def snv_letters(
    ref: NDArray[np.uint8], alt: NDArray[np.uint8], single: NDArray[np.bool_]
) -> NDArray[np.uint8]:
    """From the first letters of REF and ALT; `single` marks records with one base in each."""
    ref, alt = _BASES.take(ref), _BASES.take(alt)
    return np.asarray(alt * (single & (ref != 0) & (ref != alt)))
