from dataclasses import replace

import numpy as np
import pytest

from phenosieve.case.patient import Family, Person
from phenosieve.scoring.acmg import classify
from phenosieve.training.planting import Planter, as_case
from phenosieve.variants.candidates import Calls, Candidates
from phenosieve.variants.evidence import ClinVarClass
from tests.support.planted import (
    CFTR_IN_FRAME,
    CFTR_NONSENSE,
    FGFR2_MISSENSE,
    PFEIFFER_TERMS,
    Ranker,
    solved,
    with_evidence,
)

TRIO = Family(
    people=[
        Person(name="child", father="father", mother="mother", affected=True),
        Person(name="father", sex="male", affected=False),
        Person(name="mother", sex="female", affected=False),
    ],
    samples=["child", "father", "mother"],
)


def planted(bundle, symbol, terms, alleles):
    case = solved(bundle, symbol, terms, alleles)
    found = Planter.of([case], bundle).alleles(case)
    return Ranker(bundle, as_case(case)), found[found.effects.gene == case.gene]


@pytest.fixture(scope="module")
def missense(starter37):
    return planted(starter37, "FGFR2", PFEIFFER_TERMS, [FGFR2_MISSENSE])


@pytest.fixture(scope="module")
def pair(starter37):
    ranker, found = planted(starter37, "CFTR", ["HP:0012236", "HP:0001738"], [CFTR_NONSENSE, CFTR_IN_FRAME])
    return ranker, with_evidence(found, slice(None), frequency=np.nan)


def classified(ranker, candidates, row=0):
    """The class of a row, in its gene's best genotype, and each criterion's points or status."""
    hypotheses = ranker.hypotheses(candidates)
    scores = ranker.scores(hypotheses)
    best = np.array(
        [np.argmax(np.where(hypotheses.gene == candidates.effects.gene[row], scores.tie_break, -np.inf))]
    )
    top = replace(hypotheses, gene=hypotheses.gene[best], genotypes=hypotheses.genotypes[best])
    found = classify(ranker.bundle, ranker.case, top, scores.disease[best])[row]
    assert found.points == sum(criterion.points for criterion in found.criteria)
    return found.suggested_class, {
        c.code: c.points if c.status == "met" else c.status for c in found.criteria
    }


def in_trio(candidates, father, mother):
    copies = np.column_stack((candidates.calls.copies[:, 0], father, mother)).astype(np.int8)

    def each(value, kind):
        return np.full(copies.shape, value, dtype=kind)

    calls = Calls(
        copies,
        each(2, "i1"),
        each(0, "i1"),
        each(40, "i4"),
        20 * copies.astype("i4"),
        each(99, "i2"),
        each(-1, "i1"),
        each(-1, "i4"),
        copies / np.float32(2),
    )
    return replace(candidates, calls=calls, flags=np.zeros_like(candidates.flags))


def test_absent_data_is_not_assessed_and_never_met(missense):
    name, criteria = classified(*missense)
    assert name == "uncertain significance"
    assert {code for code, status in criteria.items() if status == "not assessed"} == {
        "PS1",
        "PS2",
        "PM2",
        "PM5",
        "PM6",
        "PP3",
        "BA1",
        "BS1",
        "BP4",
    }
    assert set(criteria.values()) == {"not assessed", "not met"}


@pytest.mark.parametrize(
    ("evidence", "pp3", "bp4"),
    [
        ({"revel": 0.644}, 1, "not met"),
        ({"revel": 0.773}, 2, "not met"),
        ({"revel": 0.932}, 4, "not met"),
        ({"revel": 0.5}, "not met", "not met"),
        ({"revel": 0.29}, "not met", -1),
        ({"revel": 0.5, "cadd": 35}, "not met", "not met"),
        ({"alphamissense": 0.972}, 3, "not met"),
        ({"cadd": 17.3}, "not met", -2),
        ({"revel": 0.1, "spliceai": 0.5}, 1, "not met"),
        ({"spliceai": 0.0}, "not assessed", "not assessed"),
    ],
)
def test_predictors_count_by_clingens_thresholds(missense, evidence, pp3, bp4):
    ranker, allele = missense
    _, criteria = classified(ranker, with_evidence(allele, 0, **evidence))
    assert (criteria["PP3"], criteria["BP4"]) == (pp3, bp4)


@pytest.mark.parametrize(
    ("frequency", "pm2", "bs1"), [(4e-6, 1, "not met"), (1e-4, "not met", "not met"), (9e-4, "not met", -4)]
)
def test_frequency_in_a_dominant_disease(missense, frequency, pm2, bs1):
    ranker, allele = missense
    _, criteria = classified(ranker, with_evidence(allele, 0, frequency=frequency))
    assert (criteria["PM2"], criteria["BS1"], criteria["BA1"]) == (pm2, bs1, "not met")


def test_a_null_allele_opposite_a_known_one(pair):
    ranker, alleles = pair
    assert classified(ranker, alleles)[0] == "uncertain significance"  # PVS1 alone
    name, criteria = classified(ranker, with_evidence(alleles, 1, clinvar=ClinVarClass.PATHOGENIC))
    assert (name, criteria["PVS1"], criteria["PM3"]) == ("likely pathogenic", 8, 1)
    assert classified(ranker, alleles, row=1)[1]["PM4"] == 1


def test_a_stop_that_escapes_decay_counts_for_less(pair):
    ranker, alleles = pair
    escaping = replace(alleles, effects=replace(alleles.effects, escapes_decay=np.array([True, False])))
    assert classified(ranker, escaping)[1]["PVS1"] == 4


def test_parents_put_a_pair_in_trans(starter37, pair):
    ranker = Ranker(starter37, pair[0].case.model_copy(update={"family": TRIO}))
    _, criteria = classified(ranker, in_trio(pair[1], [1, 0], [0, 1]), row=1)
    assert (criteria["PM3"], criteria["PS2"], criteria["PM6"]) == (2, "not met", "not met")


@pytest.mark.parametrize(("paternal_share", "ps2", "pm6"), [(1, 2, "not met"), (0, "not assessed", 1)])
def test_a_de_novo_allele_is_ps2_only_when_the_other_alleles_confirm_the_parents(
    starter37, missense, miller, paternal_share, ps2, pm6
):
    ranker = Ranker(starter37, missense[0].case.model_copy(update={"family": TRIO}))
    others = miller[miller.calls.copies[:, 0] == 1][:200]
    maternal = np.arange(len(others)) % 2
    candidates = Candidates.concat(
        [in_trio(missense[1], [0], [0]), in_trio(others, (1 - maternal) * paternal_share, maternal)]
    )
    _, criteria = classified(ranker, candidates)
    assert (criteria["PS2"], criteria["PM6"]) == (ps2, pm6)
