"""Turns a reasoner's answer into an `Ontology`."""

from collections.abc import Sequence

import numpy as np

from phenosieve.columns import Ragged, Texts
from phenosieve.phenotype.ontology import Ontology


def ontology_from_closure(ids: Sequence[str], labels: Sequence[str], closure: Sequence[set[int]]) -> Ontology:
    """Equivalent classes are ancestors of each other. In `parents`, a DAG, the first stands for all."""
    head = [min(above for above in closure[term] if term in closure[above]) for term in range(len(ids))]

    def parents(term: int) -> list[int]:
        if head[term] != term:
            return [head[term]]
        direct, covered = [], {term}
        for above in sorted({head[above] for above in closure[term]}, key=lambda a: (-len(closure[a]), a)):
            if above not in covered:
                direct.append(above)
                covered |= closure[above]
        return sorted(direct)

    ancestors = Ragged.of(map(sorted, closure))
    return Ontology(
        id=np.array(ids, dtype=np.bytes_),
        label=Texts.of(labels),
        parents=Ragged.of(map(parents, range(len(ids)))),
        ancestors=ancestors,
        descendants=ancestors.inverted(len(ids)),
    )
