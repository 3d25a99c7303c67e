"""`genes.tsv` and `variants.tsv`."""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray

from phenosieve.bundle.reader import Bundle
from phenosieve.columns import distinct, slabs, strings
from phenosieve.genes import genes_of
from phenosieve.phenotype.diseases import diseases_of
from phenosieve.results.patterns import filled
from phenosieve.results.ranking import SCORE_DIGITS, RankedGenes, RankedVariants
from phenosieve.results.words import clinvar_name, flag_names, reported_end
from phenosieve.variants.terms import term_names
from phenosieve.variants.transcripts import transcripts_of

_VARIANT_COLUMNS = (
    *("rank", "gene", "chrom", "pos", "ref", "alt", "consequence", "zygosity", "contributing"),
    *("end", "transcript", "open_consequences", "frequency", "clinvar", "flags"),
)
_BREAKS = re.compile(r"[\x00-\x1f\x7f\x85\u2028\u2029]")


def as_text(cell: str) -> str:
    """Users' text, safe in a TSV: one cell, that a spreadsheet does not take for a formula or a quotation."""
    cell = _BREAKS.sub(" ", cell)
    return f"'{cell}" if cell.lstrip().startswith(("=", "+", "-", "@", '"')) else cell


def tsv(columns: Mapping[str, Sequence[str | int]]) -> bytes:
    return _lines([[name] for name in columns]) + _lines(list(columns.values()))


def _lines(columns: Sequence[Sequence[str | int]]) -> bytes:
    return filled("\t".join(["%s"] * len(columns)) + "\n", columns).encode()


def genes_tsv(bundle: Bundle, genes: RankedGenes) -> bytes:
    diseases = diseases_of(bundle)

    def ids(rows: NDArray[np.int32]) -> Iterable[str]:
        return map(bytes.decode, diseases.id[rows].tolist())

    linked = diseases.genes.inverted(len(genes_of(bundle))).take(genes.gene)
    linked_ids = _by_code(linked.values, ids)
    return tsv(
        {
            "rank": range(1, len(genes) + 1),
            "gene": genes.symbol.tolist(),
            "score": filled(f"%.{SCORE_DIGITS}g ", [genes.score.tolist()]).split(),
            "inheritance": genes.inheritance.tolist(),
            "disease": _by_code(genes.disease, ids),
            "disease_name": _by_code(genes.disease, lambda rows: map(as_text, diseases.name.take(rows))),
            "linked_diseases": [" ".join(linked_ids[a:b]) for a, b in pairwise(linked.offsets.tolist())],
        }
    )


def variants_tsv(bundle: Bundle, genes: RankedGenes, variants: RankedVariants | None) -> bytes:
    parts = () if variants is None else (variants[slab] for slab in slabs(len(variants)))
    titles = tsv(dict.fromkeys(_VARIANT_COLUMNS, ()))
    return b"".join((titles, *(_lines([*_variant_columns(bundle, genes, part).values()]) for part in parts)))


def _variant_columns(
    bundle: Bundle, genes: RankedGenes, variants: RankedVariants
) -> dict[str, Sequence[str | int]]:
    found = variants.candidates
    sites, effects, evidence = found.sites, found.effects, found.evidence
    cells: list[Sequence[str | int]] = [
        variants.rank.tolist(),
        genes.symbol[variants.rank - 1].tolist(),
        _as_texts(sites.chrom.tolist()),
        sites.pos.tolist(),
        _as_texts(sites.ref.tolist()),
        _as_texts(sites.alt.tolist()),
        _each_once(effects.terms, _joined_terms),
        variants.zygosities(),
        _each_once(variants.contributing, lambda contributes: str(contributes).lower()),
        reported_end(found).tolist(),
        _by_code(effects.transcript, transcripts_of(bundle).name.take),
        _each_once(effects.open_terms, _joined_terms),
        _each_once(np.nan_to_num(evidence.frequency, nan=-1), "{:.3g}".format),
        _each_once(evidence.clinvar, clinvar_name),
        _each_once(found.flags, lambda flags: "&".join(flag_names(flags))),
    ]
    return dict(zip(_VARIANT_COLUMNS, cells, strict=True))


def _by_code(codes: NDArray[Any], spell_all: Callable[[NDArray[Any]], Iterable[str]]) -> list[str]:
    """Each distinct one is spelled once; a negative one gives an empty cell."""
    used = distinct(codes[codes >= 0])
    cells: list[str] = strings(["", *spell_all(used)]).take(used.searchsorted(codes, "right")).tolist()
    return cells


def _each_once(codes: NDArray[Any], spell: Callable[[Any], str]) -> list[str]:
    return _by_code(codes, lambda used: map(spell, used.tolist()))


def _as_texts(cells: list[str]) -> list[str]:
    changed = {cell: safe for cell in set(cells) if (safe := as_text(cell)) != cell}
    return list(map(changed.get, cells, cells)) if changed else cells


def _joined_terms(terms: int) -> str:
    return "&".join(term_names(terms))
