"""Reads genes' annotations: GAF (GO, and RGD's Pathway Ontology files) and Reactome's GMT."""

from collections.abc import Callable, Iterator, Sequence
from functools import cache
from typing import NamedTuple

from phenosieve.bundle.build.ova.hierarchy import Edges, Hierarchy
from phenosieve.bundle.build.sources import Source
from phenosieve.errors import InputError
from phenosieve.genes import Genes
from phenosieve.phenotype.profiles import Origin
from phenosieve.phenotype.topology import IS_A, PART_OF

TAXA = {"9606": Origin.DIRECT, "10090": Origin.MOUSE, "7955": Origin.FISH}
_GAF_COLUMNS = 15
_REACTOME_ROOT = "R-HSA-0"

# The human genes that an id and a symbol of some species stand for.
GeneFinder = Callable[[Origin, str, str], Sequence[int]]


class Annotation(NamedTuple):
    gene: int
    term: str
    origin: Origin


def read_gaf(source: Source, find: GeneFinder) -> Iterator[Annotation]:
    """Negated rows, and those that say "no data", are left out."""
    find = cache(find)
    for cells in source.cells():
        if cells[0].startswith(("!", "#")):
            continue
        if len(cells) < _GAF_COLUMNS:
            raise InputError(f"{source.name} is not a GAF file: a row has only {len(cells)} columns.")
        _, gene_id, symbol, qualifier, term, _, evidence = cells[:7]
        origin = TAXA.get(cells[12].partition("|")[0].rpartition(":")[2])
        if origin and evidence != "ND" and not qualifier.upper().startswith("NOT"):
            for gene in find(origin, gene_id, symbol):
                yield Annotation(gene, term, origin)


def read_reactome(sets: Source, relations: Source, genes: Genes) -> tuple[Hierarchy, list[Annotation]]:
    """Reactome's top pathways are given one root, so that each has some information."""
    rows = [cells for cells in sets.cells() if len(cells) > 2]
    parents: Edges = {cells[1]: {} for cells in rows}
    for parent, child in (cells[:2] for cells in relations.cells() if len(cells) > 1):
        if parent in parents and child in parents:
            parents[child][parent] = PART_OF
    parents = {pathway: edges or {_REACTOME_ROOT: IS_A} for pathway, edges in parents.items()}
    labels = {cells[1]: cells[0] for cells in rows} | {_REACTOME_ROOT: "pathway"}
    members = ((genes.find(symbol), cells[1]) for cells in rows for symbol in cells[2:])
    annotations = [Annotation(gene, pathway, Origin.DIRECT) for gene, pathway in members if gene is not None]
    return Hierarchy(labels, parents | {_REACTOME_ROOT: {}}), annotations
