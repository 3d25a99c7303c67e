"""Gives cases that name only a gene some of that gene's pathogenic alleles."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from phenosieve.bundle.reader import Bundle
from phenosieve.columns import Ragged
from phenosieve.genome import CONTIGS
from phenosieve.phenotype.diseases import DiseaseMode
from phenosieve.scoring.default.facts import facts_of
from phenosieve.training.cases import CausalAllele, SolvedCase
from phenosieve.variants.keys import allele_keys
from phenosieve.variants.lookup import pathogenic_alleles

_MISSENSE_PREFERENCE = 2.5  # ClinVar's well-reviewed alleles are more often truncating than patients' are
_GENOTYPES: dict[DiseaseMode, dict[tuple[str, ...], float]] = {
    DiseaseMode.DOMINANT: {("het",): 1.0},
    DiseaseMode.RECESSIVE: {("hom",): 0.5, ("het", "het"): 0.45, ("het",): 0.05},  # a second can be missed
    DiseaseMode.X_DOMINANT: {("het",): 1.0},
    DiseaseMode.X_RECESSIVE: {("hemi",): 1.0},
}


def with_drawn_alleles(
    cases: Sequence[SolvedCase], bundle: Bundle, rng: np.random.Generator
) -> Iterator[SolvedCase]:
    """A case is left out when its gene has too few alleles, or no stated inheritance."""
    facts, known = facts_of(bundle), pathogenic_alleles(bundle)
    assert known is not None and facts.sites is not None
    sites = facts.sites
    alleles = known.alleles[np.searchsorted(allele_keys(known.alleles), sites.allele)]
    of_gene = Ragged.from_pairs(sites.gene, np.arange(len(sites.gene)), facts.gene_count)
    for case in cases:
        if not (modes := [mode for mode in _GENOTYPES if facts.modes[case.gene] & mode.value]):
            continue
        genotypes = _GENOTYPES[modes[rng.integers(len(modes))]]
        zygosities = list(genotypes)[rng.choice(len(genotypes), p=list(genotypes.values()))]
        if len(rows := of_gene[case.gene]) < len(zygosities):
            continue
        odds = np.where(sites.is_missense[rows], _MISSENSE_PREFERENCE, 1)
        drawn = alleles[rng.choice(rows, len(zygosities), replace=False, p=odds / odds.sum())]
        spelled = zip(
            drawn.contig.tolist(), drawn.pos.tolist(), drawn.ref, drawn.alt, zygosities, strict=True
        )
        yield replace(case, alleles=tuple(CausalAllele(CONTIGS[row[0]], *row[1:]) for row in spelled))
