"""`genes.tsv` and `variants.tsv`."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray

from phenosieve.bundle.reader import Bundle
from phenosieve.columns import Columns, Strings, array_table, distinct, slabs, strings
from phenosieve.genes import genes_of
from phenosieve.phenotype.diseases import diseases_of
from phenosieve.results.patterns import filled
from phenosieve.results.ranking import SCORE_DIGITS, RankedGenes, RankedVariants
from phenosieve.results.words import clinvar_name, flag_names, reported_end
from phenosieve.variants.candidates import Candidates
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


def tsv(columns: Mapping[str, Sequence[str]]) -> bytes:
    return _lines([[name] for name in columns]) + _lines(list(columns.values()))


def _lines(columns: Sequence[Sequence[str]]) -> bytes:
    return "\n".join((*_rows(columns), "")).encode()


def _rows(columns: Sequence[Sequence[str]]) -> Iterator[str]:
    return map("\t".join, zip(*columns, strict=True))


def genes_tsv(bundle: Bundle, genes: RankedGenes) -> bytes:
    diseases = diseases_of(bundle)

    def ids(rows: NDArray[np.int32]) -> Iterable[str]:
        return map(bytes.decode, diseases.id[rows].tolist())

    linked = diseases.genes.inverted(len(genes_of(bundle))).take(genes.gene)
    linked_ids = _by_code(linked.values, ids)
    return tsv(
        {
            "rank": _numbers(np.arange(1, len(genes) + 1)),
            "gene": genes.symbol.tolist(),
            "score": filled(f"%.{SCORE_DIGITS}g ", [genes.score.tolist()]).split(),
            "inheritance": genes.inheritance.tolist(),
            "disease": _by_code(genes.disease, ids),
            "disease_name": _by_code(genes.disease, lambda rows: map(as_text, diseases.name.take(rows))),
            "linked_diseases": [" ".join(linked_ids[a:b]) for a, b in pairwise(linked.offsets.tolist())],
        }
    )


@array_table
class CandidateCells(Columns):
    """The cells of `variants.tsv` that need no ranking; adjacent ones are already joined by tabs."""

    allele: Strings
    evidence: Strings


def candidate_cells(bundle: Bundle, candidates: Candidates) -> CandidateCells:
    sites, effects, evidence = candidates.sites, candidates.effects, candidates.evidence
    allele = (
        _as_texts(sites.chrom.tolist()),
        _numbers(sites.pos),
        _as_texts(sites.ref.tolist()),
        _as_texts(sites.alt.tolist()),
        _each_once(effects.terms, _joined_terms),
    )
    known = (
        _numbers(reported_end(candidates)),
        _by_code(effects.transcript, transcripts_of(bundle).name.take),
        _each_once(effects.open_terms, _joined_terms),
        _each_once(np.nan_to_num(evidence.frequency, nan=-1), "{:.3g}".format),
        _each_once(evidence.clinvar, clinvar_name),
        _each_once(candidates.flags, lambda flags: "&".join(flag_names(flags))),
    )
    return CandidateCells(strings(_rows(allele)), strings(_rows(known)))


def variants_tsv(
    bundle: Bundle, genes: RankedGenes, variants: RankedVariants | None, ready: CandidateCells | None = None
) -> bytes:
    """`ready` has the cells of the candidates as gathered, if they are at hand."""

    def lines(part: RankedVariants) -> bytes:
        cells = ready[part.row] if ready else candidate_cells(bundle, part.candidates)
        return _lines(
            (
                _numbers(part.rank),
                genes.symbol[part.rank - 1].tolist(),
                cells.allele.tolist(),
                part.zygosities(),
                _each_once(part.contributing, lambda contributes: str(contributes).lower()),
                cells.evidence.tolist(),
            )
        )

    parts = () if variants is None else (variants[slab] for slab in slabs(len(variants)))
    return b"".join((tsv(dict.fromkeys(_VARIANT_COLUMNS, ())), *map(lines, parts)))


def _numbers(values: NDArray[np.integer]) -> list[str]:
    return filled("%d ", [values.tolist()]).split()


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
