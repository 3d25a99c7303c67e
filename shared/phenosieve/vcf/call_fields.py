"""What a call's FORMAT fields say of one allele, whichever caller wrote them."""

import re
from typing import Any
from zlib import crc32

import numpy as np
from numpy.typing import NDArray

from phenosieve.columns import Columns, array_table
from phenosieve.variants.candidates import Calls

_MISSING, _NO_ALLELE = -1, -2  # in cyvcf2's genotype arrays
_FRACTION_KEYS = ("AF", "VAF", "HF")
NUMERIC_KEYS = ("AD", "DP", "GQ", "AO", "RO", "RD", "LAA", "LAD", "CN", *_FRACTION_KEYS)
Numbers = NDArray[np.float32]


@array_table
class Cells(Columns):
    """One row for each allele and sample."""

    alt_number: NDArray[np.int16]
    alt_count: NDArray[np.int16]
    copy_step: NDArray[np.int8]  # what a copy of the allele adds to CN: 1, -1, or 0 for other kinds
    normal_copies: NDArray[np.int8]


class Values:
    """The parsed fields of some cells."""

    def __init__(self, record: Any, count: int) -> None:
        self._record, self.count = record, count
        self.keys = set(record.FORMAT)

    def numbers(self, key: str) -> Numbers:
        """[cells, values]; NaN where there is none."""
        values = self._record.format(key) if key in self.keys else None
        if values is None:
            return np.full((self.count, 1), np.nan, dtype=np.float32)
        found = np.asfortranarray(values[: self.count])  # so that sums along a short row are quick
        return np.where(np.isfinite(found), found, np.float32(np.nan))

    def texts(self, key: str) -> NDArray[np.str_]:
        values = self._record.format(key) if key in self.keys else None
        return np.full(self.count, ".") if values is None else np.asarray(values[: self.count])

    def genotypes(self) -> tuple[NDArray[np.int16], NDArray[np.bool_]]:
        """Allele numbers as [cells, ploidy], and which calls are phased."""
        if "GT" not in self.keys:
            return np.full((self.count, 2), _MISSING, dtype=np.int16), np.zeros(self.count, dtype=bool)
        array = self._record.genotype.array()[: self.count]
        return np.asfortranarray(array[:, :-1]), array[:, -1] == 1


def calls_of(values: Values, cells: Cells) -> tuple[Calls, NDArray[np.bool_]]:
    """Also marks the calls that name an ALT which their record lacks."""
    alleles, phased = values.genotypes()
    carried = alleles == cells.alt_number[:, np.newaxis]
    copies, ploidy, missing = (
        np.minimum(found.sum(axis=1), 127) for found in (carried, alleles != _NO_ALLELE, alleles == _MISSING)
    )
    is_het = (copies == 1) & (ploidy == 2)
    haplotype, phase_set = _phase(values, cells, is_het, phased, carried.argmax(axis=1))
    if "CN" in values.keys:
        copies, ploidy, missing = _by_copy_number(values.numbers("CN")[:, 0], cells, copies, ploidy, missing)
    alt_reads, reads = _reads(values, cells)
    depth = values.numbers("DP")[:, 0]
    calls = Calls(
        copies=copies,
        ploidy=ploidy,
        missing=missing,
        depth=_whole(np.where(np.isnan(depth), reads, depth), 1 << 30),
        alt_depth=_whole(alt_reads, 1 << 30),
        quality=_whole(values.numbers("GQ")[:, 0], 32767),
        haplotype=haplotype,
        phase_set=phase_set,
        fraction=_fraction(values, cells, alt_reads, reads),
    )
    unknown = (alleles > cells.alt_count[:, np.newaxis]) | (alleles < _NO_ALLELE)
    return calls, np.asarray(unknown.any(axis=1))


def _whole(numbers: Numbers, most: int) -> NDArray[Any]:
    return np.asarray(np.minimum(np.fmax(numbers, -1), most).astype(np.int32))


def _pick(lists: Numbers, index: NDArray[np.integer]) -> Numbers:
    inside = (index >= 0) & (index < lists.shape[1])
    return np.where(inside, lists[np.arange(len(lists)), index * inside], np.float32(np.nan))


