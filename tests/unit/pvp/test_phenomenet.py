import numpy as np
import pytest

from phenosieve.bundle.build.phenomenet import classify
from phenosieve.errors import InputError
from phenosieve.genes import genes_of
from phenosieve.phenotype.information import BundleICTables, ic_of
from phenosieve.phenotype.ontology import ontology_of
from phenosieve.phenotype.phenomenet import (
    MODEL_ORGANISMS,
    PHENOMENET,
    PHENOMENET_BY_GENE,
    SPECIES,
    entities_of,
    gene_phenotypes_of,
    gene_similarities,
    patient_lineages,
)
from phenosieve.phenotype.similarity import best_match_average, shared_information
from phenosieve.scoring.pvp.evidence import term_matches
from phenosieve.training.pvp.checks import equivalence_classes, mouse_term_ranks
from phenosieve.training.pvp.peer import compare_with_hpo3
from tests.support import pvp_world
from tests.support.pvp_world import BIG_HEART, BIG_KIDNEY, CATARACT, JAUNDICE, VALVE


def labels_above(bundle, term):
    ontology = ontology_of(bundle, PHENOMENET)
    return {ontology.label[row] for row in ontology.ancestors[ontology.find(term)]}


def labels_of(bundle, species, symbol):
    terms = gene_phenotypes_of(bundle).of(species)[genes_of(bundle).find(symbol)]
    return [ontology_of(bundle, PHENOMENET).label[term] for term in terms]


def similarities(bundle, *terms):
    return gene_similarities(bundle, BundleICTables(bundle), ontology_of(bundle).rows(terms))


def test_terms_of_one_definition_or_one_mapping_are_equivalent_and_no_others(world):
    ontology = ontology_of(world, PHENOMENET)
    classes = [[ontology.id_of(term) for term in members] for members in equivalence_classes(ontology)]
    assert classes == [["HP:0000118", "MP:0000001"], [BIG_HEART, "MP:0000002"], [CATARACT, "MP:0000004"]]


def test_a_phenotype_of_a_part_is_one_of_the_whole(world):
    assert {"abnormal heart morphology", "heart phenotype"} <= labels_above(world, VALVE)
    assert {"abnormal heart morphology", "heart phenotype"} <= labels_above(world, BIG_HEART)
    assert "heart phenotype" not in labels_above(world, BIG_KIDNEY) | labels_above(world, JAUNDICE)


def test_terms_that_share_a_definition_still_fall_under_its_other_holder(world):
    assert "Enlarged kidney" in labels_above(world, "MP:0000005") & labels_above(world, "MP:0000006")


def test_parents_are_direct_and_free_of_cycles(world):
    ontology = ontology_of(world, PHENOMENET)
    assert [ontology.id_of(row) for row in ontology.parents[ontology.find("MP:0000002")]] == [BIG_HEART]
    assert [ontology.id_of(row) for row in ontology.parents[ontology.find(BIG_HEART)]] == ["MP:0002127"]


def test_a_gene_has_the_abnormal_phenotypes_of_its_orthologs_single_mutants(world):
    assert labels_of(world, "mouse", "MOUSY") == ["enlarged heart"]
    assert labels_of(world, "fish", "FISHY") == ["heart: increased size"]
    assert labels_of(world, "mouse", "BARE") == []


def test_a_fish_phenotype_names_its_entity_in_uberon(world):
    (term,) = gene_phenotypes_of(world).fish[genes_of(world).find("FISHY")]
    entities = entities_of(world)
    assert entities.id[entities.of_term[term]].tolist() == [pvp_world.HEART.encode()]


def test_information_content_counts_the_genes_of_all_three_species(world):
    ic = ic_of(world, PHENOMENET_BY_GENE)[ontology_of(world, PHENOMENET).rows([BIG_HEART, "HP:0000118"])]
    assert ic == pytest.approx([np.log(6 / 3), 0])


def test_a_gene_without_data_is_missing_and_the_best_is_one(world):
    scores, find = similarities(world, BIG_HEART), genes_of(world).find
    best = scores.best(MODEL_ORGANISMS)
    assert best[[find("MOUSY"), find("FISHY")]].tolist() == [1, 1]
    assert np.isnan(best[find("HEARTY")]) and np.isnan(scores.best()[find("BARE")])
    assert scores.best(["human"])[[find("HEARTY"), find("EYEY")]].tolist() == [1, 0]


def test_a_patient_like_no_gene_scores_zero_not_nan(world):
    assert similarities(world, "HP:0000118").best()[genes_of(world).find("HEARTY")] == 0


@pytest.mark.parametrize("species", SPECIES)
def test_the_index_gives_the_pairwise_best_match_average(world, species):
    terms = (VALVE, BIG_KIDNEY, CATARACT)
    query = patient_lineages(world, BundleICTables(world), ontology_of(world).rows(terms))
    pairwise = shared_information(ontology_of(world, PHENOMENET), query)
    expected = best_match_average(pairwise, gene_phenotypes_of(world).of(species))
    np.testing.assert_allclose(getattr(similarities(world, *terms), species), expected, atol=1e-6)


def test_human_values_agree_with_hpo3(starter38):
    assert compare_with_hpo3(starter38, patients=1).largest_difference < 1e-3


def test_evidence_names_the_match_and_the_common_ancestor(world):
    ((match,),) = term_matches(
        world, ontology_of(world).rows([VALVE, CATARACT]), [genes_of(world).find("FISHY")]
    )
    assert (match.species, match.patient_term.id) == ("fish", VALVE)
    assert match.matched_term.label == "heart: increased size"
    assert match.common_ancestor.label == "abnormal heart morphology"
    assert match.similarity == pytest.approx(np.log(2) / np.log(6), abs=1e-4)


def test_an_equivalent_mouse_term_matches_through_the_patients_own(world):
    ((match,),) = term_matches(world, ontology_of(world).rows([BIG_HEART]), [genes_of(world).find("MOUSY")])
    assert (match.matched_term.id, match.common_ancestor.id, match.similarity) == ("MP:0000002", BIG_HEART, 1)


def test_an_unrelated_mouse_term_ranks_below_the_equivalent_one(world):
    find = ontology_of(world, PHENOMENET).find
    same, other = mouse_term_ranks(world, [(find(CATARACT), find(mp)) for mp in ("MP:0000004", "MP:0000002")])
    assert same == 1 < other


def test_a_second_build_reasons_only_if_a_source_changed(world, tmp_path, monkeypatch):
    monkeypatch.setattr(classify, "superclasses", lambda *_: pytest.fail("reasoned again"))
    assert pvp_world.build(tmp_path).info.version == world.info.version
    with pytest.raises(pytest.fail.Exception):
        pvp_world.build(tmp_path, without=["anatomy_mappings.tsv"])


def test_a_report_of_another_layout_is_refused(tmp_path):
    with pytest.raises(InputError, match=r"mouse_phenotypes\.rpt"):
        pvp_world.build(tmp_path, {"mouse_phenotypes.rpt": "MGI:5\tMP:0000002\n"})
