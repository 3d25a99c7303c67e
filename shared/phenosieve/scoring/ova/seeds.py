"""The genes of the diseases that resemble the patient."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from phenosieve.columns import Columns, array_table
from phenosieve.inheritance.genotypes import Genotypes, Mode
from phenosieve.phenotype.diseases import DiseaseMode, Diseases

SEED_COUNT = 300
_GIVEN_SHARE = 0.5  # of the weight, for the genes that the user names
_MODES_OPPOSITE_TO = {
    DiseaseMode.RECESSIVE: [Mode.AD],
    DiseaseMode.DOMINANT: [Mode.AR_HOM, Mode.AR_COMP_HET, Mode.AR_SINGLE],
}


@array_table
class Seeds(Columns):
    """Heaviest first."""

    gene: NDArray[np.int32]
    weight: NDArray[np.float32]  # sums to 1, unless there are no seeds

    def spread(self, gene_count: int) -> NDArray[np.float32]:
        """Every gene's weight."""
        weights = np.zeros(gene_count, dtype=np.float32)
        weights[self.gene] = self.weight
        return weights


def best_disease_similarity(
    diseases: Diseases, similarity: NDArray[np.floating], gene_count: int
) -> NDArray[np.float32]:
    """For each gene, the highest `similarity` among its diseases; NaN when it has none."""
    best = np.full(gene_count, np.nan, dtype=np.float32)
    np.fmax.at(best, diseases.genes.values, similarity[diseases.genes.owners()].astype(np.float32))
    return best


def best_diseases(
    diseases: Diseases, similarity: NDArray[np.float32], genes: NDArray[np.int32]
) -> NDArray[np.int32]:
    """For each of `genes`, its most similar disease; -1 when it has none."""
    disease, gene = diseases.genes.owners(), diseases.genes.values
    order = np.argsort(np.nan_to_num(similarity[disease], nan=-1), kind="stable")
    best = np.full(max(gene.max(initial=0), genes.max(initial=0)) + 1, -1, dtype=np.int32)
    best[gene[order]] = disease[order]
    return best[genes]


def best_fitting_diseases(
    diseases: Diseases, similarity: NDArray[np.float32], genotypes: Genotypes
) -> NDArray[np.int32]:
    """As `best_diseases`, but one of the opposite autosomal mode gives way to one of the genotype's own."""
    best = best_diseases(diseases, similarity, genotypes.gene)
    autosomal = diseases.modes & np.uint16(DiseaseMode.DOMINANT | DiseaseMode.RECESSIVE)
    for opposite, modes in _MODES_OPPOSITE_TO.items():
        rows = np.flatnonzero(np.isin(genotypes.mode, modes) & (best >= 0) & (autosomal[best] == opposite))
        fits = (autosomal != opposite) & (autosomal != 0)
        other = best_diseases(diseases, np.where(fits, similarity, -np.inf), genotypes.gene[rows])
        best[rows] = np.where(fits[other], other, best[rows])
    return best


def choose_seeds(gene_similarity: NDArray[np.float32], given: Sequence[int] = ()) -> Seeds:
    """A gene's weight grows with the square of its lead over the best gene that is left out."""
    known = np.isfinite(gene_similarity)
    weights = np.zeros(len(gene_similarity))
    if known.any():
        ranked = np.sort(gene_similarity[known])[::-1]
        lead = np.maximum(gene_similarity[known] - ranked[: SEED_COUNT + 1][-1], 0)
        weights[known] = lead**2 / (np.sum(lead**2) or 1)
    if given:
        named = sorted(set(given))
        weights *= 1 - _GIVEN_SHARE
        weights[named] += _GIVEN_SHARE / len(named)
    genes = np.flatnonzero(weights)
    genes = genes[np.argsort(-weights[genes], kind="stable")]
    return Seeds(genes.astype(np.int32), (weights[genes] / (weights.sum() or 1)).astype(np.float32))
