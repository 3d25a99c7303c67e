import numpy as np
import pytest

from phenosieve.bundle.build.ova.bridges import with_developmental_processes
from phenosieve.bundle.build.ova.hierarchy import Hierarchy
from phenosieve.errors import InputError
from phenosieve.genes import genes_of
from phenosieve.phenotype.network import network_of
from phenosieve.phenotype.ontology import ontology_of
from phenosieve.phenotype.profiles import Domain, GeneProfiles, Origin
from tests.support.ova_world import CARDIOMYOPATHY, CONTRACTION, TRANSPORT, build, files, gaf_row, obo, table

MENTHA_HEADER = ("Protein A", "Gene A", "Taxon A", "Protein B", "Gene B", "Taxon B", "Score", "PMID")


def profile(bundle, domain, symbol):
    found = bundle.table(GeneProfiles, domain.profiles_table).of(np.array([genes_of(bundle).find(symbol)]))
    ids = map(ontology_of(bundle, domain.value).id_of, found.terms.values)
    return dict(zip(ids, map(Origin, found.origin.tolist()), strict=True))


@pytest.mark.parametrize(
    ("domain", "symbol", "expected"),
    [
        (Domain.PROCESS, "NOVEL", {CONTRACTION: Origin.DIRECT | Origin.NEIGHBOURS}),  # by an alternative id
        (Domain.PROCESS, "MOUSY", {CONTRACTION: Origin.MOUSE}),
        (Domain.PROCESS, "BARE", {CONTRACTION: Origin.NEIGHBOURS}),
        (Domain.PROCESS, "OTHER0", {TRANSPORT: Origin.DIRECT}),  # not its NOT, ND or rat rows
        (Domain.ANATOMY, "MOUSY", {"UBERON:0002107": Origin.DIRECT}),
        (Domain.PATHWAY, "NOVEL", {"R-HSA-1": Origin.DIRECT | Origin.NEIGHBOURS}),
        (Domain.PATHWAY, "EYE0", {}),  # its pathway is its disease
        (Domain.HUMAN_PHENOTYPE, "NOVEL", {CARDIOMYOPATHY: Origin.NEIGHBOURS}),
        (Domain.DISEASE, "BARE", {"DOID:1": Origin.NEIGHBOURS}),
    ],
)
def test_profiles(world, domain, symbol, expected):
    assert profile(world, domain, symbol) == expected


@pytest.mark.parametrize(
    "sources",
    [
        {
            "interactions": table(
                ("Gene1", "Gene2", "Score"),
                ("novel", "BARE", 0.2),
                ("BARE", "NOVEL", 0.75),
                ("EYE0", "EYE0", 1),
            )
        },
        {
            "mentha": table(
                MENTHA_HEADER,
                ("P1", "NOVEL", 9606, "P2", "BARE", 9606, 0.75, "1 2 "),
                ("P3", "EYE0", 9606, "P4", "EYE1", 10090, 0.9, "3 "),
                delimiter=";",
            )
        },
        {
            "string": "protein1 protein2 combined_score\n9606.A 9606.B 750\n9606.A 9606.C 900\n",
            "string_proteins": table(
                ("#string_protein_id", "preferred_name"), ("9606.A", "NOVEL"), ("9606.B", "BARE")
            ),
        },
    ],
)
def test_every_network_format_gives_the_same_edge(tmp_path, sources):
    bundle = build(tmp_path, files() | {"interactions": None} | sources)
    network = network_of(bundle)
    assert [genes_of(bundle).symbol[gene] for gene in network.neighbours.values] == ["NOVEL", "BARE"]
    assert network.confidence.tolist() == [0.75, 0.75]


def test_pathway_ontology_annotations_replace_reactome(tmp_path):
    sources = {
        "pathway_ontology": obo(("PW:0000001", "pathway"), ("PW:0000002", "metabolic", "is_a: PW:0000001")),
        "pathway_annotations": "!gaf-version: 2.0\n" + table(gaf_row("NOVEL", "PW:0000002")),
    }
    assert profile(build(tmp_path, files() | sources), Domain.PATHWAY, "NOVEL") == {
        "PW:0000002": Origin.DIRECT
    }


@pytest.mark.parametrize(
    ("kind", "text", "message"),
    [
        ("interactions", "Gene1\tGene2\tScore\nNOVEL\tBARE\t750\n", "outside 0 to 1"),
        ("interactions", "Gene1\tGene2\tScore\nNOVEL\tBARE\thigh\n", "not a number"),
        ("interactions", "Gene1\tGene2\nP1\tP2\n", "no interaction between two known"),
        ("string", "protein1 protein2 combined_score\n", "string_proteins"),
        ("go_annotations", "NOVEL\tGO:0000011\n", "not a GAF file"),
        ("go_annotations", table(gaf_row("NOBODY", CONTRACTION)), "annotates a known gene"),
        ("gtex", "Name\tDescription\tSample 1\n", "no column names a GTEx tissue"),
        ("gtex", "Name\tDescription\tLiver\nENSG1\tNOVEL\n", "lacks a number in the row of ENSG1"),
    ],
)
def test_a_wrong_file_is_named(tmp_path, kind, text, message):
    with pytest.raises(InputError, match=message):
        build(tmp_path, files() | {kind: text})


def test_an_organ_leads_to_its_development():
    processes = Hierarchy({"GO:1": "heart development", "GO:2": "eye development"}, {})
    links = with_developmental_processes([frozenset({"UBERON:1"})], {"UBERON:1": "heart"}, processes)
    assert links == [{"UBERON:1", "GO:1"}]


def test_the_same_sources_give_the_same_bundle(world, tmp_path):
    assert build(tmp_path, files()).info.version == world.info.version
