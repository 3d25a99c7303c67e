"""Finds each allele's best partner without listing every pair of its gene."""

import numpy as np
from numpy.typing import NDArray

from phenosieve.columns import spans
from phenosieve.inheritance.pairs import Index, PairRules
from phenosieve.inheritance.states import Mask
from phenosieve.variants.alleles import Kind

_MIXER = np.uint64(0x9E3779B97F4A7C15)


def best_partners(rules: PairRules, rows: Index) -> tuple[Index, Index]:
    """`rows` are heterozygous, by gene and then strongest first. Gives those with a partner, and it.

    In round k each row still alone tries its gene's k-th strongest; nearly all are done after two.
    """
    gene = rules.candidates.effects.gene
    offered = rows[_two_of_each_sort([gene[rows], *rules.traits(rows)])]
    offered_gene = gene[offered]
    tried = np.searchsorted(offered_gene, gene[rows], side="left")
    last = np.searchsorted(offered_gene, gene[rows], side="right") - 1
    partner = np.full(len(rows), -1)
    alone = np.arange(len(rows))
    while len(alone):
        offer = offered[tried[alone]]
        accepted = rules.allow(rows[alone], offer)
        partner[alone[accepted]] = offer[accepted]
        alone = alone[~accepted & (tried[alone] < last[alone])]
        tried[alone] += 1
    return rows[partner >= 0], partner[partner >= 0]


def _two_of_each_sort(traits: list[NDArray[np.integer]]) -> Mask:
    """The first two of the rows that are alike in all traits: two, as a row cannot partner itself."""
    digest = np.zeros(len(traits[0]), dtype=np.uint64)
    for trait in traits:
        digest = (digest + trait.astype(np.uint64)) * _MIXER
        digest ^= digest >> np.uint64(32)
    order = np.argsort(digest, kind="stable")
    keep = np.ones(len(digest), dtype=bool)
    keep[order[2:]] = digest[order[2:]] != digest[order[:-2]]
    return keep


def opposite_deletions(rules: PairRules, heterozygous: Index, homozygous: Index) -> tuple[Index, Index]:
    """Deletions, each with an allele that looks homozygous only because it lies across from it."""
    alleles, gene = rules.candidates.alleles, rules.candidates.effects.gene
    spanning = heterozygous[alleles.end[heterozygous] > alleles.pos[heterozygous]]
    shorter = _lengths(alleles.alt[spanning]) < _lengths(alleles.ref[spanning])
    kind = alleles.kind[spanning]
    deletions = spanning[(kind == Kind.DELETION) | ((kind == Kind.SMALL) & shorter)]

    def place(rows: Index, position: NDArray[np.int32]) -> NDArray[np.int64]:
        return (gene[rows].astype(np.int64) << 32) + position[rows]

    homozygous = homozygous[np.argsort(place(homozygous, alleles.pos))]
    starts = place(homozygous, alleles.pos)
    first = np.searchsorted(starts, place(deletions, alleles.pos), side="right")  # POS itself is not deleted
    counts = np.searchsorted(starts, place(deletions, alleles.end), side="right") - first
    deletion, across = np.repeat(deletions, counts), homozygous[spans(first, counts)]
    keep = rules.segregate(deletion, across)
    return deletion[keep], across[keep]


def _lengths(texts: NDArray[np.object_]) -> Index:
    return np.fromiter(map(len, texts), dtype=np.intp, count=len(texts))
