"""`genes.tsv` and `variants.tsv`."""

import re
from collections.abc import Callable, Iterable, Mapping
from itertools import pairwise
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray

from phenosieve.bundle.reader import Bundle
from phenosieve.columns import Texts, distinct, slabs, strings
from phenosieve.genes import genes_of
from phenosieve.phenotype.diseases import diseases_of
from phenosieve.results.ranking import SCORE_DIGITS, RankedGenes, RankedVariants
from phenosieve.results.words import clinvar_name, flag_names, reported_end
from phenosieve.variants.terms import term_names
from phenosieve.variants.transcripts import transcripts_of

T = TypeVar("T")
_VARIANT_COLUMNS = (
    *("rank", "gene", "chrom", "pos", "ref", "alt", "consequence", "zygosity", "contributing"),
    *("end", "transcript", "open_consequences", "frequency", "clinvar", "flags"),
)
_BREAKS = re.compile(r"[\x00-\x1f\x7f\x85\u2028\u2029]")


def as_text(cell: str) -> str:
    """Users' text, safe in a TSV: one cell, that a spreadsheet does not take for a formula or a quotation."""
    cell = _BREAKS.sub(" ", cell)
    return f"'{cell}" if cell.lstrip().startswith(("=", "+", "-", "@", '"')) else cell


def tsv(columns: Mapping[str, Iterable[str]]) -> bytes:
    return _lines([name] for name in columns) + _lines(columns.values())


def _lines(columns: Iterable[Iterable[str]]) -> bytes:
    return "\n".join((*map("\t".join, zip(*columns, strict=True)), "")).encode()


def genes_tsv(bundle: Bundle, genes: RankedGenes) -> bytes:
    diseases = diseases_of(bundle)
    ids = diseases.id.astype(str)
    linked = diseases.genes.inverted(len(genes_of(bundle))).take(genes.gene)
    linked_ids = ids[linked.values].tolist()
    return tsv(
        {
            "rank": map(str, range(1, len(genes) + 1)),
            "gene": genes.symbol,
            "score": (f"{score:.{SCORE_DIGITS}g}" for score in genes.score.tolist()),
            "inheritance": genes.inheritance,
            "disease": np.where(genes.disease >= 0, ids[genes.disease], "").tolist(),
            "disease_name": _each_once(_texts_at(diseases.name, genes.disease), as_text),
            "linked_diseases": (" ".join(linked_ids[a:b]) for a, b in pairwise(linked.offsets.tolist())),
        }
    )


def variants_tsv(bundle: Bundle, genes: RankedGenes, variants: RankedVariants | None) -> bytes:
    parts = () if variants is None else (variants[slab] for slab in slabs(len(variants)))
    titles = tsv(dict.fromkeys(_VARIANT_COLUMNS, ()))
    return b"".join((titles, *(_lines(_variant_columns(bundle, genes, part).values()) for part in parts)))


def _variant_columns(
    bundle: Bundle, genes: RankedGenes, variants: RankedVariants
) -> dict[str, Iterable[str]]:
    found, transcripts = variants.candidates, transcripts_of(bundle)
    sites, effects, evidence = found.sites, found.effects, found.evidence
    cells: list[Iterable[str]] = [
        _numbers(variants.rank),
        genes.symbol[variants.rank - 1],
        _each_once(sites.chrom.tolist(), as_text),
        _numbers(sites.pos),
        _each_once(sites.ref.tolist(), as_text),
        _each_once(sites.alt.tolist(), as_text),
        _each_once(effects.terms.tolist(), _joined_terms),
        variants.zygosities(),
        np.where(variants.contributing, "true", "false").tolist(),
        _numbers(reported_end(found)),
        _texts_at(transcripts.name, effects.transcript),
        _each_once(effects.open_terms.tolist(), _joined_terms),
        _each_once(
            np.nan_to_num(evidence.frequency, nan=-1).tolist(), lambda af: f"{af:.3g}" if af >= 0 else ""
        ),
        _each_once(evidence.clinvar.tolist(), clinvar_name),
        _each_once(found.flags.tolist(), lambda flags: "&".join(flag_names(flags))),
    ]
    return dict(zip(_VARIANT_COLUMNS, cells, strict=True))


def _texts_at(texts: Texts, rows: NDArray[np.int32]) -> list[str]:
    """Empty where the row is -1."""
    used = distinct(rows[rows >= 0])
    found: list[str] = strings(["", *texts.take(used)])[used.searchsorted(rows, "right")].tolist()
    return found


def _numbers(values: NDArray[np.integer]) -> Iterable[str]:
    return map(str, values.tolist())


def _each_once(values: list[T], spell: Callable[[T], str]) -> Iterable[str]:
    return map({value: spell(value) for value in set(values)}.__getitem__, values)


def _joined_terms(terms: int) -> str:
    return "&".join(term_names(terms))
