"""Looks alleles up in the bundle's tables of frequencies, ClinVar records and predictor scores."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from phenosieve.bundle.reader import Bundle
from phenosieve.columns import Columns, Strings, array_table
from phenosieve.variants import shards
from phenosieve.variants.alleles import Alleles, Kind
from phenosieve.variants.evidence import PREDICTORS, ClinVarClass, Evidence
from phenosieve.variants.exceptions import frequency_exceptions
from phenosieve.variants.keys import LAST_SNV_SPELLING, allele_keys, digests, is_hashed
from phenosieve.variants.respell import leftmost_spellings

PATHOGENIC_TABLE = "alleles/pathogenic"
CLINVAR_RECORD = np.dtype([("clinvar", "u1"), ("stars", "i1"), ("id", "<i4")])

# Old ClinVar calls many common alleles pathogenic; ACMG's BA1 sets this limit to believing it.
_MOST_FREQUENT_PATHOGENIC = 0.05

# A frequency is stored as its place in this list: three significant digits, so 0.001 stays 0.001.
FREQUENCY_STEPS = np.append(np.outer(10.0 ** np.arange(-10, -2), np.arange(100, 1000)), 1).astype(np.float32)


@array_table
class Places(Columns):
    contig: NDArray[np.uint8]
    pos: NDArray[np.int32]
    end: NDArray[np.int32]


@array_table
class PathogenicAlleles(Columns):
    alleles: Alleles
    diseases: Strings  # OMIM and ORPHA ids, separated by spaces
    names: Strings  # ClinVar's names of the diseases, separated by `|`


def frequency_of(bundle: Bundle, keys: NDArray[np.uint64], common_only: bool = False) -> NDArray[np.float32]:
    """Of short alleles; NaN when not listed. `common_only` skips those under 1%, which is faster."""
    frequency = np.full(len(keys), np.nan, dtype=np.float32)
    for part in ("common",) if common_only else ("common", "short"):
        if bundle.has(name := f"alleles/frequency/{part}"):
            unknown = np.flatnonzero(np.isnan(frequency))
            rows, steps = shards.find(bundle, name, keys[unknown])
            frequency[unknown[rows]] = FREQUENCY_STEPS[steps]
    return frequency


def evidence_of(
    bundle: Bundle,
    alleles: Alleles,
    blind_clinvar: bool = False,
    other_frequency: NDArray[np.float32] | None = None,
) -> Evidence:
    """Of normalised alleles. `other_frequency`, from the VCF or the lab, counts where it is higher."""
    alleles, keys, frequency = _as_listed(bundle, alleles)
    if other_frequency is not None:
        np.fmax(frequency, other_frequency, out=frequency)
    records = np.zeros(len(keys), CLINVAR_RECORD)
    records["stars"] = -1
    if not blind_clinvar:
        _fill(records, bundle, "clinvar", alleles, keys)
    predictions = np.full((len(keys), len(PREDICTORS)), np.nan, dtype=np.float32)
    for column, predictor in enumerate(PREDICTORS):
        _fill(predictions[:, column], bundle, predictor, alleles, keys)
    reviewed = (records["clinvar"] >= ClinVarClass.LIKELY_PATHOGENIC) & (records["stars"] >= 1)
    excepted = np.isin(keys, allele_keys(frequency_exceptions(bundle.info.assembly))) & (not blind_clinvar)
    return Evidence(
        frequency=frequency,
        clinvar=records["clinvar"].copy(),
        clinvar_stars=records["stars"].copy(),
        clinvar_id=records["id"].copy(),
        frequency_exempt=excepted | (reviewed & ~(frequency >= _MOST_FREQUENT_PATHOGENIC)),
        predictions=predictions,
    )


def _as_listed(bundle: Bundle, alleles: Alleles) -> tuple[Alleles, NDArray[np.uint64], NDArray[np.float32]]:
    """The spelling under which the tables know each allele, with its key and frequency.

    Without DNA an indel cannot be shifted left, so each spelling that it may have there is tried in turn.
    """
    keys, frequency = _keys_and_frequency(bundle, alleles)
    unlisted = np.flatnonzero(np.isnan(frequency) & (keys.astype(np.uint32) > LAST_SNV_SPELLING))
    rows, others = leftmost_spellings(bundle, alleles[unlisted])
    if not len(rows):
        return alleles, keys, frequency
    rows, (other_keys, other_frequency) = unlisted[rows], _keys_and_frequency(bundle, others)
    spellings = Alleles.concat([alleles, others])
    keys, frequency = np.concatenate((keys, other_keys)), np.concatenate((frequency, other_frequency))
    tried = np.concatenate((rows, len(alleles) + np.arange(len(rows))))
    records = np.zeros(len(tried), CLINVAR_RECORD)
    _fill(records, bundle, "clinvar", spellings[tried], keys[tried])
    listed = np.flatnonzero((records["clinvar"] > 0) | ~np.isnan(frequency[tried]))
    respelled, first = np.unique(np.tile(rows, 2)[listed], return_index=True)
    chosen = np.arange(len(alleles))
    chosen[respelled] = tried[listed[first]]
    return spellings[chosen], keys[chosen], frequency[chosen]


def _keys_and_frequency(bundle: Bundle, alleles: Alleles) -> tuple[NDArray[np.uint64], NDArray[np.float32]]:
    keys = np.where(alleles.kind == Kind.SMALL, allele_keys(alleles), np.uint64(0))
    frequency = frequency_of(bundle, keys)
    if bundle.has("alleles/frequency"):
        long, steps = _find_long(bundle, "frequency", alleles, keys)
        frequency[long] = FREQUENCY_STEPS[steps]
    return keys, frequency


def _fill(into: NDArray[Any], bundle: Bundle, table: str, alleles: Alleles, keys: NDArray[np.uint64]) -> None:
    if bundle.has(f"alleles/{table}"):
        for rows, values in (
            shards.find(bundle, f"alleles/{table}/short", keys),
            _find_long(bundle, table, alleles, keys),
        ):
            into[rows] = values


def _find_long(
    bundle: Bundle, table: str, alleles: Alleles, keys: NDArray[np.uint64]
) -> tuple[NDArray[np.int64], NDArray[Any]]:
    long = np.flatnonzero(is_hashed(keys))
    rows, entries = shards.find(bundle, f"alleles/{table}/long", keys[long])
    same = entries["digest"] == digests(alleles[long[rows]])
    return long[rows][same], entries["value"][same]


def pathogenic_places(bundle: Bundle) -> Places:
    """Where the known pathogenic alleles and ClinGen's exceptions lie, in order; cheap to open."""
    if bundle.has(PATHOGENIC_TABLE):
        return bundle.table(Places, f"{PATHOGENIC_TABLE}/places")
    exceptions = frequency_exceptions(bundle.info.assembly)
    return Places(exceptions.contig, exceptions.pos, exceptions.end)


def pathogenic_alleles(bundle: Bundle) -> PathogenicAlleles | None:
    """ClinVar's pathogenic and likely pathogenic alleles, in order; None when the bundle has no ClinVar."""
    if not bundle.has(PATHOGENIC_TABLE):
        return None
    return bundle.table(PathogenicAlleles, f"{PATHOGENIC_TABLE}/records")