def _total(lists: Numbers) -> Numbers:
    return np.asarray(np.nansum(lists, axis=1))


def _reads(values: Values, cells: Cells) -> tuple[Numbers, Numbers]:
    """Reads with the allele, and reads with any allele."""
    number = cells.alt_number
    if "LAD" in values.keys:
        local, depths = values.numbers("LAA") == number[:, np.newaxis], values.numbers("LAD")
        alt = np.where(local.any(axis=1), _pick(depths, local.argmax(axis=1) + 1), depths[:, 0] * 0)
    elif "AD" in values.keys and "RD" not in values.keys:
        depths = values.numbers("AD")
        # A list of another length was left behind by a tool that split or trimmed the record.
        fits = np.count_nonzero(~np.isnan(depths), axis=1) == cells.alt_count + 1
        alt = np.where(fits, _pick(depths, number), np.float32(np.nan))
    else:  # FreeBayes and VarScan count the two sides apart
        alt_key, ref_key = ("AD", "RD") if "RD" in values.keys else ("AO", "RO")
        alts = values.numbers(alt_key)
        if ref_key not in values.keys:
            return _pick(alts, number - 1), values.numbers("DP")[:, 0]
        alt, depths = _pick(alts, number - 1), np.hstack((values.numbers(ref_key), alts))
    return alt, np.where(np.isnan(alt), alt, _total(depths))


def _fraction(values: Values, cells: Cells, alt_reads: Numbers, reads: Numbers) -> Numbers:
    fraction = alt_reads / np.where(reads > 0, reads, np.float32(np.nan))
    for key in _FRACTION_KEYS:
        if key in values.keys:
            fraction = np.where(
                np.isnan(fraction), _pick(values.numbers(key), cells.alt_number - 1), fraction
            )
    return np.where((fraction >= 0) & (fraction <= 1), fraction, np.float32(np.nan))


def _phase(
    values: Values, cells: Cells, is_het: NDArray[np.bool_], phased: NDArray[np.bool_], side: NDArray[np.intp]
) -> tuple[NDArray[Any], NDArray[Any]]:
    by_gt = is_het & phased
    haplotype = np.where(by_gt, side, -1)
    phase_set = np.where(by_gt, 0, -1)
    # GATK keeps read-backed phase in PGT and PID, whether or not it writes it into GT and PS as well.
    phase_set[by_gt] = _set_numbers(values.texts("PS" if "PS" in values.keys else "PID")[by_gt])
    if {"PGT", "PID"} <= values.keys:
        physical = values.texts("PGT")
        by_pgt = is_het & ~phased & (cells.alt_count == 1) & np.isin(physical, ("0|1", "1|0"))
        haplotype[by_pgt] = physical[by_pgt] == "0|1"
        phase_set[by_pgt] = _set_numbers(values.texts("PID")[by_pgt])
    return haplotype, phase_set


def _set_numbers(names: NDArray[np.str_]) -> list[int]:
    def number(name: str) -> int:
        if position := re.fullmatch(r"(\d{1,9})(_.*)?", name):
            return int(position[1])
        return 0 if name in (".", "") else crc32(name.encode()) >> 2 | 1 << 30

    texts = names.tolist()
    return list(map({name: number(name) for name in set(texts)}.__getitem__, texts))


def _by_copy_number(
    copy_number: Numbers, cells: Cells, copies: NDArray[Any], ploidy: NDArray[Any], missing: NDArray[Any]
) -> tuple[NDArray[Any], NDArray[Any], NDArray[Any]]:
    """Read-depth callers leave GT empty. A gain is taken to lie on one haplotype."""
    uncalled = (missing == ploidy) & (cells.copy_step != 0) & ~np.isnan(copy_number)
    change = (np.rint(np.nan_to_num(copy_number)) - cells.normal_copies) * cells.copy_step
    implied = np.clip(change, 0, np.where(cells.copy_step < 0, cells.normal_copies, 1))
    return (
        np.where(uncalled, implied, copies),
        np.where(uncalled, cells.normal_copies, ploidy),
        missing * ~uncalled,
    )
