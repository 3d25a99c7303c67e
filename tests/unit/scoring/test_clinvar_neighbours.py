"""ClinVar's other alleles are evidence; an allele's own record never reaches the model."""

from dataclasses import replace

import numpy as np
import pytest

from phenosieve.genes import genes_of
from phenosieve.genome import CONTIGS
from phenosieve.scoring.acmg import classify
from phenosieve.scoring.default.alleles import allele_inputs
from phenosieve.scoring.default.facts import facts_of
from phenosieve.scoring.default.pathogenic import Substitutions
from phenosieve.training.cases import CausalAllele
from phenosieve.training.planting import Planter, as_case
from phenosieve.variants.keys import allele_keys
from phenosieve.variants.lookup import pathogenic_alleles
from tests.support.planted import PFEIFFER_TERMS, Ranker, solved


@pytest.fixture(scope="module")
def sites(starter38):
    return facts_of(starter38).sites


def planted(bundle, substitution: Substitutions):
    known = pathogenic_alleles(bundle).alleles
    allele = known[allele_keys(known) == substitution.allele[0]]
    spelled = CausalAllele(CONTIGS[allele.contig[0]], int(allele.pos[0]), allele.ref[0], allele.alt[0])
    case = solved(bundle, genes_of(bundle).symbol[substitution.residue[0] >> 36], PFEIFFER_TERMS, [spelled])
    found = Planter.of([case], bundle).alleles(case)
    return case, found[found.effects.gene == case.gene]


def one_with(sites, at_residue, same_change):
    """A pathogenic substitution with so many at its residue, and so many with its amino acid."""
    listed = sites.substitutions[sites.substitutions.amino_acid > 0]

    def company(keys):
        _, group, counts = np.unique(keys, return_inverse=True, return_counts=True)
        return counts[group]

    wanted = (company(listed.residue) == at_residue) & (
        company(listed.residue * 128 + listed.amino_acid) == same_change
    )
    return listed[wanted][:1]


def test_an_allele_looks_as_it_would_if_clinvar_lacked_it(starter38, sites):
    own = one_with(sites, 2, 1)
    _, allele = planted(starter38, own)
    facts = facts_of(starter38)
    lacking = replace(
        facts.without(allele.alleles),
        sites=replace(
            sites,
            allele=np.where(sites.allele == own.allele[0], sites.allele + np.uint64(1 << 20), sites.allele),
            substitutions=sites.substitutions[sites.substitutions.allele != own.allele[0]],
        ),
    )
    assert lacking.counts.alleles.sum() == facts.counts.alleles.sum() - 1
    with_record, without = (
        allele_inputs(starter38, view, allele.alleles, allele.effects) for view in (facts, lacking)
    )
    np.testing.assert_array_equal(with_record, without)


@pytest.mark.parametrize(("at_residue", "same_change", "met"), [(1, 1, []), (2, 1, ["PM5"]), (2, 2, ["PS1"])])
def test_ps1_and_pm5_come_from_other_alleles_of_the_residue(starter38, sites, at_residue, same_change, met):
    case, allele = planted(starter38, one_with(sites, at_residue, same_change))
    ranker = Ranker(starter38, as_case(case))
    hypotheses = ranker.hypotheses(allele)
    criteria = classify(starter38, ranker.case, hypotheses, ranker.scores(hypotheses).disease)[0].criteria
    assert [c.code for c in criteria if c.status == "met" and c.code in ("PS1", "PM5")] == met
