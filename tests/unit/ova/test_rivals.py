import numpy as np
import pytest
from sklearn.metrics import roc_auc_score

from phenosieve.phenotype.diseases import diseases_of
from phenosieve.training.ova import rivals, trials


def test_auc_is_the_area_under_each_trials_curve():
    scores = np.random.default_rng(0).integers(0, 6, (5, 31)).astype(np.float32)
    contest = rivals.Contest(scores[:, :1], scores[:, 1:], scores[:, :1])
    assert contest.auc() == pytest.approx([roc_auc_score(np.arange(31) == 0, row) for row in scores])
    assert contest.auc_among_peers().tolist() == [0.5] * 5


def test_a_gene_is_tried_once_and_is_never_its_own_rival(world):
    diseases, rng = diseases_of(world), np.random.default_rng(0)
    links = trials.one_link_a_gene(diseases, trials.mendelian_links(diseases), 99, rng)
    (batch,) = rivals.make_trials(diseases, links, trials.annotated_genes(world), rng)
    assert sorted(trial.gene for trial in batch) == sorted(diseases.genes.values)
    assert not any(trial.gene in trial.rivals for trial in batch)
    assert not len(trials.knowledge_for(world, batch).diseases.genes.values)
