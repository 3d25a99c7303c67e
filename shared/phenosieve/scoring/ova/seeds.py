"""The genes of the diseases that resemble the patient."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from phenosieve.columns import Columns
from phenosieve.phenotype.diseases import Diseases

SEED_COUNT = 300
_GIVEN_SHARE = 0.5  # of the weight, for the genes that the user names


@dataclass(frozen=True)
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
