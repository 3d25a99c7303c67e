"""Turns a block of a frequency or predictor table into keyed entries."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from phenosieve.bundle.build.alleles.layouts import Layout
from phenosieve.bundle.build.alleles.numbers import Numbers
from phenosieve.bundle.build.alleles.runs import Entries
from phenosieve.bundle.reader import Bundle
from phenosieve.columns import Strings, strings
from phenosieve.variants.alleles import Alleles
from phenosieve.variants.keys import place_keys, snv_keys
from phenosieve.variants.lookup import FREQUENCY_STEPS
from phenosieve.variants.normalise import normalise
from phenosieve.variants.regions import coding_regions
from phenosieve.vcf.lines import UNKNOWN_CONTIG, Table

_ALT, _FILTER, _INFO = 4, 6, 7


@dataclass(frozen=True)
class BlockReader:
    """Its methods raise ValueError for a malformed block."""

    bundle: Bundle
    layout: Layout
    is_frequency: bool
    exons_only: bool

    def entries(self, block: bytes) -> Iterator[Entries]:
        table = self._table(
            block.replace(self.layout.separator, b"\t") if self.layout.separator != b"\t" else block
        )
        several = self._with_several_alts(table)
        yield from self._of_single_alts(table, skipped=several)
        if len(several):
            lines = b"".join(b"".join(_one_line_an_alt(line)) for line in table.slices(several, 0, -1))
            yield from self._of_single_alts(self._table(lines), skipped=several[:0])

    def _table(self, block: bytes) -> Table:
        table = Table.of(block, self.layout.columns)
        if table is None:
            filled = b"".join(line + b"\n" for line in block.splitlines() if line.strip())
            if (table := Table.of(filled, self.layout.columns)) is None:
                raise ValueError(f"a line does not have {self.layout.columns} columns")
        return table

    def _with_several_alts(self, table: Table) -> NDArray[np.int64]:
        if not self.layout.is_vcf:
            return np.zeros(0, dtype=np.int64)
        rows = np.flatnonzero(_lengths(table, _ALT) > 2)
        return rows[[b"," in alts for alts in table.slices(rows, _ALT, _ALT)]] if len(rows) else rows

    def _of_single_alts(self, table: Table, skipped: NDArray[np.int64]) -> Iterator[Entries]:
        layout, values = self.layout, self.layout.values(Numbers(table))
        contig, pos = table.contigs(layout.chrom), table.integers(layout.pos)
        wanted = (contig != UNKNOWN_CONTIG) & (pos > 0) & ~np.isnan(values)
        wanted[skipped] = False
        if self.is_frequency:
            if (values > 1).any():
                raise ValueError("a frequency is above 1")
            wanted &= (values > 0) & (_passed(table) if layout.is_vcf else True)
        if self.exons_only:
            wanted[wanted] = self._near_exons(contig[wanted], pos[wanted])
        stored: NDArray[Any] = _frequency_steps(values) if self.is_frequency else values
        if layout.ref is None or layout.alt is None:
            for base in b"ACGT":
                yield Entries.of_keys(
                    snv_keys(contig[wanted], pos[wanted], np.array([base], np.uint8)), stored[wanted]
                )
            return
        is_snv = (_lengths(table, layout.ref) == 1) & (_lengths(table, layout.alt) == 1)
        rows = np.flatnonzero(wanted & is_snv)
        yield Entries.of_keys(
            snv_keys(contig[rows], pos[rows], table.text[table.starts(layout.alt)[rows]]), stored[rows]
        )
        if len(rows := np.flatnonzero(wanted & ~is_snv)):
            ref, alt = _spelled(table, rows, layout.ref), _spelled(table, rows, layout.alt)
            first, last = (
                pos[rows].astype(np.int32),
                (pos + _lengths(table, layout.ref) - 1)[rows].astype(np.int32),
            )
            alleles = Alleles(contig[rows], first, last, ref, alt, np.zeros(len(rows), np.uint8))
            plain = np.fromiter(map(str.isalpha, alt), bool) & np.fromiter(map(str.isalpha, ref), bool)
            yield Entries.of(normalise(self.bundle, alleles[plain]), stored[rows][plain])

    def _near_exons(self, contig: NDArray[np.uint8], pos: NDArray[np.int64]) -> NDArray[np.bool_]:
        contigs, first, last = coding_regions(self.bundle)
        firsts, lasts = self.bundle.remember(
            "keys of coding regions", lambda: (place_keys(contigs, first), place_keys(contigs, last))
        )
        places = place_keys(contig, pos)
        return np.searchsorted(firsts, places, side="right") > np.searchsorted(lasts, places)


def _lengths(table: Table, column: int) -> NDArray[np.int64]:
    return table.stops(column) - table.starts(column)


def _spelled(table: Table, rows: NDArray[np.int64], column: int) -> Strings:
    return strings(b"\t".join(table.slices(rows, column, column)).decode().upper().split("\t"))


def _passed(table: Table) -> NDArray[np.bool_]:
    """A site that failed its source's own filters is no evidence that a patient's allele is common."""
    starts = table.starts(_FILTER)
    is_pass = table.words(starts) << np.uint64(24) == int.from_bytes(b"\0\0\0PASS\t", "little")
    return np.asarray(is_pass | (table.text[starts] == ord(".")))


def _frequency_steps(frequencies: NDArray[np.float32]) -> NDArray[np.uint16]:
    """The nearest of FREQUENCY_STEPS, which has 900 steps to each power of ten."""
    bounded = np.clip(np.nan_to_num(frequencies), FREQUENCY_STEPS[0], 1).astype(np.float64)
    power = np.floor(np.log10(bounded * 1.000001))
    return np.asarray((power + 8) * 900 + np.rint(bounded * 10 ** (2 - power)) - 100, dtype=np.uint16)


def _one_line_an_alt(line: bytes) -> Iterator[bytes]:
    cells = line.rstrip(b"\r").split(b"\t")
    alts = cells[_ALT].split(b",")
    info = [
        (key, values.split(b","))
        for key, _, values in (pair.partition(b"=") for pair in cells[_INFO].split(b";"))
    ]
    for number, alt in enumerate(alts):
        own = (
            key + b"=" + values[number if len(values) > 1 else 0]
            for key, values in info
            if len(values) == len(alts) or (len(values) == 1 and b"AN" in key.upper().split(b"_"))
        )
        yield (
            b"\t".join((*cells[:_ALT], alt, *cells[_ALT + 1 : _INFO], b";".join(own), *cells[_INFO + 1 :]))
            + b"\n"
        )
