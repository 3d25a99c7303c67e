import numpy as np
import pytest

from phenosieve.genes import genes_of
from phenosieve.phenotype.diseases import diseases_of
from phenosieve.scoring.default.diagnosis import diagnose
from phenosieve.scoring.default.facts import facts_of
from phenosieve.scoring.model import Hypotheses
from phenosieve.training.planting import as_case
from tests.support.planted import MILLER_TERMS, Ranker, solved

MARFAN = ["HP:0001083", "HP:0002616", "HP:0001166", "HP:0000098"]
DUCHENNE = ["HP:0003707", "HP:0003391", "HP:0003236"]


def standing(bundle, symbol, terms, **patient):
    case = solved(bundle, symbol, terms, **patient)
    return Ranker(bundle, as_case(case)).standing(case.gene)


@pytest.mark.parametrize(("symbol", "terms"), [("FBN1", MARFAN), ("DMD", DUCHENNE), ("DHODH", MILLER_TERMS)])
def test_a_textbook_patient_has_the_gene_near_the_top(starter37, symbol, terms):
    assert standing(starter37, symbol, terms)[0] <= 10


def test_order_repeats_and_implied_terms_change_nothing(starter37):
    abnormal_lens = "HP:0000517"
    padded = [*reversed(MARFAN), MARFAN[0], abnormal_lens]
    assert standing(starter37, "FBN1", padded) == standing(starter37, "FBN1", MARFAN)


def test_excluding_a_hallmark_lowers_the_gene(starter37):
    told = standing(starter37, "DMD", DUCHENNE[:2])[1]
    assert standing(starter37, "DMD", DUCHENNE[:2], excluded=DUCHENNE[2:])[1] < told


def test_an_x_linked_recessive_disease_is_likelier_in_a_boy(starter37):
    girl, boy = (standing(starter37, "DMD", DUCHENNE, sex=sex)[1] for sex in ("female", "male"))
    assert girl < boy


def test_a_childhood_disease_is_less_likely_with_an_adult_onset(starter37):
    infant, adult = (standing(starter37, "HEXA", ["HP:0010729"], onset_years=age)[1] for age in (0.5, 50))
    assert adult < infant


def test_scores_are_chances_even_for_the_broadest_term(starter37):
    ranker = Ranker(starter37, as_case(solved(starter37, "FBN1", ["HP:0000118"])))
    scores = ranker.scores(ranker.hypotheses()).score
    assert scores.sum() == pytest.approx(1, abs=1e-3)
    assert scores.max() < 0.05


def test_a_panel_gene_without_a_disease_is_ranked_and_explained(starter37):
    ranker = Ranker(starter37, as_case(solved(starter37, "FBN1", MARFAN)))
    panel = Hypotheses(
        np.array([genes_of(starter37).find(symbol) for symbol in ("OR4F5", "FBN1")], dtype=np.int32)
    )
    scores = ranker.scores(panel)
    unknown, known = ranker.model.explain(ranker.case, ranker.similarities, panel, scores)
    assert 0 < scores.score[0] < scores.score[1]
    assert scores.disease[0] == -1
    assert not unknown.matches
    assert [match.patient_term.id for match in known.matches] == MARFAN
    assert all(match.contribution > 0 and match.similarity == 1 for match in known.matches[:3])


@pytest.mark.parametrize(
    ("symbol", "disease", "is_marked_down"),
    [
        ("GTF2I", "ORPHA:904", True),
        ("RAI1", "OMIM:182290", False),
        ("TBX1", "OMIM:188400", False),
        ("SHANK3", "OMIM:606232", False),
    ],
)
def test_a_small_variant_explains_a_deletion_syndrome_only_in_its_critical_gene(
    starter37, symbol, disease, is_marked_down
):
    links, gene = facts_of(starter37).links, np.array([genes_of(starter37).find(symbol)])
    posterior = np.where(links.disease == diseases_of(starter37).find(disease), 0, -50).astype(np.float32)
    small, deletion = (
        diagnose(facts_of(starter37), posterior, gene, is_small=np.array([flag])).fitting[0]
        for flag in (True, False)
    )
    assert (small < -3, small < deletion < 0) == (is_marked_down, is_marked_down)
