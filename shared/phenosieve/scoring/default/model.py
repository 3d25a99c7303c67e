"""The default model."""

import hashlib
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from weakref import WeakKeyDictionary

import numpy as np
from numpy.typing import NDArray

from phenosieve.bundle.reader import Bundle
from phenosieve.case.options import ModelName
from phenosieve.case.patient import Case
from phenosieve.columns import distinct
from phenosieve.npy import assemble, flatten, unpack
from phenosieve.phenotype.information import ICTables
from phenosieve.phenotype.ontology import ontology_of
from phenosieve.results.model import Explanation
from phenosieve.scoring.default import explain
from phenosieve.scoring.default.diagnosis import diagnose
from phenosieve.scoring.default.facts import Facts, facts_of
from phenosieve.scoring.default.features import Comparison, link_posterior
from phenosieve.scoring.default.judge import Dossier, compile_dossier, forest_log_odds, with_best_description
from phenosieve.scoring.default.network import FOREST_FILE, SHIPPED_MODEL, WEIGHTS_FILE, Matrix, Weights
from phenosieve.scoring.default.newcomers import likely_company, newcomer_order, organism_standing
from phenosieve.scoring.default.phenotype import findings_of, full_prior, log_sum, score_links
from phenosieve.scoring.default.profiles import profiles_of
from phenosieve.scoring.default.protein import page_in_sequences
from phenosieve.scoring.default.rules import LogOdds
from phenosieve.scoring.default.strength import AlleleEvidence, weigh_alleles
from phenosieve.scoring.forest import Forest
from phenosieve.scoring.model import Hypotheses, Scores, Similarities
from phenosieve.variants.candidates import Candidates

STRONG_SCORE = 0.5
_NEWCOMER_LOG_CHANCE = -12.0  # without a VCF, of a gene that has no disease


@dataclass(frozen=True)
class DefaultModel:
    bundle: Bundle
    facts: Facts
    folder: Path = SHIPPED_MODEL

    @cached_property
    def weights(self) -> Weights:
        return unpack(Weights, (self.folder / WEIGHTS_FILE).read_bytes())

    @cached_property
    def forest(self) -> Forest:
        return Forest(self.folder / FOREST_FILE)

    @cached_property
    def _weighed(self) -> WeakKeyDictionary[Candidates, AlleleEvidence]:
        return WeakKeyDictionary()

    @cached_property
    def version(self) -> str:
        trained = b"".join((self.folder / name).read_bytes() for name in (WEIGHTS_FILE, FOREST_FILE))
        return f"default-{hashlib.sha256(trained).hexdigest()[:12]}"

    @property
    def strong_score(self) -> float:
        return STRONG_SCORE

    def rankable_genes(self) -> NDArray[np.int32]:
        return distinct(self.facts.links.gene)

    def allele_strength(self, candidates: Candidates) -> NDArray[np.float32]:
        self._weighed[candidates] = weigh_alleles(self.weights.allele, self.bundle, self.facts, candidates)
        return self._weighed[candidates].strength

    def compare(self, case: Case, tables: ICTables) -> Similarities:
        findings = findings_of(ontology_of(self.bundle), tables, case.patient)
        links = score_links(self.weights.phenotype, self.facts, profiles_of(self.bundle), findings)
        return flatten(
            Comparison(links, organism_standing(self.bundle, tables, links.terms, self.facts.gene_count))
        )

    def prepare(self, case: Case, similarities: Similarities) -> None:
        _ = self.forest, self.version, self.facts.modes, self.facts.mechanisms, self.facts.acts_alone
        page_in_sequences(self.bundle)
        likely_company(self.bundle, self.facts, assemble(Comparison, similarities.__getitem__).links)

    def score(self, case: Case, similarities: Similarities, hypotheses: Hypotheses) -> Scores:
        comparison = assemble(Comparison, similarities.__getitem__)
        if dossier := self._dossier(comparison, hypotheses):
            link = dossier.diagnoses.link
            log_odds = self._log_odds(dossier.features) + dossier.family + dossier.crowding
            order = with_best_description(log_odds, dossier)
            score = np.exp(-np.logaddexp(0, -order))
        else:
            posterior = link_posterior(self.weights.phenotype, self.facts, comparison.links)
            diagnoses = diagnose(self.facts, posterior, hypotheses.gene)
            link, newcomers = diagnoses.link, newcomer_order(comparison.organisms[:, hypotheses.gene])
            order = np.where(link >= 0, diagnoses.posterior, _NEWCOMER_LOG_CHANCE + newcomers)
            score = np.exp(np.minimum(order, 0))
        return Scores(score.astype(np.float32), order.astype(np.float32), self._diseases(link))

    def explain(
        self, case: Case, similarities: Similarities, hypotheses: Hypotheses, scores: Scores
    ) -> list[Explanation]:
        if not len(hypotheses.gene):
            return []
        comparison = assemble(Comparison, similarities.__getitem__)
        by_link = full_prior(self.weights.phenotype, self.facts, comparison.links)
        prior = diagnose(self.facts, by_link - log_sum(by_link), hypotheses.gene).posterior
        average = -np.log(len(self.rankable_genes()))
        if dossier := self._dossier(comparison, hypotheses):
            diagnoses, steps = (
                dossier.diagnoses,
                explain.genotype_steps(dossier, prior, average, self._log_odds),
            )
        else:
            diagnoses = diagnose(
                self.facts,
                link_posterior(self.weights.phenotype, self.facts, comparison.links),
                hypotheses.gene,
            )
            steps = [(explain.GENE_PRIOR, prior - average), (explain.PHENOTYPES, diagnoses.posterior - prior)]
        link = diagnoses.link
        return explain.explanations(
            self.bundle, case.patient, comparison.links, hypotheses.gene, link, self._diseases(link), steps
        )

    def _dossier(self, comparison: Comparison, hypotheses: Hypotheses) -> Dossier | None:
        genotypes, candidates = hypotheses.genotypes, hypotheses.candidates
        if genotypes is None or candidates is None:
            return None
        weighed = self._weighed.get(candidates)
        return compile_dossier(
            self.weights, self.bundle, self.facts, comparison, genotypes, candidates, weighed
        )

    def _log_odds(self, features: Matrix) -> LogOdds:
        return forest_log_odds(self.forest, self.weights.calibration, features)

    def _diseases(self, link: NDArray[np.int64]) -> NDArray[np.int32]:
        return np.where(link >= 0, self.facts.links.disease[link], -1).astype(np.int32)


def load(name: ModelName, bundle: Bundle) -> DefaultModel:
    return DefaultModel(bundle, facts_of(bundle))
