import numpy as np
import pytest
from click.testing import CliRunner
from sklearn.metrics import roc_auc_score

from phenosieve.phenotype.diseases import diseases_of
from phenosieve.training.ova import rivals, trials
from phenosieve.training.ova.reproduce import reproduce


def test_auc_is_the_area_under_each_trials_curve():
    scores = np.random.default_rng(0).integers(0, 6, (5, 31)).astype(np.float32)
    contest = rivals.Contest(scores[:, :1], scores[:, 1:], scores[:, :1], scores[:, :0], scores[:, 1:] > 5)
    assert contest.auc() == pytest.approx([roc_auc_score(np.arange(31) == 0, row) for row in scores])
    assert contest.auc_among_peers().tolist() == [0.5] * 5


def test_auc_can_be_pooled_or_kept_to_some_rivals():
    gene, others = np.array([[2.0], [12.0]]), np.array([[1.0, 3.0], [11.0, 11.0]])
    contest = rivals.Contest(gene, others, gene, gene[:, :0], np.array([[False, True], [True, False]]))
    assert contest.auc().tolist() == [0.5, 1]
    assert contest.pooled_auc() == 5 / 8
    assert contest.auc_among(contest.has_disease).tolist() == [0, 1]


def test_the_reproduction_names_what_it_lacks(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "page.md").write_text("<!-- ova --><!-- /ova -->")
    result = CliRunner().invoke(reproduce, ["page.md", "--data", "."])
    assert result.exit_code == 2
    assert "Not found: infra/manifests/shared-data.toml, exomes/HG002" in result.output


def test_a_gene_is_tried_once_and_is_never_its_own_rival(world):
    diseases, rng = diseases_of(world), np.random.default_rng(0)
    links = trials.one_link_a_gene(diseases, trials.mendelian_links(diseases), 99, rng)
    (batch,) = rivals.make_trials(diseases, links, trials.annotated_genes(world), rng)
    assert sorted(trial.gene for trial in batch) == sorted(diseases.genes.values)
    assert not any(trial.gene in trial.rivals for trial in batch)
    assert not len(trials.knowledge_for(world, batch).diseases.genes.values)
