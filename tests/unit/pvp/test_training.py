import numpy as np
import pytest
from click.testing import CliRunner

from phenosieve.bundle.build.labelled import LABELLED_TABLE, LabelledVariants
from phenosieve.bundle.reader import Bundle
from phenosieve.bundle.writer import damaged_files
from phenosieve.cli.main import cli
from phenosieve.errors import InputError
from phenosieve.scoring.forest import Forest, filled
from phenosieve.scoring.pvp.features import FEATURES, MODELS, Inheritance, severity
from phenosieve.scoring.pvp.model import forest_file
from phenosieve.training.export import export_forest
from phenosieve.training.markdown import write_section
from phenosieve.training.pvp.examples import Cohort, at_most_each
from phenosieve.training.pvp.fit import cross_validate, new_forest
from phenosieve.training.pvp.planted import Cases, ranks_of_first, with_rival_variant
from tests.support import pvp_world


def labelled(bundle):
    return bundle.table(LabelledVariants, LABELLED_TABLE)


def train(*arguments):
    return CliRunner().invoke(cli, ["train", *map(str, arguments)])


@pytest.fixture(scope="module")
def cohort(world):
    return Cohort.of(world, labelled(world), 10, np.random.default_rng(0))


def examples_of(cohort, negatives):
    return cohort.examples(np.ones(len(cohort.variants), dtype=bool), negatives, np.random.default_rng(0))


def test_there_are_sixty_features(cohort):
    rows = cohort.features(examples_of(cohort, "balanced"), "pvp", np.zeros((len(cohort.variants), 3)))
    assert rows.shape[1] == len(set(FEATURES)) == 60


@pytest.mark.parametrize(
    ("negatives", "low", "high"), [("pathogenic", 1, 1), ("benign", 0, 0), ("balanced", 0.35, 0.5)]
)
def test_each_kind_of_negatives_has_its_share_of_pathogenic_variants(cohort, negatives, low, high):
    examples = examples_of(cohort, negatives)
    assert low <= cohort.variants.pathogenic[examples.variant[~examples.causative]].mean() <= high


def test_a_pathogenic_variant_is_a_negative_only_for_another_disease(cohort):
    examples = examples_of(cohort, "pathogenic")
    assert np.array_equal(examples.patient == cohort.patient[examples.variant], examples.causative)


def test_only_homozygotes_cause_a_recessive_disease(cohort):
    examples = examples_of(cohort, "balanced")
    causative = examples[examples.causative]
    recessive = cohort.inheritance[causative.patient] == Inheritance.RECESSIVE
    assert causative.homozygous[recessive].mean() == 1
    assert causative.homozygous[~recessive].mean() == 0.5


def test_a_large_group_is_cut_and_a_small_one_kept():
    group = np.array([5, 1, 5, 5, 1, 5, 9])
    assert sorted(group[at_most_each(group, 2, np.random.default_rng(0))]) == [1, 1, 5, 5, 9]


def test_splitting_by_gene_takes_away_what_a_forest_only_remembers():
    gene = np.repeat(np.arange(40), 5)
    causative = np.random.default_rng(0).permutation(40)[gene] < 20
    features, forest = np.tile(gene[:, None], 60).astype(np.float32), new_forest(1).set_params(n_estimators=5)
    assert cross_validate(forest, features, causative).auc > 0.95
    assert cross_validate(forest, features, causative, gene).auc < 0.75


def test_missing_scores_are_read_alike_in_training_and_in_onnx(cohort, tmp_path):
    examples, rng = examples_of(cohort, "benign"), np.random.default_rng(0)
    scores = rng.random((len(cohort.variants), 3)) + cohort.variants.pathogenic[:, None]
    features = cohort.features(examples, "pvp", np.where(rng.random(scores.shape) < 0.4, np.nan, scores))
    forest = new_forest().fit(filled(features), examples.causative)
    export_forest(forest, features[:1], tmp_path / "forest.onnx")
    expected = forest.predict_proba(filled(features))[:, 1]
    np.testing.assert_allclose(Forest(tmp_path / "forest.onnx").predict(features), expected, atol=1e-5)


def test_ties_take_the_worst_rank():
    scores, tie_breaks = np.array([[1, 1, 1, 0], [1, 2, 1, 0]]), np.array([[0, 0, 0, 9], [5, 0, 4, 9]])
    assert ranks_of_first(scores, tie_breaks).tolist() == [3, 2]


def test_a_rival_variant_is_of_another_disease(world, cohort):
    planted = np.unique(cohort.patient, return_index=True)[1][1:]
    nothing = np.zeros((len(planted), 0), dtype=int)
    cases = Cases.of(cohort, planted, nothing, nothing.astype(bool), np.random.default_rng(0))
    rivals = with_rival_variant(world, cases).variant[:, 1]
    assert set(rivals) <= set(planted) and not (rivals == planted).any()


def test_labels_of_the_other_assembly_give_the_same_genes_and_consequences(world, tmp_path):
    here, there = labelled(world), labelled(pvp_world.build(tmp_path, pvp_world.on_another_assembly()))
    assert there.effects.gene.tolist() == here.effects.gene.tolist()
    assert severity(there.effects).tolist() == severity(here.effects).tolist()
    assert set(severity(here.effects)[here.pathogenic]) == {1}
    assert here.on_assembly.all() and not there.on_assembly.any()


def test_training_makes_a_new_version_and_always_the_same(world, trained, tmp_path):
    assert trained.info.version != world.info.version
    assert all(trained.has(forest_file(model)) for model in MODELS)
    assert train("--bundle", trained.root, "--out", tmp_path / "again", "--model", "PVP").exit_code == 0
    assert Bundle.open(tmp_path / "again").info.version == trained.info.version
    assert not damaged_files(world) and not damaged_files(trained)


def test_training_in_place_on_ones_own_variants(tmp_path):
    bundle = pvp_world.build(tmp_path, without=["labelled_variants.vcf"])
    (tmp_path / "lab.vcf").write_text(pvp_world.labelled_vcf(benign=False))
    own = ("--bundle", bundle.root, "--model", "pvp-human", "--variants", tmp_path / "lab.vcf")
    for arguments, advice in [
        (own[:2], "--variants"),
        (own, "--negatives pathogenic"),
        ((*own, "--negatives", "pathogenic", "--pathogenicity", "scores"), "no CADD"),
        ((*own[:2], "--model", "ova"), "GO annotations"),
    ]:
        refused = train(*arguments)
        assert refused.exit_code == 2 and advice in refused.stderr
        assert Bundle.open(bundle.root).info.version == bundle.info.version
    done = train(*own, "--negatives", "pathogenic", "--cross-validate")
    assert "AUC" in done.stdout
    assert Bundle.open(bundle.root).files_under("models") == [
        "models/pvp-human.json",
        "models/pvp-human.onnx",
    ]


def test_a_bundle_without_phenomenet_says_what_to_run(starter38):
    refused = train("--bundle", starter38.root)
    assert refused.exit_code == 2 and "phenosieve bundle build full" in refused.stderr


def test_figures_replace_only_their_own_section(tmp_path):
    page = tmp_path / "page.md"
    page.write_text("a\n<!-- pvp -->\nold\n<!-- /pvp -->\nb\n")
    write_section(page, "pvp", "new")
    assert page.read_text() == "a\n<!-- pvp -->\nnew\n<!-- /pvp -->\nb\n"
    with pytest.raises(InputError, match="ova"):
        write_section(page, "ova", "new")
