from dataclasses import replace

import numpy as np
import pytest

from phenosieve.genes import genes_of
from phenosieve.inheritance.genotypes import Mode, Note
from phenosieve.phenotype.diseases import diseases_of
from phenosieve.scoring.default.classes import Class, classes_of
from phenosieve.scoring.model import Hypotheses
from phenosieve.training.planting import Planter, as_case
from phenosieve.variants.alleles import Kind
from phenosieve.variants.candidates import Flag
from phenosieve.variants.evidence import ClinVarClass
from phenosieve.variants.terms import Consequence
from tests.support.planted import (
    CFTR_IN_FRAME,
    CFTR_NONSENSE,
    FGFR2_MISSENSE,
    MILLER_TERMS,
    PFEIFFER_TERMS,
    Ranker,
    solved,
    with_evidence,
)


@pytest.fixture(scope="module")
def ranker(starter37):
    return Ranker(starter37, as_case(solved(starter37, "DHODH", MILLER_TERMS)))


@pytest.fixture(scope="module")
def pfeiffer(starter37):
    case = solved(starter37, "FGFR2", PFEIFFER_TERMS, [FGFR2_MISSENSE])
    return Ranker(starter37, as_case(case)), case.gene, Planter.of([case], starter37).alleles(case)


@pytest.fixture(scope="module")
def some_genes(miller):
    """A twentieth of the exome's genes, with all their candidates."""
    return miller[miller.effects.gene % 20 == 0]


def best(ranker, candidates):
    hypotheses = ranker.hypotheses(candidates)
    row = [np.argmax(ranker.scores(hypotheses).tie_break)]
    return Hypotheses(hypotheses.gene[row], hypotheses.genotypes[np.array(row)], candidates)


def log_odds_by_gene(ranker, candidates):
    hypotheses = ranker.hypotheses(candidates)
    by_gene = np.full(len(genes_of(ranker.bundle)), -np.inf)
    np.maximum.at(by_gene, hypotheses.gene, ranker.scores(hypotheses).tie_break)
    return by_gene


def test_the_miller_exome_gives_dhodh_with_its_reasons(starter37, ranker, miller):
    top = best(ranker, miller)
    scores = ranker.scores(top)
    (explanation,) = ranker.model.explain(ranker.case, ranker.similarities, top, scores)
    assert genes_of(starter37).symbol[top.gene[0]] == "DHODH"
    assert top.genotypes.mode[0] == Mode.AR_COMP_HET
    assert diseases_of(starter37).id_of(scores.disease[0]) == "OMIM:263750"
    assert max(explanation.contributions, key=lambda part: part.value).evidence == "phenotypes"
    assert [match.patient_term.id for match in explanation.matches] == [
        t.id for t in ranker.case.patient.terms
    ]


def test_without_its_cause_the_exome_has_no_strong_candidate(starter37, ranker, miller):
    healthy = miller[miller.effects.gene != genes_of(starter37).find("DHODH")]
    assert ranker.scores(ranker.hypotheses(healthy)).score.max() < ranker.model.strong_score


def test_no_candidates_give_no_scores(ranker, miller):
    nothing = ranker.hypotheses(miller[:0])
    scores = ranker.scores(nothing)
    assert len(scores) == 0
    assert ranker.model.explain(ranker.case, ranker.similarities, nothing, scores) == []


@pytest.mark.parametrize(
    ("name", "values"),
    [
        ("revel", (0.01, 0.2, 0.5, 0.7, 0.8, 0.99)),
        ("alphamissense", (0.05, 0.15, 0.5, 0.85, 0.995)),
        ("cadd", (0.1, 10, 20, 24, 26, 35)),
        ("spliceai", (0.0, 0.15, 0.3, 0.9)),
        ("frequency", (0.015, 0.002, 0.0005, 1e-5, np.nan)),
    ],
)
def test_a_higher_score_or_a_lower_frequency_never_lowers_a_gene(ranker, some_genes, name, values):
    """One allele of each gene changes, so that a gene's best allele or pair may become another."""
    rows = np.unique(some_genes.effects.gene, return_index=True)[1]
    ladder = np.array(
        [log_odds_by_gene(ranker, with_evidence(some_genes, rows, **{name: v})) for v in values]
    )
    assert (ladder[1:] >= ladder[:-1] - 1e-4).all()
    assert (ladder[-1] > ladder[0]).sum() > len(rows) / 4


