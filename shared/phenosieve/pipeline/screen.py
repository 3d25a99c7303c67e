"""The first scan: removes what a record's position, or its being a common allele, is enough to remove."""

import numpy as np
from numpy.typing import NDArray

from phenosieve.bundle.reader import Bundle
from phenosieve.case.patient import Case
from phenosieve.columns import Rows, array_table, strings
from phenosieve.genome import CONTIG_LENGTHS, MT, X
from phenosieve.pipeline import mitochondrion
from phenosieve.pipeline.filters import Searched, is_too_common
from phenosieve.pipeline.territory import coding_or_pathogenic_territory
from phenosieve.variants.alleles import Alleles, Kind
from phenosieve.variants.keys import allele_keys, snv_keys
from phenosieve.variants.lookup import frequency_of
from phenosieve.variants.reasons import CODES, Reason
from phenosieve.vcf.block import Block, Scan
from phenosieve.vcf.file import VcfFile
from phenosieve.vcf.lines import UNKNOWN_CONTIG
from phenosieve.vcf.structural import LONGEST_SMALL_ALLELE, lists_repeats

# Shifting an indel left may bring it into a region, so one that is this near goes on to be normalised.
SHIFT_ALLOWANCE = 150
_ONE_TALLIED_IN = 4


@array_table
class Screened:
    reason: NDArray[np.uint8]  # for each record; 0 for those that go on
    coding_snvs: NDArray[np.int64]  # rows, whatever became of them


class Screen:
    def __init__(self, bundle: Bundle, case: Case, file: VcfFile) -> None:
        self._bundle, self._case, self._searched = bundle, case, Searched(bundle, case)
        self._lengths = np.zeros(UNKNOWN_CONTIG + 1, dtype=np.int64)
        self._lengths[: MT + 1] = CONTIG_LENGTHS[bundle.info.assembly]
        self._of_contig = np.zeros(UNKNOWN_CONTIG + 1, dtype=np.uint8)
        self._of_contig[UNKNOWN_CONTIG] = CODES[Reason.UNKNOWN_CONTIG]
        self._without_alt = np.uint8(
            CODES[Reason.UNSUPPORTED if lists_repeats(file.header) else Reason.NOT_A_VARIANT]
        )
        if mitochondrion.is_declared_other(file.header):
            self._of_contig[MT] = CODES[Reason.OTHER_MITOCHONDRION]

    def __call__(self, block: Block) -> Screened:
        scan = block.scan
        reason = self._misplaced(scan)
        rows = self._worth_a_look(scan, reason)
        is_snv, span = scan.snv[rows] != 0, _reach(scan, rows)
        coding, near_known = self._searched.coding.touches(*span), self._searched.near_known(*span)
        inside = self._searched.holds(*span, coding | near_known) | _may_be_structural(scan, rows)
        reason += (reason == 0) * np.uint8(CODES[Reason.OUTSIDE_REGIONS])
        reason[rows[inside]] = 0
        keyed = rows[inside & ~near_known & (is_snv | ~coding)]
        reason[self._common(block, keyed)] = CODES[Reason.FREQUENCY]
        return Screened(reason, rows[coding & is_snv])

    def tallied(self, scan: Scan, screened: Screened) -> NDArray[np.int64]:
        """The records to check sex and parentage on: chosen by position, so alike in any chunking."""
        rows = screened.coding_snvs
        for_parentage = (scan.pos[rows] % _ONE_TALLIED_IN == 0) & (len(self._case.family.samples) > 1)
        return np.compress((scan.contig[rows] == X) | for_parentage, rows)

    def _worth_a_look(self, scan: Scan, reason: NDArray[np.uint8]) -> NDArray[np.int64]:
        """One search, which is all that 99% of a genome's records need."""
        placed = reason == 0
        if self._case.options.regions == "all":
            return np.flatnonzero(placed)
        rows = slice(None) if placed.all() else np.flatnonzero(placed)
        placed[rows] = coding_or_pathogenic_territory(self._bundle).touches(
            *_reach(scan, rows)
        ) | _may_be_structural(scan, rows)
        return np.flatnonzero(placed)

    def _misplaced(self, scan: Scan) -> NDArray[np.uint8]:
        reason = self._of_contig.take(scan.contig)
        outside = (scan.pos > self._lengths.take(scan.contig)) | (scan.pos < 1)
        reason[outside & (reason == 0)] = CODES[Reason.PAST_CONTIG_END]
        reason += ((scan.alts == 0) & (reason == 0)) * self._without_alt
        return reason

    def _common(self, block: Block, rows: NDArray[np.int64]) -> NDArray[np.int64]:
        """Tables list normalised alleles only, so an indel that is found as written needs no normalising."""
        scan = block.scan
        snvs, others = rows[scan.snv[rows] != 0], rows[scan.snv[rows] == 0]
        others = others[
            (scan.alts[others] == 1) & ~scan.placeholder[others] & ~_may_be_structural(scan, others)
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


def _reach(scan: Scan, rows: Rows) -> tuple[NDArray[np.uint8], NDArray[np.int64], NDArray[np.int64]]:
    """Contig, first and last position of all that a record's alleles may touch once they are normalised."""
    pos, is_snv = scan.pos[rows], scan.snv[rows] != 0
    return scan.contig[rows], pos - SHIFT_ALLOWANCE * ~is_snv, pos + scan.ref_length[rows] - is_snv


def _may_be_structural(scan: Scan, rows: Rows) -> NDArray[np.bool_]:
    return scan.open_ended[rows] | (scan.ref_length[rows] > LONGEST_SMALL_ALLELE)
