"""The array kernel of all semantic similarity: one ontology-wide row for each query term."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from phenosieve.columns import Ragged
from phenosieve.phenotype.information import Lineage
from phenosieve.phenotype.ontology import Ontology


def shared_information(ontology: Ontology, query: Sequence[Lineage]) -> NDArray[np.float32]:
    """[query terms, all terms]: the IC of the most informative common ancestor."""
    return most_informative(ontology.descendants, len(ontology), query)


def most_informative(below: Ragged, size: int, query: Sequence[Lineage]) -> NDArray[np.float32]:
    """[query terms, size]: the IC of the best ancestor that lists each item (term or profile) in `below`."""
    shared = np.zeros((len(query), size), dtype=np.float32)
    for row, lineage in zip(shared, query, strict=True):
        # Painted from the least informative ancestor up, so that the best is left on top.
        for rank in np.argsort(lineage.ic):
            if lineage.ic[rank] > 0:
                row[below[lineage.ancestors[rank]].astype(np.intp)] = lineage.ic[rank]  # faster than 32 bits
    return shared


def best_matches(pairwise: NDArray[np.float32], profiles: Ragged) -> NDArray[np.float32]:
    """[query terms, profiles]: each query term's similarity to its best match in each profile."""
    best = np.empty((len(pairwise), len(profiles)), dtype=np.float32)
    terms = profiles.values.astype(np.intp)  # once, not in each `take`
    for into, row in zip(best, pairwise, strict=True):
        into[:] = profiles.reduce(np.maximum, row.take(terms))
    return best


def best_match_average(pairwise: NDArray[np.float32], profiles: Ragged) -> NDArray[np.float32]:
    """For each profile, the mean of both directions' mean best match; NaN for an empty profile."""
    sizes = profiles.lengths()
    from_query = best_matches(pairwise, profiles).mean(axis=0)
    from_profile = profiles.reduce(np.add, pairwise.max(axis=0).take(profiles.values)) / np.maximum(sizes, 1)
    return np.where(sizes > 0, (from_query + from_profile) / 2, np.nan).astype(np.float32)


class Match(NamedTuple):
    term: int  # of the profile
    ancestor: int
    ic: float


class Matcher:
    """Names the best matches of some query terms, in one profile after another."""

    def __init__(self, ontology: Ontology, query: Sequence[Lineage]) -> None:
        self._ontology = ontology
        self._best_first = [self._informative(lineage) for lineage in query]
        self._is_above_query = np.zeros(len(ontology), dtype=bool)
        for lineage in query:
            self._is_above_query[lineage.ancestors] = True

    def __call__(self, profile: NDArray[np.int32]) -> list[Match | None]:
        """For each query term, the profile's nearest term and the ancestor that they share."""
        vaguest_last = profile[np.argsort(self._ontology.depths(profile), kind="stable")[::-1]]
        above = self._ontology.ancestors.take(vaguest_last)
        shared = np.flatnonzero(self._is_above_query[above.values])
        owners = vaguest_last[above.offsets.searchsorted(shared, "right") - 1]
        holders = dict(zip(above.values[shared].tolist(), owners.tolist(), strict=True))
        return [
            next((Match(holders[term], term, ic) for term, ic in ancestors if term in holders), None)
            for ancestors in self._best_first
        ]

    def _informative(self, lineage: Lineage) -> list[tuple[int, float]]:
        order = np.lexsort((self._ontology.depths(lineage.ancestors), lineage.ic))[::-1]
        order = order[lineage.ic[order] > 0]
        return list(zip(lineage.ancestors[order].tolist(), lineage.ic[order].tolist(), strict=True))
