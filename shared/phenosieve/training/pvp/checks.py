"""Checks of PhenomeNET from outside: uPheno's matches, and what the reasoner merged."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from phenosieve.bundle.reader import Bundle
from phenosieve.phenotype.information import ic_of, lineages
from phenosieve.phenotype.ontology import Ontology, ontology_of
from phenosieve.phenotype.phenomenet import PHENOMENET, PHENOMENET_BY_GENE
from phenosieve.phenotype.similarity import shared_information


def mouse_term_ranks(bundle: Bundle, pairs: Sequence[tuple[int, int]]) -> NDArray[np.int64]:
    """For each HP and MP term, the place of the MP term among all of MP, nearest to the HP term first.

    All terms below a common ancestor tie under Resnik's measure, so the one with the fewest
    ancestors comes first; a tie that remains takes the worst rank.
    """
    ontology, ic = ontology_of(bundle, PHENOMENET), ic_of(bundle, PHENOMENET_BY_GENE)
    mouse = np.flatnonzero(np.strings.startswith(ontology.id, b"MP:"))
    depth = ontology.ancestors.lengths()

    def rank(human: int, match: int) -> int:
        (shared,) = shared_information(ontology, lineages(ontology, ic, [human]))
        tied = (shared[mouse] == shared[match]) & (depth[mouse] <= depth[match])
        return int(np.count_nonzero((shared[mouse] > shared[match]) | tied))

    return np.array([rank(*pair) for pair in pairs], dtype=np.int64)


def equivalence_classes(ontology: Ontology) -> list[list[int]]:
    """The sets of terms that are each other's ancestors, largest first."""
    below, above, depth = ontology.ancestors.owners(), ontology.ancestors.values, ontology.ancestors.lengths()
    equal = (depth[below] == depth[above]) & (below != above)
    classes: dict[int, set[int]] = {}
    for term, other in zip(below[equal].tolist(), above[equal].tolist(), strict=True):
        classes.setdefault(term, {term}).add(other)
    firsts = (sorted(members) for term, members in classes.items() if term == min(members))
    return sorted(firsts, key=lambda members: (-len(members), members))
