import math

import numpy as np
import pytest

from phenosieve.bundle.build.ova.hierarchy import obo_hierarchy
from phenosieve.phenotype.information import lineages
from phenosieve.phenotype.ontology import Ontology
from phenosieve.phenotype.topology import (
    IS_A,
    PART_OF,
    discounted_similarity,
    term_similarity,
    topological_ic,
)

# 0 is the root, with the children 1 and 2; 3 is part of 1; 4 is under both 2 and 3.
PARENTS = [{}, {0: IS_A}, {0: IS_A}, {1: PART_OF}, {2: IS_A, 3: IS_A}]
ONTOLOGY = Ontology.of(list("abcde"), list("abcde"), [list(edges) for edges in PARENTS])
IC = topological_ic(PARENTS).ic


def test_probability_follows_the_most_informative_parent():
    assert np.exp(-IC) == pytest.approx([1, 0.1, 0.1, 0.1 * 0.4, 0.1 * 0.4 * 0.2])


def test_similarity_is_shared_information_over_the_larger():
    similarity = term_similarity(ONTOLOGY, IC, lineages(ONTOLOGY, IC, range(5)))
    assert similarity[3] == pytest.approx(
        [0, math.log(10) / math.log(25), 0, 1, math.log(25) / math.log(125)]
    )
    assert similarity == pytest.approx(similarity.T)
    assert not similarity[0].any()


def test_only_shallow_exact_matches_are_discounted():
    query = lineages(ONTOLOGY, IC, [1, 4])
    expected = term_similarity(ONTOLOGY, IC, query)
    expected[0, 1] = IC[1] / IC.mean()
    assert expected[0, 1] < expected[1, 4] == 1
    assert discounted_similarity(ONTOLOGY, IC, query) == pytest.approx(expected)


def test_a_cut_ontology_keeps_the_information_of_the_whole():
    stanzas = {
        "r": {},
        "a": {"is_a": ["r"]},
        "b": {"is_a": ["r"]},
        "c": {"is_a": ["r"], "is_obsolete": "true"},
    }
    ontology, information = obo_hierarchy(stanzas, lambda _: True).cut_to(["a"])
    assert ontology.id.tolist() == [b"a", b"r"]
    assert information.ic == pytest.approx([math.log(2 / IS_A), 0])


def test_a_loop_loses_its_part_of_edge():
    stanzas = {"a": {"relationship": ["part_of b"]}, "b": {"is_a": ["a"], "relationship": ["regulates a"]}}
    assert obo_hierarchy(stanzas, lambda _: True).parents == {"a": {}, "b": {"a": IS_A}}
