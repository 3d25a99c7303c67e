import numpy as np
import pytest

from phenosieve.bundle.build.manifest import Manifest, SourceSpec
from phenosieve.genes import genes_of
from phenosieve.phenotype.information import BundleICTables
from phenosieve.phenotype.ontology import ontology_of
from phenosieve.phenotype.profiles import Domain, GeneProfiles, Origin
from phenosieve.scoring.ova.comparison import compare_genes
from phenosieve.scoring.ova.explain import functional_links
from phenosieve.scoring.ova.features import Knowledge, column, gene_features
from phenosieve.scoring.ova.query import build_query
from phenosieve.training.ova.past import without_later_sources
from tests.support import pvp_world
from tests.support.ova_world import gaf_row, obo, table

PROCESS = "namespace: biological_process"
SOURCES = {
    "uberon.obo": obo(
        ("UBERON:0000061", "structure"),
        (pvp_world.HEART, "heart", "is_a: UBERON:0000061"),
        (pvp_world.KIDNEY, "kidney", "is_a: UBERON:0000061"),
    ),
    "go_ontology.obo": obo(
        ("GO:1", "process", PROCESS), ("GO:2", "heart development", PROCESS, "is_a: GO:1")
    ),
    "go_annotations.gaf": table(gaf_row("Bare", "GO:2", 10090)),
}


@pytest.fixture(scope="module")
def bundle(tmp_path_factory):
    return pvp_world.build(tmp_path_factory.mktemp("species"), SOURCES)


def query_for(bundle, term):
    return build_query(
        bundle, BundleICTables(bundle), Knowledge.of(bundle).diseases, ontology_of(bundle).rows([term])
    )


def rows(bundle, *symbols):
    return np.array([genes_of(bundle).find(symbol) for symbol in symbols], dtype=np.int32)


def test_a_phenotype_reaches_mutants_organs_and_processes_through_its_definition(bundle):
    links = functional_links(
        bundle, query_for(bundle, pvp_world.BIG_HEART), rows(bundle, "MOUSY", "FISHY", "BARE")
    )
    mousy, fishy, bare = ({(link.domain, link.via) for link in found} for found in links)
    assert mousy == {("model phenotype", "mouse"), ("anatomy", "mouse")}
    assert ("anatomy", "fish") in fishy
    assert bare == {("process", "mouse")}


def test_a_mutant_matches_its_own_organ_best(bundle):
    def similarity(term):
        known, query = Knowledge.of(bundle), query_for(bundle, term)
        features = gene_features(bundle, BundleICTables(bundle), known, query, rows(bundle, "MOUSY"))
        return column(features.genes, "model phenotype similarity")[0]

    assert 1 >= similarity(pvp_world.BIG_HEART) > similarity(pvp_world.BIG_KIDNEY)


def test_the_time_split_drops_what_is_late_or_undated(bundle, tmp_path):
    releases = {"fish_phenotypes": "2025", "uberon": "undated"}
    specs = [
        SourceSpec(
            kind=s.kind,
            path=str(bundle.root.parent / s.name),
            release=releases.get(s.kind, "2019"),
            licence="",
        )
        for s in bundle.info.sources
    ]
    early = without_later_sources(
        bundle, Manifest(name="", assembly="GRCh38", source=specs), tmp_path / "early"
    )
    assert set(early.table(GeneProfiles, Domain.MODEL_PHENOTYPE.profiles_table).origin) == {Origin.MOUSE}
    assert bundle.has(Domain.ANATOMY.profiles_table)
    assert not early.has(Domain.ANATOMY.profiles_table)


def test_a_gene_is_recessive_when_its_disease_is(bundle):
    genes, phenotypes = (
        rows(bundle, "KIDNEY", "HEARTY", "BARE"),
        ontology_of(bundle).rows([pvp_world.BIG_KIDNEY]),
    )
    found = compare_genes(bundle, BundleICTables(bundle), Knowledge.of(bundle), phenotypes, np.sort(genes))
    assert found.is_recessive[genes].tolist() == [True, False, False]
    assert (found.disease[genes] >= 0).tolist() == [True, True, False]
