"""The models `ova`, `ova-weighted` and `ova-average`."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from phenosieve.bundle.reader import Bundle
from phenosieve.case.options import ModelName
from phenosieve.case.patient import Case
from phenosieve.columns import distinct
from phenosieve.errors import InputError
from phenosieve.genes import Locus, genes_of
from phenosieve.npy import assemble, flatten
from phenosieve.phenotype.diseases import diseases_of
from phenosieve.phenotype.information import ICTables
from phenosieve.phenotype.ontology import ontology_of
from phenosieve.phenotype.phenomenet import SPECIES
from phenosieve.phenotype.profiles import Domain
from phenosieve.results.model import Contribution, Explanation
from phenosieve.scoring.model import Hypotheses, Scores, Similarities
from phenosieve.scoring.ova import combine, explain
from phenosieve.scoring.ova.comparison import Comparison, compare_genes
from phenosieve.scoring.ova.features import Knowledge
from phenosieve.scoring.ova.forest import FOREST_FILE, load_forest
from phenosieve.scoring.ova.seeds import best_fitting_diseases
from phenosieve.scoring.ova.variants import allele_log_odds, genotype_log_odds
from phenosieve.scoring.pvp.evidence import term_matches
from phenosieve.variants.candidates import Candidates

Combiner = Callable[[NDArray[np.float32]], NDArray[np.float32]]


@dataclass(frozen=True)
class OvaModel:
    name: ModelName
    bundle: Bundle
    strong_score: float | None = None

    @property
    def version(self) -> str:
        forest = f"-{self.bundle.info.files[FOREST_FILE].sha256[:8]}" if self.name == "ova" else ""
        return f"{self.name}-1{forest}"

    @cached_property
    def _log_odds(self) -> Combiner:
        if self.name == "ova":
            return load_forest(self.bundle).log_odds
        return combine.average_log_odds if self.name == "ova-average" else combine.weighted_log_odds

    def rankable_genes(self) -> NDArray[np.int32]:
        rankable = genes_of(self.bundle).locus == Locus.PROTEIN_CODING
        rankable[diseases_of(self.bundle).genes.values] = True
        return np.flatnonzero(rankable).astype(np.int32)

    def allele_strength(self, candidates: Candidates) -> NDArray[np.float32]:
        return _probability(allele_log_odds(candidates))

    def compare(self, case: Case, tables: ICTables) -> Similarities:
        phenotypes = distinct(ontology_of(self.bundle).rows([term.id for term in case.patient.terms]))
        genes = distinct(np.array(case.panel, dtype=np.int32)) if case.panel else self.described_genes
        known = Knowledge.of(self.bundle)
        return flatten(compare_genes(self.bundle, tables, known, phenotypes, genes, case.seed_genes))

    @cached_property
    def described_genes(self) -> NDArray[np.int32]:
        described = np.any([p.terms.lengths() for p in Knowledge.of(self.bundle).profiles.values()], axis=0)
        described[self.rankable_genes()] = True
        return np.flatnonzero(described).astype(np.int32)

    def prepare(self, case: Case, similarities: Similarities) -> None:
        _ = self._log_odds

    def score(self, case: Case, similarities: Similarities, hypotheses: Hypotheses) -> Scores:
        comparison = assemble(Comparison, similarities.__getitem__)
        genes = distinct(hypotheses.gene)
        features, row = comparison.of(genes), np.searchsorted(genes, hypotheses.gene)
        log_odds = self._log_odds(features)[row] + _variant_log_odds(hypotheses, comparison)
        tie_break = combine.weighted_average(features)[row]
        disease = comparison.disease[hypotheses.gene]
        if hypotheses.genotypes is not None and case.patient.terms:
            disease = best_fitting_diseases(
                diseases_of(self.bundle), comparison.disease_fit, hypotheses.genotypes
            )
        return Scores(_probability(log_odds), tie_break, disease)

    def explain(
        self, case: Case, similarities: Similarities, hypotheses: Hypotheses, scores: Scores
    ) -> list[Explanation]:
        comparison = assemble(Comparison, similarities.__getitem__)
        query, genes = comparison.query, hypotheses.gene
        moves = explain.contributions(self._log_odds, comparison.of(genes), comparison.ordinary)
        if hypotheses.genotypes is not None:
            for listed, value in zip(moves, _variant_log_odds(hypotheses, comparison).tolist(), strict=True):
                listed.append(Contribution(evidence="variant", value=round(value, 3)))
        links = explain.functional_links(self.bundle, query, genes)
        matches = term_matches(self.bundle, query.phenotypes, genes.tolist(), SPECIES)
        return [
            Explanation(
                matches=matches[row],
                links=links[row],
                neighbours=explain.seed_neighbours(self.bundle, query, gene),
                contributions=moves[row],
            )
            for row, gene in enumerate(genes.tolist())
        ]


def _variant_log_odds(hypotheses: Hypotheses, comparison: Comparison) -> NDArray[np.float32]:
    if hypotheses.genotypes is None or hypotheses.candidates is None:
        return np.zeros(len(hypotheses.gene), dtype=np.float32)
    return genotype_log_odds(hypotheses.genotypes, hypotheses.candidates, comparison.is_recessive)


def _probability(log_odds: NDArray[np.float32]) -> NDArray[np.float32]:
    return np.asarray(1 / (1 + np.exp(-log_odds.astype(np.float64))), dtype=np.float32)


def has_ova_tables(bundle: Bundle) -> bool:
    return bundle.has(Domain.PROCESS.profiles_table) and bundle.has(Domain.HUMAN_PHENOTYPE.profiles_table)


def load(name: ModelName, bundle: Bundle) -> OvaModel:
    if not has_ova_tables(bundle):
        raise InputError(
            f"The model {name} needs GO annotations, which the bundle `{bundle.info.name}` lacks. "
            f"Run: phenosieve bundle build full --assembly {bundle.info.assembly}",
            field="model",
        )
    if name == "ova" and not bundle.has(FOREST_FILE):
        raise InputError(
            "The bundle has no forest for the model ova. Run `phenosieve train`, or use ova-weighted.",
            field="model",
        )
    return OvaModel(name, bundle)
