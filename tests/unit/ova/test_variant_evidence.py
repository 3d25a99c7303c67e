from dataclasses import replace

import numpy as np
import pytest

from phenosieve.genes import genes_of
from phenosieve.inheritance.genotypes import Genotypes, Mode, Note
from phenosieve.scoring.ova.variants import allele_log_odds, genotype_log_odds
from phenosieve.training.planting import read_exome
from phenosieve.variants.candidates import Flag
from phenosieve.variants.evidence import ClinVarClass
from phenosieve.variants.terms import Consequence


@pytest.fixture(scope="module")
def pair(starter37, miller_vcf):
    """The example's two missense alleles of DHODH, with nothing known for or against them."""
    found = read_exome(miller_vcf, starter37)
    found = found[np.isin(found.alleles.pos, (72050942, 72055110))]
    assert found.effects.gene.tolist() == [genes_of(starter37).find("DHODH")] * 2
    return replace(found, flags=np.zeros(2, np.uint16))


def changed(table, **columns):
    return replace(
        table, **{name: np.array(values, getattr(table, name).dtype) for name, values in columns.items()}
    )


def test_alleles(pair):
    def with_evidence(**columns):
        return allele_log_odds(replace(pair, evidence=changed(pair.evidence, **columns)))

    effects = changed(pair.effects, terms=[Consequence.stop_gained, Consequence.synonymous_variant])
    assert allele_log_odds(pair) == pytest.approx([0, 0])
    assert allele_log_odds(replace(pair, effects=effects)) == pytest.approx([2, -3])
    assert allele_log_odds(changed(pair, flags=[Flag.LOW_DEPTH, 0])) == pytest.approx([-2, 0])
    assert with_evidence(frequency=[1e-5, 0.01]) == pytest.approx([0, -2], abs=1e-5)
    assert with_evidence(clinvar=[ClinVarClass.PATHOGENIC, ClinVarClass.BENIGN]) == pytest.approx([5, -4])


def test_genotypes(pair):
    genotypes = Genotypes(
        gene=pair.effects.gene[[0, 0]],
        mode=np.array([Mode.AD, Mode.AR_COMP_HET], np.uint8),
        first=np.array([0, 0], np.int32),
        second=np.array([-1, 1], np.int32),
        notes=np.array([Note.DE_NOVO, Note.IN_TRANS], np.uint16),
    )
    unknown, recessive = np.zeros((2, genotypes.gene[0] + 1), bool) | [[False], [True]]
    weak_second, crowded = changed(pair, flags=[0, Flag.LOW_DEPTH]), pair[np.array([0, 1, 1, 1])]
    assert genotype_log_odds(genotypes, weak_second, unknown) == pytest.approx([3, 0.5])
    assert genotype_log_odds(genotypes, pair, recessive) == pytest.approx([0.5, 1.5])
    assert genotype_log_odds(genotypes, crowded, unknown)[0] == pytest.approx(3 - np.log(2))
    assert not len(genotype_log_odds(genotypes[:0], pair[:0], unknown))
