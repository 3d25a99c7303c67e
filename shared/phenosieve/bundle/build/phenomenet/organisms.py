"""Mutant phenotypes of mouse (MGI) and zebrafish (ZFIN) genes, and their human orthologs."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cache

from phenosieve.bundle.build.phenomenet.expressions import TOWARDS, Expression, Some, both, relation_named
from phenosieve.bundle.build.phenomenet.phene import Phene
from phenosieve.bundle.build.sources import Source
from phenosieve.bundle.build.step import Context
from phenosieve.errors import InputError
from phenosieve.genes import Genes, genes_of

Orthologs = dict[str, list[int]]  # by a mouse or fish gene's id, and by its symbol: its human genes

# None of the providers' files has a header; these are the columns read, from 0.
_MGI_TERM, _MGI_MARKERS = 3, 5
_HOMOLOGY_ENTREZ, _HOMOLOGY_SYMBOL, _HOMOLOGY_MOUSE = 1, 2, 3
_ZFIN_GENE, _ZFIN_QUALITY, _ZFIN_TAG = 2, 9, 11
_ZFIN_FIRST_ENTITY, _ZFIN_SECOND_ENTITY = slice(3, 9), slice(12, 18)
_ZFIN_ORTHOLOGS = {"fish": 0, "symbol": 1, "hgnc": 7}


def mouse_phenotypes(source: Source) -> dict[str, set[str]]:
    """From `MGI_PhenoGenoMP.rpt`. A genotype of several genes says nothing sure of any one."""
    terms: dict[str, set[str]] = defaultdict(set)
    for row in _rows(source, _MGI_MARKERS + 1):
        if row[_MGI_MARKERS].count("MGI:") == 1:
            terms[row[_MGI_MARKERS].strip()].add(row[_MGI_TERM])
    return terms


def fish_phenotypes(source: Source, labels: dict[str, str]) -> dict[str, set[Phene]]:
    """From `phenoGeneCleanData_fish.txt`. Adds the names of the terms that it uses to `labels`."""

    @cache
    def entity(part: str, part_name: str, relation: str, _: str, whole: str, whole_name: str) -> Expression:
        labels.update({part: part_name, whole: whole_name})
        return both(part, Some(relation_named(relation), whole)) if part else whole

    phenes: dict[str, set[Phene]] = defaultdict(set)
    for row in _rows(source, _ZFIN_SECOND_ENTITY.stop):
        if row[_ZFIN_TAG] == "abnormal":
            quality: Expression = row[_ZFIN_QUALITY]
            labels[row[_ZFIN_QUALITY]] = row[_ZFIN_QUALITY + 1]
            if second := entity(*row[_ZFIN_SECOND_ENTITY]):
                quality = both(quality, Some(TOWARDS, second))
            phenes[row[_ZFIN_GENE]].add(Phene(entity(*row[_ZFIN_FIRST_ENTITY]), quality))
    return phenes


def mouse_orthologs(context: Context) -> Orthologs:
    """HGNC's own, and those of MGI's `HMD_HumanPhenotype.rpt`."""
    genes = genes_of(context.bundle)
    pairs = {(mouse, gene) for gene, ids in enumerate(genes.mgi.tolist()) for mouse in ids.split()}
    for source in context.all("mouse_orthologs"):
        for row in _rows(source, _HOMOLOGY_MOUSE + 1):
            gene = _gene_numbered(genes.by_entrez, row[_HOMOLOGY_ENTREZ])
            if gene is not None:
                pairs |= {(row[_HOMOLOGY_MOUSE].strip(), gene), (row[_HOMOLOGY_SYMBOL], gene)}
    return _grouped(pairs)


def fish_orthologs(context: Context) -> Orthologs:
    genes = genes_of(context.bundle)
    return _grouped({pair for source in context.all("fish_orthologs") for pair in _fish_pairs(source, genes)})


def _fish_pairs(source: Source, genes: Genes) -> Iterator[tuple[str, int]]:
    """From ZFIN's `human_orthos.txt` or, where the manifest names its columns, a table with a header."""
    if source.spec.columns:
        rows = source.rows({name: name for name in (*_ZFIN_ORTHOLOGS, "best")}, optional=("symbol", "best"))
    else:
        cells = _rows(source, max(_ZFIN_ORTHOLOGS.values()) + 1)
        rows = ({name: row[place] for name, place in _ZFIN_ORTHOLOGS.items()} for row in cells)
    for row in rows:
        gene = _gene_numbered(genes.by_hgnc, row["hgnc"])
        if gene is not None and row.get("best", "").lower() != "no":
            yield from ((name, gene) for name in (row["fish"].removeprefix("ZFIN:"), row["symbol"]) if name)


def _gene_numbered(index: dict[int, int], gene_id: str) -> int | None:
    number = gene_id.rpartition(":")[2].strip()
    return index.get(int(number)) if number.isdigit() else None


def _grouped(pairs: set[tuple[str, int]]) -> Orthologs:
    orthologs: Orthologs = {}
    for other, gene in sorted(pairs):
        orthologs.setdefault(other, []).append(gene)
    return orthologs


def _rows(source: Source, width: int) -> Iterator[Sequence[str]]:
    """Shorter rows are titles or notes."""
    found = False
    for row in source.cells():
        if len(row) >= width:
            found = True
            yield row
    if not found:
        raise InputError(f"{source.name} is not a `{source.spec.kind}` file: no row has {width} columns.")
