"""What changed between two rankings of one case, and why."""

from collections import defaultdict
from collections.abc import Container, Iterator
from dataclasses import dataclass
from itertools import islice
from typing import Literal

from phenosieve.case.patient import Term
from phenosieve.results.files import GENES_FILE, RESULT_FILE, VARIANTS_FILE
from phenosieve.results.model import Result
from phenosieve.schema import Record
from phenosieve.store import Store

TOP_CANDIDATES = 3  # a change among these is worth a notification
_COMPARED = 10


class GeneChange(Record):
    gene: str
    old_rank: int | None
    new_rank: int | None
    reasons: list[str]


class Changes(Record):
    format_version: Literal[1] = 1
    top_changed: bool
    old_bundle: str
    new_bundle: str
    terms_added: list[Term]
    terms_removed: list[Term]
    genes: list[GeneChange]  # those in either top ten that moved or have new evidence


@dataclass(frozen=True)
class _Ranking:
    result: Result
    genes: dict[str, dict[str, str]]  # rows of genes.tsv, best first
    variants: dict[str, dict[str, dict[str, str]]]  # rows of variants.tsv, by gene and allele

    def top(self, count: int) -> list[str]:
        return list(self.genes)[:count]

    def rank(self, gene: str) -> int | None:
        return int(self.genes[gene]["rank"]) if gene in self.genes else None


def compare_results(old_results: Store, new_results: Store) -> Changes:
    old_genes, new_genes = (
        islice(_rows(results, GENES_FILE), _COMPARED) for results in (old_results, new_results)
    )
    compared = dict.fromkeys(row["gene"] for row in (*new_genes, *old_genes))
    old, new = _read(old_results, compared), _read(new_results, compared)
    before, after = old.result.patient.terms, new.result.patient.terms
    genes = []
    for gene in compared:
        reasons = [*_link_changes(gene, old, new), *_variant_changes(gene, old, new)]
        if reasons or old.rank(gene) != new.rank(gene):
            reasons = reasons or list(_case_changes(old.result, new.result))
            genes.append(
                GeneChange(gene=gene, old_rank=old.rank(gene), new_rank=new.rank(gene), reasons=reasons)
            )
    return Changes(
        top_changed=_headline(old) != _headline(new),
        old_bundle=old.result.bundle.version,
        new_bundle=new.result.bundle.version,
        terms_added=[term for term in after if term.id not in {known.id for known in before}],
        terms_removed=[term for term in before if term.id not in {known.id for known in after}],
        genes=genes,
    )


def _headline(ranking: _Ranking) -> tuple[object, ...]:
    return ranking.top(1), set(ranking.top(TOP_CANDIDATES)), ranking.result.strong_candidate


def _rows(results: Store, name: str, genes: Container[str] | None = None) -> Iterator[dict[str, str]]:
    header, *lines = results.read(name).decode().removesuffix("\n").split("\n")
    columns = header.split("\t")
    for line in lines:
        if genes is None or line.split("\t", 2)[1] in genes:
            yield dict(zip(columns, line.split("\t"), strict=True))


def _read(results: Store, compared: Container[str]) -> _Ranking:
    variants: dict[str, dict[str, dict[str, str]]] = defaultdict(dict)
    for row in _rows(results, VARIANTS_FILE, compared):
        variants[row["gene"]]["{chrom}:{pos} {ref}>{alt}".format_map(row)] = row
    genes = {row["gene"]: row for row in _rows(results, GENES_FILE, compared)}
    return _Ranking(Result.model_validate_json(results.read(RESULT_FILE)), genes, variants)


def _link_changes(gene: str, old: _Ranking, new: _Ranking) -> Iterator[str]:
    if gene in old.genes and gene in new.genes:
        before, after = (set(ranking.genes[gene]["linked_diseases"].split()) for ranking in (old, new))
        yield from (f"new gene-disease link: {disease}" for disease in sorted(after - before))
        yield from (f"gene-disease link withdrawn: {disease}" for disease in sorted(before - after))


def _variant_changes(gene: str, old: _Ranking, new: _Ranking) -> Iterator[str]:
    before, after = old.variants[gene], new.variants[gene]
    for allele, row in after.items():
        if allele not in before:
            yield f"{allele} is a new candidate" + (f" (ClinVar: {row['clinvar']})" if row["clinvar"] else "")
            continue
        for column, label in (
            ("clinvar", "ClinVar class"),
            ("frequency", "frequency"),
            ("consequence", "consequence"),
        ):
            if before[allele][column] != row[column]:
                yield f"{label} of {allele}: {before[allele][column] or 'none'}, now {row[column] or 'none'}"
    yield from (f"{allele} is no longer a candidate" for allele in before if allele not in after)


def _case_changes(old: Result, new: Result) -> Iterator[str]:
    if old.patient != new.patient:
        yield "the phenotypes changed"
    if (old.options, old.family) != (new.options, new.family):
        yield "the options or the family changed"
    if old.bundle.version != new.bundle.version:
        yield "the bundle's annotations changed, for this gene or those around it"
    if old.model_version != new.model_version:
        yield "the model changed"
