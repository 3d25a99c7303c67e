from types import SimpleNamespace

import numpy as np
import pytest

from phenosieve.bundle.reader import Bundle
from phenosieve.bundle.writer import writing_bundle
from phenosieve.case.options import Options
from phenosieve.case.patient import Case, Family, Patient, Term
from phenosieve.errors import InputError
from phenosieve.genes import genes_of
from phenosieve.npy import pack_arrays, unpack_arrays
from phenosieve.phenotype.information import BundleICTables, ic_table_names
from phenosieve.scoring.model import Hypotheses, load_model
from phenosieve.scoring.ova.combine import average, weighted_average
from phenosieve.scoring.ova.features import FEATURES, column
from phenosieve.scoring.ova.forest import OvaForest, Pooling
from phenosieve.scoring.ova.seeds import choose_seeds
from phenosieve.training.ova import fit
from tests.support.ova_world import (
    BYSTANDERS,
    CARDIOMYOPATHY,
    CATARACT,
    CONTRACTION,
    EYE,
    HEART,
    build,
    files,
)

MODELS = ["ova", "ova-average", "ova-weighted"]


@pytest.fixture(scope="module")
def trained(world, tmp_path_factory):
    out = tmp_path_factory.mktemp("trained") / "bundle"
    with writing_bundle(out, "world", "GRCh38") as writer, pytest.MonkeyPatch.context() as patch:
        patch.setattr(fit, "LEAF_ROWS", 2)  # the world has twelve diseases
        patch.setattr(fit, "TREES", 40)
        patch.setattr(
            fit, "_patient", lambda diseases, row, *_: diseases.terms[row]
        )  # noise would drown them
        patch.setattr(fit, "_RIVALS", 130)  # or it would seldom see an eye gene lose to a heart gene
        patch.setattr(fit, "_FOREST_RIVALS", 130)
        writer.adopt(world)
        fit.add_models(world, writer)
    return Bundle.open(out)


def run(bundle, name, terms, seeds=(), panel=(), tables=None):
    """Each gene's score, and a function that explains one."""
    genes, model = genes_of(bundle), load_model(name, bundle)
    case = Case(
        id="case",
        patient=Patient(terms=[Term(id=term, label="") for term in terms]),
        family=Family(),
        options=Options(model=name),
        seed_genes=[genes.find(symbol) for symbol in seeds],
        panel=[genes.find(symbol) for symbol in panel],
    )
    similarities = unpack_arrays(pack_arrays(model.compare(case, tables or BundleICTables(bundle))))
    ranked = np.array(case.panel, dtype=np.int32) if panel else model.rankable_genes()
    scores = model.score(case, similarities, Hypotheses(ranked))

    def explain(symbol):
        chosen = ranked == genes.find(symbol)
        return model.explain(case, similarities, Hypotheses(ranked[chosen]), scores[chosen])[0]

    return {genes.symbol[gene]: score for gene, score in zip(ranked, scores.score, strict=True)}, explain


def test_the_forest_learns_to_follow_the_phenotype(trained):
    for term, right, wrong in ((CARDIOMYOPATHY, [*HEART, "NOVEL"], EYE), (CATARACT, EYE, HEART)):
        scores, _ = run(trained, "ova", [term])
        assert max(scores, key=scores.get) in right
        assert min(map(scores.get, right)) > max(map(scores.get, [*wrong, *BYSTANDERS]))


@pytest.mark.parametrize("name", MODELS[1:])
def test_a_gene_without_a_disease_ranks_for_the_phenotype_of_its_kind(world, name):
    heart, _ = run(world, name, [CARDIOMYOPATHY])
    eye, _ = run(world, name, [CATARACT])
    assert 1 >= heart["NOVEL"] > max(heart[symbol] for symbol in BYSTANDERS) >= 0
    assert heart["NOVEL"] > heart["EYE0"]
    assert eye["NOVEL"] < eye["EYE0"]


