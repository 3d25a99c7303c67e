"""How often the causal gene comes first, with confidence intervals."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

_RESAMPLES = 1000


@dataclass(frozen=True)
class Estimate:
    value: float
    low: float  # 95% interval
    high: float


@dataclass(frozen=True)
class Accuracy:
    cases: int
    genes: int
    first: Estimate
    top_3: Estimate
    top_10: Estimate
    reciprocal_rank: Estimate


def rank_of(
    causal: int,
    genes: NDArray[np.integer],
    scores: NDArray[np.floating],
    tie_break: NDArray[np.floating] | None = None,
) -> float:
    """A gene counts by its best row and a tie takes the worst place; infinite when the gene is absent."""
    own = np.flatnonzero(genes == causal)
    if not len(own):
        return np.inf
    second = np.zeros(len(scores)) if tie_break is None else tie_break
    best = own[np.lexsort((second[own], scores[own]))[-1]]
    ahead = (scores > scores[best]) | ((scores == scores[best]) & (second >= second[best]))
    return len(set(genes[ahead].tolist()))


def accuracy(ranks: Sequence[float], genes: Sequence[int]) -> Accuracy:
    """The intervals resample genes, not cases: the cases of one gene succeed or fail together."""
    rank, gene = np.array(ranks, dtype=float), np.unique(genes, return_inverse=True)[1]
    count = int(gene.max()) + 1
    draws = np.random.default_rng(0).multinomial(count, np.full(count, 1 / count), _RESAMPLES)

    def estimate(values: NDArray[np.floating] | NDArray[np.bool_]) -> Estimate:
        low, high = np.percentile(
            draws @ np.bincount(gene, values) / (draws @ np.bincount(gene)), [2.5, 97.5]
        )
        return Estimate(float(values.mean()), float(low), float(high))

    first, top_3, top_10 = (estimate(rank <= worst) for worst in (1, 3, 10))
    return Accuracy(len(rank), count, first, top_3, top_10, estimate(1 / rank))
