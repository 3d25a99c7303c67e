import numpy as np
import pytest
from scipy.stats import fisher_exact, hypergeom

from phenosieve.bundle.build.ova.enrichment import enriched_terms, upper_tail_is_below
from phenosieve.bundle.build.ova.interactions import pooled
from phenosieve.columns import Ragged
from phenosieve.phenotype.network import RESTART, RandomWalk


def dense(network):
    matrix = np.zeros((len(network.strength),) * 2)
    matrix[network.neighbours.owners(), network.neighbours.values] = network.confidence
    return matrix


def random_network(size, rng):
    lower, higher = np.nonzero(np.triu(rng.random((size - 1, size - 1)) < 0.05, 1))  # the last gene is alone
    return pooled([(lower * size + higher, rng.uniform(0.4, 1, len(lower)))], size)


@pytest.mark.parametrize("seed_count", [2, 60])
def test_the_walk_is_within_a_hundredth_of_the_exact_one(seed_count):
    network, start = random_network(200, np.random.default_rng(1)), np.zeros(200, dtype=np.float32)
    start[:seed_count] = 1 / seed_count
    moves = dense(network) / np.maximum(network.strength, 1e-9)
    exact = RESTART * (np.linalg.solve(np.eye(200) - (1 - RESTART) * moves, start) - start)
    lost = exact - RandomWalk(network, start).time_at(np.arange(200))
    assert lost.min() > -1e-7
    assert lost.sum() == pytest.approx((1 - RESTART) ** 4, rel=1e-3)


def test_sources_add_up_and_weak_edges_stay_only_for_lonely_genes():
    size = 14
    lower, higher = np.triu_indices(13, 1)
    clique = (lower[1:] * size + higher[1:], np.full(len(lower) - 1, 0.5))  # all pairs but 0-1
    weak = (np.array([1, 2, 13]), np.full(3, 0.2))  # 0-1, 0-2 and 0-13
    matrix = dense(pooled([clique, weak], size))
    assert matrix[0, [1, 2, 13]] == pytest.approx([0, 1 - 0.5 * 0.8, 0.2])
    assert (matrix == matrix.T).all()


def test_tails_agree_with_scipy():
    rng, total = np.random.default_rng(2), 500
    drawn, carriers = rng.integers(1, total + 1, (2, 4000))
    seen = rng.integers(np.maximum(drawn + carriers - total, 0), np.minimum(drawn, carriers) + 1)
    tail = hypergeom.sf(seen - 1, total, carriers, drawn)
    for limit in (
        np.full(4000, 0.01),
        np.clip(tail * 1.001, 1e-30, 0.01),
        np.clip(tail * 0.999, 1e-30, 0.01),
    ):
        assert (upper_tail_is_below(limit, seen, drawn, carriers, total) == (tail < limit)).all()


def test_enrichment_is_fishers_test_with_bonferronis_correction():
    rng = np.random.default_rng(3)
    network = random_network(200, rng)
    has = rng.random((200, 8)) < 0.08
    for term in range(8):
        has[network.neighbours[term][: 3 + term], term] = True
    background = has.any(axis=1) & (network.strength > 0)

    def expected(gene):
        near = np.isin(np.arange(200), network.neighbours[gene])
        inside, outside = has[background & near], has[background & ~near]
        tested = np.flatnonzero(inside.any(axis=0))
        tables = ([[side[:, t].sum(), (~side[:, t]).sum()] for side in (inside, outside)] for t in tested)
        chances = [fisher_exact(counts, "greater").pvalue * len(tested) for counts in tables]
        return tested[np.less(chances, 0.01)].tolist()

    found = enriched_terms(network.neighbours, Ragged.of(map(np.flatnonzero, has)), 8, np.arange(30))
    assert len(found.values) > 2
    assert [sorted(found[gene]) for gene in range(30)] == [expected(gene) for gene in range(30)]
