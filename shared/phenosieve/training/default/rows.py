"""The forest's training rows: each case's planted genotype, and a sample of the backgrounds' genotypes."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from phenosieve.bundle.reader import Bundle
from phenosieve.case.patient import Case, Patient
from phenosieve.columns import Columns, array_table
from phenosieve.inheritance.fit import fit_genotypes
from phenosieve.inheritance.genotypes import Genotypes, Mode
from phenosieve.inheritance.traits import gene_traits
from phenosieve.phenotype.diseases import DiseaseMode
from phenosieve.phenotype.information import BundleICTables
from phenosieve.phenotype.ontology import ontology_of
from phenosieve.scoring.default.diagnosis import diagnose
from phenosieve.scoring.default.facts import Facts, facts_of
from phenosieve.scoring.default.features import Comparison, genotype_features, link_posterior, other_alleles
from phenosieve.scoring.default.judge import genotypes_alleles
from phenosieve.scoring.default.network import Matrix, Network, PhenotypeWeights
from phenosieve.scoring.default.newcomers import organism_standing
from phenosieve.scoring.default.phenotype import findings_of, score_links
from phenosieve.scoring.default.profiles import profiles_of
from phenosieve.scoring.default.strength import weigh_alleles
from phenosieve.training.cases import SolvedCase
from phenosieve.training.default.backgrounds import TEST_EXOME, Background
from phenosieve.training.default.variations import as_unknown_genes
from phenosieve.training.planting import Planter, as_case
from phenosieve.variants.candidates import Candidates

HIDDEN = "hidden"  # the group of cases whose gene is treated as having no disease
_RIVALS = 140
_NEWCOMER_LOG_CHANCE = -9.0  # only steers the sampling


@array_table
class Rows(Columns):
    features: Matrix
    is_causal: NDArray[np.bool_]
    stands_for: NDArray[np.floating]  # how many genotypes of one exome
    in_test_exome: NDArray[np.bool_]
    case: NDArray[np.int64]


@array_table
class _Entries(Columns):
    genotypes: Genotypes
    allele: NDArray[np.floating]  # the allele model's log odds alone: no rule that reads the call
    others: NDArray[np.int64]
    share: NDArray[np.floating]  # of an exome
    in_test_exome: NDArray[np.bool_]


class RowMaker:
    """For one view of the bundle, and networks that were fitted without the genes of its cases."""

    def __init__(
        self, bundle: Bundle, phenotype: PhenotypeWeights, allele: Network, backgrounds: Sequence[Background]
    ) -> None:
        self.bundle, self.phenotype, self.allele = bundle, phenotype, allele
        self.exomes = [b.candidates for b in backgrounds if b.exome != TEST_EXOME]
        anyone = as_case(SolvedCase("", "", "", 0, 0, Patient(terms=[])))
        self.rivals = _Entries.concat(
            [
                self._entries(facts_of(bundle), anyone, b.candidates, b.exome.share, b.exome == TEST_EXOME)
                for b in backgrounds
            ]
        )

    def rows(
        self, number: int, solved: SolvedCase, planter: Planter, rng: np.random.Generator
    ) -> Rows | None:
        """None when the filters leave the case no genotype."""
        bundle, facts, tables = self.bundle, facts_of(self.bundle), BundleICTables(self.bundle)
        if solved.group == HIDDEN:
            facts = as_unknown_genes(facts, np.array([solved.gene]))
        if not len(own := self._planted(facts, solved, planter, self.exomes[rng.integers(len(self.exomes))])):
            return None
        findings = findings_of(ontology_of(bundle), tables, solved.patient)
        scores = score_links(self.phenotype, facts, profiles_of(bundle), findings)
        comparison = Comparison(scores, organism_standing(bundle, tables, scores.terms, facts.gene_count))
        posterior = link_posterior(self.phenotype, facts.without(planter.alleles(solved).alleles), scores)
        rivals, chance = self._sample(facts, posterior, solved.gene, rng)
        entries = _Entries.concat([own, rivals])
        genotypes = entries.genotypes
        diagnoses = diagnose(
            facts, posterior, genotypes.gene, genotypes.mode, np.ones(len(entries), dtype=bool)
        )
        return Rows(
            genotype_features(
                bundle, facts, comparison, posterior, diagnoses, genotypes, entries.allele, entries.others
            ),
            np.arange(len(entries)) == 0,
            entries.share / np.append(1, chance),
            entries.in_test_exome,
            np.full(len(entries), number),
        )

    def _sample(
        self, facts: Facts, posterior: Matrix, causal: int, rng: np.random.Generator
    ) -> tuple[_Entries, NDArray[np.floating]]:
        """The likelier rivals more often; returns the chance that each had."""
        genotypes = self.rivals.genotypes
        fitting = np.nan_to_num(
            diagnose(facts, posterior, genotypes.gene, genotypes.mode).fitting, nan=_NEWCOMER_LOG_CHANCE
        )
        merit = np.exp(0.5 * (fitting + self.rivals.allele)) * (genotypes.gene != causal)
        chance = np.minimum(_RIVALS * merit / merit.sum(), 1)
        chosen = rng.random(len(chance)) < chance
        return self.rivals[chosen], chance[chosen]

    def _planted(self, facts: Facts, solved: SolvedCase, planter: Planter, exome: Candidates) -> _Entries:
        """The genotype that describes the planted alleles best, among the exome's others in that gene."""
        candidates = planter.plant(solved, exome[exome.effects.gene == solved.gene])
        planted = np.arange(len(candidates)) < len(planter.alleles(solved))
        in_gene = candidates.effects.gene == solved.gene
        entries = self._entries(facts, as_case(solved), candidates[planted & in_gene], 1, False)
        entries = replace(entries, others=entries.others + np.count_nonzero(~planted))
        is_recessive_only = (
            facts.modes[solved.gene] & (DiseaseMode.DOMINANT | DiseaseMode.RECESSIVE).value
            == DiseaseMode.RECESSIVE.value
        )
        mode = entries.genotypes.mode
        merit = 2 * (mode == Mode.AR_COMP_HET.value) + (mode == Mode.AR_SINGLE.value) * (
            1 if is_recessive_only else -1
        )
        return entries[np.argsort(-merit, kind="stable")[:1]]

    def _entries(
        self, facts: Facts, case: Case, candidates: Candidates, share: float, in_test_exome: bool
    ) -> _Entries:
        evidence = weigh_alleles(self.allele, self.bundle, facts, candidates)
        genotypes = fit_genotypes(
            candidates, case, self.bundle.info.assembly, evidence.strength, gene_traits(self.bundle)
        ).genotypes
        return _Entries(
            genotypes,
            evidence.consequence[genotypes_alleles(genotypes)].mean(axis=0),
            other_alleles(genotypes, candidates, facts.gene_count),
            np.full(len(genotypes), float(share)),
            np.full(len(genotypes), in_test_exome),
        )
