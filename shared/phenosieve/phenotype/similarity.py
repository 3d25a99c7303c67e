"""The array kernel of all semantic similarity: one ontology-wide row for each query term."""

from collections.abc import Sequence
from dataclasses import dataclass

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
                row[below[lineage.ancestors[rank]]] = lineage.ic[rank]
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


@dataclass(frozen=True)
class Match:
    term: int  # of the profile
    ancestor: int
    ic: float


def best_match(ontology: Ontology, lineage: Lineage, profile: NDArray[np.int32]) -> Match | None:
    """The profile's term nearest to a query term, and the ancestor that they share."""
    above = ontology.ancestors.take(profile)
    depth = ontology.ancestors.offsets[lineage.ancestors + 1] - ontology.ancestors.offsets[lineage.ancestors]
    is_above = np.zeros(len(ontology), dtype=bool)
    is_above[above.values] = True
    shared = np.flatnonzero(is_above[lineage.ancestors] & (lineage.ic > 0))
    if not len(shared):
        return None
    best = shared[np.lexsort((depth[shared], lineage.ic[shared]))[-1]]
    holders = above.owners()[above.values == lineage.ancestors[best]]
    nearest = holders[np.argmin(above.lengths()[holders])]
    return Match(int(profile[nearest]), int(lineage.ancestors[best]), float(lineage.ic[best]))
