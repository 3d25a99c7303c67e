"""Removes, before they are parsed, the records that lie outside a case's regions or are common alleles."""

import numpy as np
from numpy.typing import NDArray

from phenosieve.bundle.reader import Bundle
from phenosieve.case.patient import Case
from phenosieve.columns import array_table, strings
from phenosieve.genome import X
from phenosieve.pipeline.filters import Searched, is_too_common
from phenosieve.pipeline.glance import may_be_structural, reach
from phenosieve.variants.alleles import Alleles, Kind
from phenosieve.variants.keys import allele_keys, snv_keys
from phenosieve.variants.lookup import frequency_of
from phenosieve.variants.reasons import CODES, Reason
from phenosieve.variants.sequence import DNA_FOLDER
from phenosieve.vcf.block import Block, Scan

_ONE_TALLIED_IN = 4


@array_table
class Screened:
    reason: NDArray[np.uint8]  # for each record; 0 for those that go on
    coding_snvs: NDArray[np.int64]  # rows, whatever became of them


class Screen:
    def __init__(self, bundle: Bundle, case: Case) -> None:
        self._bundle, self._case, self._searched = bundle, case, Searched(bundle, case)

    def __call__(self, block: Block, glanced: NDArray[np.uint8]) -> Screened:
        scan, reason, rows = block.scan, glanced.copy(), np.flatnonzero(glanced == 0)
        is_snv, span = scan.snv[rows] != 0, reach(scan, rows)
        # Without DNA no indel is shifted into an exon, though a table may still list it further left.
        coding = self._searched.coding.touches(*reach(scan, rows, shifted=self._bundle.has(DNA_FOLDER)))
        near_known = self._searched.near_known(*span)
        inside = self._searched.holds(*span, coding | near_known) | may_be_structural(scan, rows)
        reason[rows[~inside]] = CODES[Reason.OUTSIDE_REGIONS]
        keyed = rows[inside & ~near_known & (is_snv | ~coding)]
        reason[self._common(block, keyed)] = CODES[Reason.FREQUENCY]
        return Screened(reason, rows[coding & is_snv])

    def tallied(self, scan: Scan, screened: Screened) -> NDArray[np.int64]:
        """The records to check sex and parentage on: chosen by position, so alike in any chunking."""
        rows = screened.coding_snvs
        for_parentage = (scan.pos[rows] % _ONE_TALLIED_IN == 0) & (len(self._case.family.samples) > 1)
        return np.compress((scan.contig[rows] == X) | for_parentage, rows)

    def _common(self, block: Block, rows: NDArray[np.int64]) -> NDArray[np.int64]:
        """Tables list normalised alleles only, so an indel that is found as written needs no normalising."""
        scan = block.scan
        snvs, others = rows[scan.snv[rows] != 0], rows[scan.snv[rows] == 0]
        others = others[
            (scan.alts[others] == 1) & ~scan.placeholder[others] & ~may_be_structural(scan, others)
        ]
        keys = snv_keys(scan.contig[snvs], scan.pos[snvs], scan.snv[snvs])
        if len(others):
            keys = np.append(keys, _keys_as_written(block, others))
        rows = np.append(snvs, others)
        frequency = frequency_of(self._bundle, keys, common_only=True)
        return rows[is_too_common(self._case.options, scan.contig[rows], frequency)]


def _keys_as_written(block: Block, rows: NDArray[np.int64]) -> NDArray[np.uint64]:
    texts = strings(b"\t".join(block.spellings(rows)).decode("ascii", "replace").split("\t"))
    pos, kind = block.scan.pos[rows].astype(np.int32), np.full(len(rows), Kind.SMALL, dtype=np.uint8)
    return allele_keys(Alleles(block.scan.contig[rows], pos, pos, texts[::2], texts[1::2], kind))
