"""Imports ClinVar's VCF."""

import re
import tempfile
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache
from itertools import islice
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from phenosieve.bundle.build.alleles.runs import Entries, save_run, write_table
from phenosieve.bundle.build.sources import Source
from phenosieve.bundle.build.step import Context
from phenosieve.columns import Columns, Strings, array_table, strings
from phenosieve.errors import InputError
from phenosieve.genome import contig_index
from phenosieve.variants.alleles import Alleles
from phenosieve.variants.evidence import ClinVarClass
from phenosieve.variants.exceptions import frequency_exceptions
from phenosieve.variants.keys import allele_keys
from phenosieve.variants.lookup import CLINVAR_RECORD, PATHOGENIC_TABLE, PathogenicAlleles, Places
from phenosieve.variants.normalise import normalise

_INFO_KEYS = {"significance": "CLNSIG", "review": "CLNREVSTAT", "diseases": "CLNDISDB", "names": "CLNDN"}
_DISEASE_ID = re.compile(r"\b(OMIM|Orphanet):(?:ORPHA)?(\d+)")
_BATCH = 200_000
_SHARD_ROWS = 1024
_STARS = {
    "practice_guideline": 4,
    "reviewed_by_expert_panel": 3,
    "criteria_provided,_multiple_submitters": 2,
    "criteria_provided": 1,
}


@array_table
class ClinVarAlleles(Columns):
    alleles: Alleles  # as the file spells them
    records: NDArray[Any]  # CLINVAR_RECORD
    diseases: Strings  # OMIM and ORPHA ids, separated by spaces
    names: Strings  # separated by `|`


def import_clinvar(context: Context) -> None:
    source, pathogenic = context.one("clinvar"), []
    with tempfile.TemporaryDirectory(dir=context.writer.root.parent) as scratch:
        for batch in _batches(source):
            batch = replace(batch, alleles=normalise(context.bundle, batch.alleles))
            save_run(Path(scratch), [Entries.of(batch.alleles, batch.records)])
            pathogenic.append(batch[batch.records["clinvar"] >= ClinVarClass.LIKELY_PATHOGENIC])
        write_table(context.writer, "clinvar", sorted(Path(scratch).iterdir()), _SHARD_ROWS)
    known = ClinVarAlleles.concat(pathogenic)
    known = known[np.unique(allele_keys(known.alleles), return_index=True)[1]]
    context.writer.put(
        f"{PATHOGENIC_TABLE}/records", PathogenicAlleles(known.alleles, known.diseases, known.names)
    )
    places = Alleles.concat([known.alleles, frequency_exceptions(context.writer.assembly)])
    places = places[np.lexsort((places.pos, places.contig))]
    context.writer.put(f"{PATHOGENIC_TABLE}/places", Places(places.contig, places.pos, places.end))


def read_clinvar(source: Source) -> ClinVarAlleles:
    """Every class, benign too."""
    return ClinVarAlleles.concat(list(_batches(source)))


def _batches(source: Source) -> Iterator[ClinVarAlleles]:
    rows, seen = _rows(source), False
    while batch := list(islice(rows, _BATCH)):
        seen = True
        yield _as_columns(batch)
    if not seen:
        raise InputError(f"{source.name} holds no classified variant: is it ClinVar's VCF?")


def _rows(source: Source) -> Iterator[tuple[Any, ...]]:
    keys = {**_INFO_KEYS, **source.spec.columns}
    patterns = [re.compile(rf";{re.escape(keys[field])}=([^;\s]*)") for field in _INFO_KEYS]
    index_of = cache(contig_index)
    with source.text() as lines:
        for line in lines:
            cells = line.split("\t", 8)
            if len(cells) < 8 or (contig := index_of(cells[0])) is None:
                continue
            _, pos, record_id, ref, alts, _, _, info, *_ = cells
            significance, review, diseases, names = (
                m[1] if (m := p.search(f";{info}")) else "" for p in patterns
            )
            record = (
                classification(significance),
                _stars(review),
                int(record_id) if record_id.isdigit() else 0,
            )
            for alt in alts.upper().split(","):
                if significance and alt.isalpha():
                    yield contig, int(pos), ref.upper(), alt, record, diseases, names


def _as_columns(rows: Sequence[tuple[Any, ...]]) -> ClinVarAlleles:
    contigs, positions, refs, alts, records, diseases, names = zip(*rows, strict=True)
    pos = np.array(positions, dtype=np.int32)
    end = pos + np.array([len(ref) - 1 for ref in refs], dtype=np.int32)
    return ClinVarAlleles(
        Alleles(
            np.array(contigs, np.uint8), pos, end, strings(refs), strings(alts), np.zeros(len(pos), np.uint8)
        ),
        np.array(list(records), dtype=CLINVAR_RECORD),
        strings(map(_disease_ids, diseases)),
        strings(name.replace("_", " ").replace("\\x2c", ",") for name in names),
    )


@cache
def classification(significance: str) -> ClinVarClass:
    """One class from ClinVar's own summary, or from a list of what submitters said."""
    said = {part.strip("_ ").replace(" ", "_") for part in re.split(r"[|/,;]", significance.lower())}
    pathogenic, benign = said & {"pathogenic", "likely_pathogenic"}, said & {"benign", "likely_benign"}
    uncertain = "uncertain_significance" in said
    if any(part.startswith("conflicting") for part in said) or (pathogenic and (benign or uncertain)):
        return ClinVarClass.CONFLICTING
    if pathogenic:
        return ClinVarClass.PATHOGENIC if "pathogenic" in said else ClinVarClass.LIKELY_PATHOGENIC
    if uncertain:
        return ClinVarClass.CONFLICTING if benign else ClinVarClass.UNCERTAIN
    if benign:
        return ClinVarClass.BENIGN if "benign" in said else ClinVarClass.LIKELY_BENIGN
    return ClinVarClass.OTHER


@cache
def _stars(review: str) -> int:
    return next((stars for start, stars in _STARS.items() if review.startswith(start)), 0) if review else -1


def _disease_ids(listed: str) -> str:
    ids = (
        f"{'OMIM' if source == 'OMIM' else 'ORPHA'}:{number}"
        for source, number in _DISEASE_ID.findall(listed)
    )
    return " ".join(dict.fromkeys(ids))
