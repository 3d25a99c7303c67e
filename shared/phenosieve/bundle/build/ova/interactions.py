"""Reads protein interactions from mentha, STRING and tables of symbol pairs, and pools them."""

from collections.abc import Iterable, Iterator
from functools import cache

import numpy as np
from numpy.typing import NDArray

from phenosieve.bundle.build.sources import Source
from phenosieve.bundle.build.step import Context
from phenosieve.columns import Ragged, offsets_of
from phenosieve.errors import InputError
from phenosieve.genes import Genes, genes_of
from phenosieve.phenotype.network import NETWORK_TABLE, Network

UNSCORED = 0.3  # the confidence of an interaction whose source gives none
# Weak interactions are most of all and blur every neighbourhood; they stay only where little else is known.
_CONFIDENT = 0.4
_FEWEST_NEIGHBOURS = 10
_STRING_SCALE = 1000
_MENTHA_COLUMNS = {
    "first": "Gene A",
    "first_taxon": "Taxon A",
    "second": "Gene B",
    "second_taxon": "Taxon B",
    "score": "Score",
}

Interaction = tuple[str, str, float]


def read_pairs(source: Source) -> Iterator[Interaction]:
    for row in source.rows({"first": "Gene1", "second": "Gene2", "score": "Score"}, optional=("score",)):
        yield row["first"], row["second"], float(row["score"] or UNSCORED)


def read_string(links: Source, proteins: Source) -> Iterator[Interaction]:
    """`protein.links` or `protein.physical.links`, with `protein.info` for the proteins' symbols."""
    names = proteins.rows({"protein": "string_protein_id", "symbol": "preferred_name"})
    symbol = {row["protein"]: row["symbol"] for row in names}
    for row in links.rows({"first": "protein1", "second": "protein2", "score": "combined_score"}, (), " "):
        yield symbol.get(row["first"], ""), symbol.get(row["second"], ""), int(row["score"]) / _STRING_SCALE


def read_mentha(source: Source) -> Iterator[Interaction]:
    for row in source.rows(_MENTHA_COLUMNS, delimiter=";"):
        if row["first_taxon"] == row["second_taxon"] == "9606":
            yield row["first"], row["second"], float(row["score"])


def import_network(context: Context) -> None:
    genes = genes_of(context.bundle)
    readers = [
        *((source, read_mentha(source)) for source in context.all("mentha")),
        *((source, read_string(source, context.one("string_proteins"))) for source in context.all("string")),
        *((source, read_pairs(source)) for source in context.all("interactions")),
    ]
    if not readers:
        raise InputError("The manifest has STRING's proteins but no source of kind `string`, their links.")
    context.writer.put(NETWORK_TABLE, pooled([_edges(*reader, genes) for reader in readers], len(genes)))


def _edges(
    source: Source, interactions: Iterable[Interaction], genes: Genes
) -> tuple[NDArray[np.int64], NDArray[np.float64]]:
    """Each pair of genes once, as `lower * genes + higher`, with its best score."""
    row = cache(lambda symbol: -1 if (gene := genes.find(symbol)) is None else gene)
    try:
        table = np.array([(row(a), row(b), score) for a, b, score in interactions]).reshape(-1, 3)
    except ValueError as error:
        raise InputError(f"{source.name} has a score that is not a number: {error}") from error
    lower, higher, score = table[:, :2].min(axis=1), table[:, :2].max(axis=1), table[:, 2]
    if not ((score >= 0) & (score <= 1)).all():
        raise InputError(f"{source.name} has scores outside 0 to 1.")
    kept = np.flatnonzero((lower >= 0) & (lower != higher) & (score > 0))
    if not len(kept):
        raise InputError(f"{source.name} has no interaction between two known human genes.")
    kept = kept[np.argsort(-score[kept], kind="stable")]
    pairs, best = np.unique((lower * len(genes) + higher)[kept].astype(np.int64), return_index=True)
    return pairs, score[kept[best]]


def pooled(sources: list[tuple[NDArray[np.int64], NDArray[np.float64]]], gene_count: int) -> Network:
    """Sources count as independent witnesses: an interaction is false only if all of them are wrong."""
    pairs, pair = np.unique(np.concatenate([pairs for pairs, _ in sources]), return_inverse=True)
    doubt = np.ones(len(pairs))
    np.multiply.at(doubt, pair, 1 - np.concatenate([scores for _, scores in sources]))
    lower, higher = np.divmod(pairs, gene_count)
    gene, neighbour = np.concatenate((higher, lower)), np.concatenate((lower, higher))
    confidence = np.tile(1 - doubt, 2).astype(np.float32)
    among_best = _places(gene, neighbour, confidence) < _FEWEST_NEIGHBOURS
    kept = np.flatnonzero((confidence >= _CONFIDENT) | among_best | np.roll(among_best, len(pairs)))
    kept = kept[np.argsort(gene[kept], kind="stable")]
    neighbours = Ragged.from_pairs(gene[kept], neighbour[kept], gene_count)
    return Network(neighbours, confidence[kept], neighbours.reduce(np.add, confidence[kept]))


def _places(
    gene: NDArray[np.int64], neighbour: NDArray[np.int64], confidence: NDArray[np.float32]
) -> NDArray[np.int64]:
    """Each edge's place among its gene's: the confident first, then those to the least promiscuous."""
    degree = np.bincount(gene)
    order = np.lexsort((degree[neighbour], -confidence, gene))
    places = np.empty(len(gene), dtype=np.int64)
    places[order] = np.arange(len(gene)) - offsets_of(degree)[gene[order]]
    return places
