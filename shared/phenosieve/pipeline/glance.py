"""The first look at a record: its place alone, which is all that 99% of a genome's records need."""

from collections.abc import Iterable, Iterator

import numpy as np
from numpy.typing import NDArray

from phenosieve.bundle.reader import Bundle
from phenosieve.columns import Rows
from phenosieve.genome import CONTIG_LENGTHS, MT
from phenosieve.pipeline import mitochondrion
from phenosieve.pipeline.ledger import Dropped
from phenosieve.pipeline.territory import coding_or_pathogenic_territory
from phenosieve.variants.reasons import CODES, Reason
from phenosieve.vcf.block import Block, Scan
from phenosieve.vcf.file import VcfFile
from phenosieve.vcf.lines import BLOCK_BYTES, UNKNOWN_CONTIG
from phenosieve.vcf.structural import LONGEST_SMALL_ALLELE, lists_repeats

# Shifting an indel left may bring it into a region, so one that is this near goes on to be normalised.
SHIFT_ALLOWANCE = 150
_FEW = 0.1  # of a block's records


class Glance:
    def __init__(self, bundle: Bundle, file: VcfFile, everywhere: bool) -> None:
        """With `everywhere`, it leaves the regions to the screen."""
        self._bundle, self._file, self._everywhere = bundle, file, everywhere
        self._lengths = np.zeros(UNKNOWN_CONTIG + 1, dtype=np.int64)
        self._lengths[: MT + 1] = CONTIG_LENGTHS[bundle.info.assembly]
        self._of_contig = np.zeros(UNKNOWN_CONTIG + 1, dtype=np.uint8)
        self._of_contig[UNKNOWN_CONTIG] = CODES[Reason.UNKNOWN_CONTIG]
        self._without_alt = np.uint8(
            CODES[Reason.UNSUPPORTED if lists_repeats(file.header) else Reason.NOT_A_VARIANT]
        )
        if mitochondrion.is_declared_other(file.header):
            self._of_contig[MT] = CODES[Reason.OTHER_MITOCHONDRION]

    def __call__(self, scan: Scan) -> NDArray[np.uint8]:
        """For each record, the code of what removes it; 0 for those that are worth a closer look."""
        reason = self._misplaced(scan)
        if not self._everywhere:
            rows = np.flatnonzero(reason == 0) if reason.any() else slice(None)
            near = coding_or_pathogenic_territory(self._bundle).touches(*reach(scan, rows))
            reason[rows] = ~(near | may_be_structural(scan, rows)) * np.uint8(CODES[Reason.OUTSIDE_REGIONS])
        return reason

    def thinned(self, blocks: Iterable[Block], dropped: Dropped) -> Iterator[tuple[Block, NDArray[np.uint8]]]:
        """Blocks with their codes. A closer look costs much for each block, however few records it is for.

        So where few are left, the rest are counted in `dropped`, and those of many blocks make a new one.
        """
        left: list[bytes] = []
        size = 0
        for block in blocks:
            reason = self(block.scan)
            rows = np.flatnonzero(reason == 0)
            if len(rows) > _FEW * len(reason):
                yield block, reason
                continue
            dropped.add(block.scan, reason)
            left += (records := block.whole(rows))
            if (size := size + sum(map(len, records))) > BLOCK_BYTES:
                yield self._joined(left)
                left, size = [], 0
        if left:
            yield self._joined(left)

    def _joined(self, records: list[bytes]) -> tuple[Block, NDArray[np.uint8]]:
        return self._file.block_of(records), np.zeros(len(records), np.uint8)

    def _misplaced(self, scan: Scan) -> NDArray[np.uint8]:
        reason = self._of_contig.take(scan.contig)
        outside = (scan.pos > self._lengths.take(scan.contig)) | (scan.pos < 1)
        reason[outside & (reason == 0)] = CODES[Reason.PAST_CONTIG_END]
        reason += ((scan.alts == 0) & (reason == 0)) * self._without_alt
        return reason


def reach(
    scan: Scan, rows: Rows, shifted: bool = True
) -> tuple[NDArray[np.uint8], NDArray[np.int64], NDArray[np.int64]]:
    """Contig, first and last position of all that a record's alleles may touch once they are normalised."""
    pos, is_snv = scan.pos[rows], scan.snv[rows] != 0
    return scan.contig[rows], pos - SHIFT_ALLOWANCE * shifted * ~is_snv, pos + scan.ref_length[rows] - is_snv


def may_be_structural(scan: Scan, rows: Rows) -> NDArray[np.bool_]:
    return scan.open_ended[rows] | (scan.ref_length[rows] > LONGEST_SMALL_ALLELE)
