import numpy as np

from phenosieve.genes import genes_of
from phenosieve.phenotype.diseases import diseases_of
from phenosieve.phenotype.ontology import ontology_of
from phenosieve.scoring.ova.features import Knowledge
from phenosieve.training.ova.trials import Hide, Trial, run_trials, trial_features
from tests.support.ova_world import ARRHYTHMIA, CARDIOMYOPATHY, build, files


def test_a_hidden_gene_looks_as_in_a_bundle_built_without_its_links(world, tmp_path):
    unaware = build(tmp_path, files(unlinked=["HEART1"]))
    gene, everyone = genes_of(world).find("HEART1"), np.arange(len(genes_of(world)))
    (disease,) = diseases_of(world).genes.inverted(len(everyone))[gene]
    phenotypes = ontology_of(world).rows([CARDIOMYOPATHY, ARRHYTHMIA])
    trials = [Trial(gene, disease, phenotypes, everyone, hide) for hide in Hide]
    whole_gene, one_link, nothing = (run_trials(world, [trial])[0] for trial in trials)
    expected = trial_features(unaware, Knowledge.of(unaware), trials[0])
    np.testing.assert_array_equal(whole_gene, expected)
    np.testing.assert_array_equal(one_link, expected)
    assert not np.array_equal(nothing, expected, equal_nan=True)