def test_depth_and_quality_move_a_score_only_through_the_flags(ranker, some_genes):
    sound = replace(some_genes, flags=np.zeros_like(some_genes.flags))
    bare = replace(
        sound,
        calls=replace(
            sound.calls, depth=-np.ones_like(sound.calls.depth), quality=-np.ones_like(sound.calls.quality)
        ),
    )
    failed = replace(sound, flags=sound.flags | np.uint16(Flag.FAILED_FILTER))
    expected = log_odds_by_gene(ranker, sound)
    np.testing.assert_array_equal(log_odds_by_gene(ranker, bare), expected)
    assert (log_odds_by_gene(ranker, failed) < expected)[np.isfinite(expected)].all()


def test_clinvar_raises_a_pathogenic_allele_and_lowers_a_benign_one(pfeiffer):
    ranker, gene, allele = pfeiffer
    benign, none, pathogenic = (
        ranker.standing(gene, with_evidence(allele, 0, clinvar=said, clinvar_stars=2))[1]
        for said in (ClinVarClass.BENIGN, ClinVarClass.NONE, ClinVarClass.PATHOGENIC)
    )
    assert benign + 1 < none < pathogenic - 1


def test_a_de_novo_allele_outscores_one_of_unknown_origin(pfeiffer):
    ranker, _, allele = pfeiffer
    plain = ranker.hypotheses(allele)
    de_novo = replace(
        plain, genotypes=replace(plain.genotypes, notes=np.array([Note.DE_NOVO], dtype=np.uint16))
    )
    assert ranker.scores(de_novo).score[0] > ranker.scores(plain).score[0]


@pytest.mark.parametrize(
    ("alleles", "mode"),
    [([CFTR_NONSENSE, CFTR_IN_FRAME], Mode.AR_COMP_HET), ([CFTR_NONSENSE], Mode.AR_SINGLE)],
)
def test_a_gene_with_dominant_diseases_too_takes_the_mode_of_the_patients(starter37, alleles, mode):
    case = solved(starter37, "CFTR", ["HP:0012236", "HP:0001738", "HP:0004401", "HP:0002035"], alleles)
    ranker = Ranker(starter37, as_case(case))
    top = best(ranker, Planter.of([case], starter37).alleles(case))
    assert top.genotypes.mode[0] == mode
    assert diseases_of(starter37).id_of(ranker.scores(top).disease[0]) == "OMIM:219700"


def test_consequences_outside_the_training_are_ordered_sensibly(pfeiffer):
    ranker, gene, allele = pfeiffer

    def log_odds(term, kind=Kind.SMALL, **evidence):
        effects = replace(allele.effects, terms=np.array([term], dtype=np.uint32))
        alleles = replace(allele.alleles, kind=np.array([kind], dtype=np.uint8))
        return ranker.standing(
            gene, with_evidence(replace(allele, effects=effects, alleles=alleles), 0, **evidence)
        )[1]

    intron, duplication = (
        log_odds(Consequence.intron_variant),
        log_odds(Consequence.transcript_amplification, Kind.DUPLICATION),
    )
    assert classes_of(allele.effects)[0] == Class.MISSENSE
    assert intron < log_odds(Consequence.five_prime_UTR_variant) < duplication
    assert duplication < log_odds(Consequence.transcript_ablation, Kind.DELETION)
    assert log_odds(Consequence.intron_variant, spliceai=0.9) > intron + 5
    assert log_odds(Consequence.intron_variant, clinvar=ClinVarClass.PATHOGENIC) > intron + 5
