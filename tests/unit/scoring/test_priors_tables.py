import numpy as np
import pytest

from phenosieve.genes import genes_of
from phenosieve.phenotype.diseases import DiseaseMode
from phenosieve.phenotype.ontology import ontology_of
from phenosieve.scoring.default.dosage import dosage_of
from phenosieve.scoring.default.profiles import Mechanism, links_of, profiles_of
from tests.unit.bundle.conftest import Sources

GENE2PHENOTYPE = (
    "g2p id,gene symbol,hgnc id,disease name,disease mim,allelic requirement,confidence,"
    "molecular mechanism,phenotypes\n"
    'G2P1,HEXA,4878,"HEXA-related disease, infantile",272800,biallelic_autosomal,definitive,'
    "loss of function,HP:0000347; HP:0000007\n"
    "G2P2,DHODH,2867,Refuted disease,263750,monoallelic_autosomal,refuted,gain of function,HP:0001250\n"
)
DOSAGE = (
    "#ClinGen Gene Curation Results\n"
    "#Gene Symbol\tGene ID\tHaploinsufficiency Score\tTriplosensitivity Score\n"
    "DHODH\t1723\t3\tNot yet evaluated\nHEXA\t3073\t30\t2\n"
)


@pytest.fixture(scope="module")
def bundle(tmp_path_factory):
    sources = Sources(tmp_path_factory.mktemp("priors"))
    return (
        sources.add("gene2phenotype", "g2p.csv", GENE2PHENOTYPE).add("dosage", "dosage.tsv", DOSAGE).build()
    )


def frequency(bundle, term_id, profile):
    profiles, term = profiles_of(bundle), ontology_of(bundle).find(term_id)
    return float(profiles.frequency[profiles.holders.span(term)][profiles.holders[term] == profile].sum())


def test_counts_are_smoothed_and_carried_up_the_ontology(bundle):
    miller = links_of(bundle).disease_profile[0]
    six_of_eight = frequency(bundle, "HP:0000347", miller)
    assert 0.65 < six_of_eight < 0.75
    assert frequency(bundle, "HP:0000118", miller) == six_of_eight
    assert frequency(bundle, "HP:0001250", miller) == 0


def test_gene2phenotype_adds_to_the_gene_and_a_refuted_pair_does_not(bundle):
    links = links_of(bundle)
    assert [genes_of(bundle).symbol[gene] for gene in links.gene] == ["DHODH", "HEXA"]
    assert links.mechanism.tolist() == [Mechanism.UNKNOWN, Mechanism.LOSS_OF_FUNCTION]
    assert links.modes.tolist() == [DiseaseMode.RECESSIVE] * 2
    assert frequency(bundle, "HP:0000347", links.gene_profile[1]) > 0
    assert frequency(bundle, "HP:0000347", links.disease_profile[1]) == 0
    assert frequency(bundle, "HP:0001250", links.gene_profile[0]) == 0


def test_clingens_score_for_a_recessive_gene_is_not_haploinsufficiency(bundle):
    dosage = dosage_of(bundle)
    np.testing.assert_array_equal(
        [dosage.haploinsufficient, dosage.triplosensitive], [[True, False], [False, True]]
    )
