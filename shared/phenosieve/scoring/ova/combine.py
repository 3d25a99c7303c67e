"""OVA's two averages over the domains."""

import numpy as np
from numpy.typing import NDArray

from phenosieve.phenotype.profiles import Domain
from phenosieve.scoring.ova.features import column

# A mutant that looks like the patient says more than a protein's place in the cell.
WEIGHTS = {
    Domain.PROCESS: 3.0,
    Domain.FUNCTION: 1.0,
    Domain.COMPONENT: 1.0,
    Domain.HUMAN_PHENOTYPE: 3.0,
    Domain.MODEL_PHENOTYPE: 3.0,
    Domain.ANATOMY: 2.0,
    Domain.PATHWAY: 1.5,
    Domain.DISEASE: 1.0,
}
_HALF_TRUSTED = 2.0  # the support, in average terms, at which a low score has half its weight
_SCEPTICISM = 3.0  # the weight of "an ordinary gene", so that one lucky domain does not decide


def _by_domain(features: NDArray[np.float32], kind: str) -> NDArray[np.float32]:
    return np.stack([column(features, f"{domain.label} {kind}") for domain in Domain], axis=1)


def average(features: NDArray[np.float32]) -> NDArray[np.float32]:
    """The mean similarity over all domains. No annotation counts as no similarity."""
    return np.asarray(np.nan_to_num(_by_domain(features, "similarity")).mean(axis=1), dtype=np.float32)


def weighted_average(features: NDArray[np.float32]) -> NDArray[np.float32]:
    """The weighted mean of the similarities, each in standard deviations above an ordinary gene's.

    A domain without annotations has no weight, and a low score has only as much as its annotations support.
    """
    excess, support = _by_domain(features, "excess"), np.nan_to_num(_by_domain(features, "support"))
    trust = np.where(excess > 0, 1, support / (support + _HALF_TRUSTED)) * ~np.isnan(excess)
    weights = trust * np.array([WEIGHTS[domain] for domain in Domain])
    mean = (weights * np.nan_to_num(excess)).sum(axis=1) / (weights.sum(axis=1) + _SCEPTICISM)
    return np.asarray(mean, dtype=np.float32)


# The averages as log odds against a random gene, so that a variant's evidence can be added to it.
# The slopes and midpoints are rounded from logistic fits to the forest's training rows.


def average_log_odds(features: NDArray[np.float32]) -> NDArray[np.float32]:
    return 12 * (average(features) - np.float32(0.35))


def weighted_log_odds(features: NDArray[np.float32]) -> NDArray[np.float32]:
    return 2.7 * (weighted_average(features) - np.float32(0.55))
