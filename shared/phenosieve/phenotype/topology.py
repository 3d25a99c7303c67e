"""OVA's semantic similarity, which takes information content from an ontology's shape alone.

The equations are those of Antanaviciute et al. 2015, section 2.2.
"""

import math
from collections import Counter
from collections.abc import Mapping, Sequence
from graphlib import TopologicalSorter

import numpy as np
from numpy.typing import NDArray

from phenosieve.phenotype.information import InformationContent, Lineage
from phenosieve.phenotype.ontology import Ontology
from phenosieve.phenotype.similarity import shared_information

IS_A = 0.2
PART_OF = 0.4


def topology_table(ontology_name: str) -> str:
    return f"{ontology_name}.topology"


def topological_ic(parents: Sequence[Mapping[int, float]]) -> InformationContent:
    """Equation 3, given each term's parents with the weight of the edge, `IS_A` or `PART_OF`.

    A term is as probable as its most informative parent, times the weight, over that parent's children.
    """
    children = Counter(parent for edges in parents for parent in edges)
    ic = [0.0] * len(parents)
    for term in TopologicalSorter(dict(enumerate(parents))).static_order():
        routes = [
            (ic[parent], math.log(children[parent] / weight)) for parent, weight in parents[term].items()
        ]
        ic[term] = sum(max(routes, default=()))
    return InformationContent(np.array(ic, dtype=np.float32))


def term_similarity(
    ontology: Ontology, ic: NDArray[np.float32], query: Sequence[Lineage]
) -> NDArray[np.float32]:
    """Equation 1 as [query terms, all terms]: the shared IC over the larger of the two terms' own."""
    similarity = shared_information(ontology, query)
    for row, lineage in zip(similarity, query, strict=True):
        if (own := lineage.own_ic) > 0:  # a root shares nothing, and its row is zero already
            row /= np.maximum(ic, own)
    return similarity


def discounted_similarity(
    ontology: Ontology, ic: NDArray[np.float32], query: Sequence[Lineage]
) -> NDArray[np.float32]:
    """`term_similarity`, but a term less informative than the average matches itself only in proportion.

    Averaging its best matches keeps "protein binding" from making two genes alike.
    """
    similarity = term_similarity(ontology, ic, query)
    typical = float(ic.mean()) or 1.0
    for row, lineage in zip(similarity, query, strict=True):
        row[lineage.term] = min(lineage.own_ic / typical, 1.0)
    return similarity
