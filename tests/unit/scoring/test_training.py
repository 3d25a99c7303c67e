from dataclasses import replace

import numpy as np
import pytest
from scipy.special import logsumexp

from phenosieve.npy import flatten
from phenosieve.phenotype.information import BundleICTables
from phenosieve.phenotype.ontology import ontology_of
from phenosieve.scoring.default.facts import facts_of
from phenosieve.scoring.default.features import FEATURES, link_posterior
from phenosieve.scoring.default.judge import ALLELE, FITTING, forest_log_odds
from phenosieve.scoring.default.phenotype import findings_of, score_links
from phenosieve.scoring.default.profiles import profiles_of
from phenosieve.scoring.forest import Forest
from phenosieve.training.default import fit_forest
from phenosieve.training.default.contests import case_weights, contests_of
from phenosieve.training.default.fit_phenotype import SOURCES, Batch, Pass, fit_phenotype
from phenosieve.training.default.rows import Rows
from phenosieve.training.default.simulate import Simulator
from phenosieve.training.export import TOLERANCE, export_forest
from phenosieve.training.metrics import accuracy, rank_of
from phenosieve.training.planting import Planter
from tests.support.planted import MILLER_ALLELES, MILLER_TERMS, solved


@pytest.fixture(scope="module")
def cases(starter37):
    simulated = Simulator(starter37, [3, 5], np.random.default_rng(0)).from_diseases(30)
    return [replace(case, group="uncited") for case in simulated]


@pytest.fixture(scope="module")
def contests(starter37, cases):
    return contests_of(starter37, cases, np.random.default_rng(0))


def loss(weights, batch):
    scores = Pass(weights, batch).scores.astype(float)
    return np.mean(
        batch.weight
        * (logsumexp(scores, b=batch.stands_for, axis=1) - logsumexp(scores, b=batch.is_causal, axis=1))
    )


def test_the_gradient_is_that_of_the_loss(contests):
    weights, batch = fit_phenotype(contests), Batch.of(contests[:8])
    gradient = Pass(weights, batch).gradient(np.zeros((len(SOURCES), len(weights.prior)), dtype=np.float32))
    for name, values in flatten(weights).items():
        place = np.unravel_index(np.abs(gradient[name]).argmax(), values.shape)
        losses = []
        for step in (0.002, -0.004, 0.002):
            values[place] += step
            losses.append(loss(weights, batch))
        assert (losses[0] - losses[1]) / 0.004 == pytest.approx(gradient[name][place], rel=0.1, abs=2e-3), (
            name
        )


def test_training_and_ranking_score_a_gene_alike(starter37, cases, contests):
    weights, facts = fit_phenotype(contests), facts_of(starter37)
    findings = findings_of(ontology_of(starter37), BundleICTables(starter37), cases[0].patient)
    posterior = link_posterior(weights, facts, score_links(weights, facts, profiles_of(starter37), findings))
    contest, in_training = contests[0], Pass(weights, Batch.of(contests[:1])).scores[0]
    has_one_disease = np.bincount(facts.links.gene)[contest.gene] == 1
    gaps = (
        in_training[has_one_disease]
        - posterior[np.searchsorted(facts.links.gene, contest.gene[has_one_disease])]
    )
    assert len(gaps) > 3
    assert np.ptp(gaps) < 0.01


def test_the_exported_forest_equals_scikit_learns_and_rises_with_the_allele(tmp_path, monkeypatch):
    monkeypatch.setattr(fit_forest, "_TREES", 20)
    rng = np.random.default_rng(0)
    features = rng.normal(size=(3000, len(FEATURES))).astype(np.float32)
    is_causal = features[:, ALLELE] + rng.normal(size=3000) > 1.5
    features[::3, FITTING] = np.nan
    rows = Rows(features, is_causal, np.ones(3000), np.zeros(3000, dtype=bool), np.zeros(3000, dtype=int))
    assert (
        export_forest(fit_forest.fit_forest(rows, np.ones(1)), features, tmp_path / "forest.onnx") < TOLERANCE
    )
    ladder = np.tile(features[0], (50, 1))
    ladder[:, ALLELE] = np.linspace(-20, 20, 50)
    assert (
        np.diff(forest_log_odds(Forest(tmp_path / "forest.onnx"), fit_forest.uncalibrated(rows), ladder)) > 0
    ).all()


def test_planting_replaces_the_exomes_own_call_and_sets_the_zygosity(starter37, miller):
    case = solved(starter37, "DHODH", MILLER_TERMS, [replace(MILLER_ALLELES[0], zygosity="hom")])
    planted = Planter.of([case], starter37).plant(case, miller)
    own = planted[
        np.isin(planted.sites.pos, [allele.pos for allele in MILLER_ALLELES])
        & (planted.effects.gene == case.gene)
    ]
    assert len(planted) == len(miller)
    assert own.calls.copies[:, 0].tolist() == [2, 1]


def test_a_paper_counts_once_and_a_gene_by_the_root_of_its_papers(cases):
    one_gene = [replace(cases[0], paper=paper) for paper in "aabcd"]
    assert case_weights(one_gene) == [0.25, 0.25, 0.5, 0.5, 0.5]


def test_a_tie_takes_the_worst_rank_and_an_absent_gene_none():
    genes, scores = np.array([1, 1, 2, 3, 3]), np.array([0.9, 0.8, 0.5, 0.5, 0.1])
    assert [rank_of(gene, genes, scores) for gene in (1, 2, 3, 4)] == [1, 3, 3, np.inf]
    assert rank_of(3, genes, scores, np.array([0, 0, 0, 1, 0])) == 2


def test_intervals_widen_when_the_cases_come_from_few_genes():
    ranks = [1] * 50 + [np.inf] * 50
    many, few = accuracy(ranks, range(100)), accuracy(ranks, [case // 25 for case in range(100)])
    assert many.first.value == few.reciprocal_rank.value == 0.5
    assert few.first.low < many.first.low - 0.1
    assert (many.first.low, many.first.high) == pytest.approx((0.4, 0.6), abs=0.02)