@pytest.mark.parametrize("name", MODELS[1:])
def test_seed_genes_steer_with_or_without_phenotypes(world, name):
    alone, _ = run(world, name, [], seeds=HEART[:2])
    assert alone["NOVEL"] > max(alone[symbol] for symbol in EYE)
    assert (
        run(world, name, [CATARACT], seeds=HEART[:2])[0]["NOVEL"] > run(world, name, [CATARACT])[0]["NOVEL"]
    )


@pytest.mark.parametrize("name", MODELS)
def test_a_panel_changes_no_score(trained, name):
    everyone, _ = run(trained, name, [CARDIOMYOPATHY])
    panel, _ = run(trained, name, [CARDIOMYOPATHY], panel=["OTHER7", "BARE"])
    assert panel == pytest.approx({symbol: everyone[symbol] for symbol in ("OTHER7", "BARE")})


def test_the_explanation_names_annotations_and_neighbours(world):
    _, explain = run(world, "ova-weighted", [CARDIOMYOPATHY])
    via = {
        symbol: next(link.via for link in explain(symbol).links if link.term.id == CONTRACTION)
        for symbol in ("NOVEL", "MOUSY", "BARE")
    }
    assert via == {"NOVEL": "direct", "MOUSY": "mouse", "BARE": f"interactors {', '.join(HEART)}, NOVEL"}
    assert sorted(explain("NOVEL").neighbours) == HEART
    assert max(explain("MOUSY").contributions, key=lambda part: part.value).evidence == "process"
    assert not explain("OTHER3").neighbours


def test_lineages_come_through_the_port(world):
    asked = set()

    class Recording(BundleICTables):
        def lineages(self, table, terms):
            asked.add(table)
            return super().lineages(table, terms)

    run(world, "ova-average", [CARDIOMYOPATHY], tables=Recording(world))
    assert asked == {table for table in ic_table_names(world) if table.endswith(".topology")}
    assert len(asked) == 5


def test_a_bundle_without_the_tables_or_the_forest_says_what_to_run(world, tmp_path):
    with pytest.raises(InputError, match="phenosieve train"):
        load_model("ova", world)
    bare = build(tmp_path, files() | {"go_ontology": None, "go_annotations": None})
    with pytest.raises(InputError, match="bundle build full --assembly GRCh38"):
        load_model("ova-average", bare)


def test_a_low_score_counts_as_far_as_annotations_support_it():
    features = np.full((3, len(FEATURES)), np.nan, dtype=np.float32)
    column(features, "process excess")[:], column(features, "process similarity")[:] = 2, 0.8
    column(features, "pathway excess")[1:], column(features, "pathway similarity")[1:] = -1, 0.08
    column(features, "pathway support")[:] = 0, 1, 20
    unknown, thinly_known, well_known = weighted_average(features)
    assert unknown > thinly_known > well_known
    assert average(features) == pytest.approx([0.1, 0.11, 0.11])


def test_the_regression_orders_genes_that_the_forest_ties():
    undecided = SimpleNamespace(predict=lambda inputs: np.full(len(inputs), 0.5))
    ones = np.ones(len(FEATURES), dtype=np.float32)
    pooling = Pooling(ones, ones * (np.array(FEATURES) == "coexpression"), np.float32([-1]))
    features = np.full((2, len(FEATURES)), np.nan, dtype=np.float32)
    column(features, "coexpression")[1] = np.sinh(3)
    assert OvaForest(pooling, undecided).log_odds(features) == pytest.approx([-0.5, 1])


def test_seeds_weigh_by_their_lead_and_the_users_take_half():
    similarity = np.array([np.nan, 0.1, 0.3, 0.5], dtype=np.float32)
    assert choose_seeds(similarity).spread(4) == pytest.approx([0, 0, 0.2, 0.8])
    assert choose_seeds(similarity, [0, 0]).spread(4) == pytest.approx([0.5, 0, 0.1, 0.4])
    assert not len(choose_seeds(similarity[:1]))
