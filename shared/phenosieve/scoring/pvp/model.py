"""The models `pvp`, `pvp-human` and `pvp-model`."""

from dataclasses import dataclass
from functools import cached_property
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from phenosieve.bundle.reader import Bundle
from phenosieve.case.options import ModelName
from phenosieve.case.patient import Case
from phenosieve.columns import array_table
from phenosieve.errors import InputError
from phenosieve.genes import genes_of
from phenosieve.inheritance.genotypes import Genotypes
from phenosieve.npy import assemble, flatten
from phenosieve.phenotype.diseases import diseases_of
from phenosieve.phenotype.information import ICTables
from phenosieve.phenotype.ontology import ontology_of
from phenosieve.phenotype.phenomenet import (
    PHENOMENET,
    gene_phenotypes_of,
    has_phenomenet,
    in_phenomenet,
    patient_lineages,
    similarities_to,
)
from phenosieve.phenotype.similarity import best_match_average, shared_information
from phenosieve.results.model import Contribution, Explanation, TermMatch
from phenosieve.schema import Record
from phenosieve.scoring.forest import Forest
from phenosieve.scoring.model import Hypotheses, Scores, Similarities
from phenosieve.scoring.ova.seeds import best_diseases, best_fitting_diseases
from phenosieve.scoring.pvp import features, modes
from phenosieve.scoring.pvp.evidence import term_matches
from phenosieve.scoring.pvp.features import MODELS, Inheritance, Pathogenicity
from phenosieve.variants.candidates import WEAK_CALL, Candidates

# The paper has no feature for the quality of a call, and the pipeline keeps weak ones.
_WEAK_CALL_WEIGHT = 0.5
_HIGH_CADD = 40
_EVIDENCE_COLUMNS = {"phenotype": ("similarity",), "variant": features.SCORES}
_TRAIN = "Run: phenosieve train --bundle DIR"


class Card(Record):
    """How a forest was fitted; it lies beside the forest."""

    format_version: Literal[1] = 1
    pathogenicity: Pathogenicity
    negatives: str
    genotypes: int


@array_table
class Comparison:
    """What the similarity stage hands on."""

    similarity: NDArray[np.float32]  # for each gene: 1 for the patient's best, NaN without phenotypes
    disease_similarity: NDArray[np.float32]
    flags: NDArray[np.bool_]  # HIGH_LEVEL


def forest_file(name: str) -> str:
    return f"models/{name}.onnx"


def card_file(name: str) -> str:
    return f"models/{name}.json"


@dataclass(frozen=True)
class PvpModel:
    name: str
    bundle: Bundle
    strong_score: float | None = None

    @property
    def version(self) -> str:
        checksum = self.bundle.info.files[forest_file(self.name)].sha256
        return f"{self.name}-{self._card.pathogenicity}-{checksum[:8]}"

    @cached_property
    def _card(self) -> Card:
        try:
            return Card.model_validate_json(self.bundle.path(card_file(self.name)).read_bytes())
        except ValueError as error:
            raise InputError(f"The forest of {self.name} is of another version. {_TRAIN}") from error

    @cached_property
    def _forest(self) -> Forest:
        return Forest(self.bundle.path(forest_file(self.name)))

    def rankable_genes(self) -> NDArray[np.int32]:
        phenotypes = gene_phenotypes_of(self.bundle)
        described = np.any([phenotypes.of(species).lengths() for species in MODELS[self.name]], axis=0)
        return np.flatnonzero(described).astype(np.int32)

    def allele_strength(self, candidates: Candidates) -> NDArray[np.float32]:
        strength = features.severity(candidates.effects)
        if self._card.pathogenicity == "scores":
            cadd = self._pathogenicity(candidates)[:, features.SCORES.index("cadd")]
            strength = np.where(np.isnan(cadd), strength, np.clip(cadd / _HIGH_CADD, 0, 1))
        return strength * _call_weight(candidates)

    def compare(self, case: Case, tables: ICTables) -> Similarities:
        bundle, phenomenet = self.bundle, ontology_of(self.bundle, PHENOMENET)
        patient = patient_lineages(bundle, tables, self._hpo_rows(case))
        disease_terms = in_phenomenet(bundle, diseases_of(bundle).terms)
        comparison = Comparison(
            similarity=similarities_to(bundle, patient).best(MODELS[self.name]),
            disease_similarity=best_match_average(shared_information(phenomenet, patient), disease_terms),
            flags=features.high_level_flags(phenomenet, patient),
        )
        return flatten(comparison)

    def prepare(self, case: Case, similarities: Similarities) -> None:
        _ = self._forest

    def score(self, case: Case, similarities: Similarities, hypotheses: Hypotheses) -> Scores:
        comparison = assemble(Comparison, similarities.__getitem__)
        similarity = np.nan_to_num(comparison.similarity[hypotheses.gene])
        diseases, genotypes, candidates = (
            diseases_of(self.bundle),
            hypotheses.genotypes,
            hypotheses.candidates,
        )
        if genotypes is None or candidates is None:
            disease = best_diseases(diseases, comparison.disease_similarity, hypotheses.gene)
            return Scores(similarity, np.zeros_like(similarity), disease)
        disease = best_fitting_diseases(diseases, comparison.disease_similarity, genotypes)
        fits_mode = self._inheritance(case, genotypes) == modes.as_tried(genotypes)
        tie_break = similarity + self.allele_strength(candidates)[genotypes.first] + fits_mode
        return Scores(self._votes(case, comparison, genotypes, candidates), tie_break, disease)

    def explain(
        self, case: Case, similarities: Similarities, hypotheses: Hypotheses, scores: Scores
    ) -> list[Explanation]:
        """A contribution is what the score loses when that evidence is missing."""
        comparison = assemble(Comparison, similarities.__getitem__)
        genotypes, candidates = hypotheses.genotypes, hypotheses.candidates
        moves = {"phenotype": scores.score}
        if genotypes is not None and candidates is not None:
            moves = {
                evidence: np.subtract(
                    scores.score, self._votes(case, comparison, genotypes, candidates, hidden)
                )
                for evidence, hidden in _EVIDENCE_COLUMNS.items()
            }
        matches = term_matches(self.bundle, self._hpo_rows(case), hypotheses.gene.tolist(), MODELS[self.name])
        return [
            Explanation(
                matches=self._with_unmatched(case, found),
                contributions=[Contribution(evidence=e, value=round(float(moves[e][row]), 3)) for e in moves],
            )
            for row, found in enumerate(matches)
        ]

    def _votes(
        self,
        case: Case,
        comparison: Comparison,
        genotypes: Genotypes,
        candidates: Candidates,
        hidden: tuple[str, ...] = (),
    ) -> NDArray[np.float32]:
        """A recessive pair is the mean of its two alleles, each scored as if homozygous."""
        inheritance, calls = self._inheritance(case, genotypes), candidates.calls
        paired = (genotypes.second >= 0) & (inheritance == Inheritance.RECESSIVE)
        owner = np.concatenate([np.arange(len(genotypes)), np.flatnonzero(paired)])
        allele = np.concatenate([genotypes.first, genotypes.second[paired]])
        rows = features.feature_rows(
            inheritance=inheritance[owner],
            pathogenicity=self._pathogenicity(candidates)[allele],
            similarity=comparison.similarity[genotypes.gene[owner]],
            homozygous=paired[owner] | (calls.copies[allele, 0] >= calls.ploidy[allele, 0]),
            flags=comparison.flags,
        )
        rows[:, [features.FEATURES.index(name) for name in hidden]] = np.nan
        votes = self._forest.predict(rows) * _call_weight(candidates)[allele]
        return np.asarray(np.bincount(owner, votes) / (1 + paired), dtype=np.float32)

    def _inheritance(self, case: Case, genotypes: Genotypes) -> NDArray[np.int64]:
        if case.options.inheritance != "any" or "human" not in MODELS[self.name]:
            return modes.as_tried(genotypes)
        return modes.as_known(genotypes, diseases_of(self.bundle), len(genes_of(self.bundle)))

    def _pathogenicity(self, candidates: Candidates) -> NDArray[np.float32]:
        kind = self._card.pathogenicity
        return features.pathogenicity_columns(kind, candidates.effects, candidates.evidence.predictions)

    def _with_unmatched(self, case: Case, found: list[TermMatch]) -> list[TermMatch]:
        matched, first = {match.patient_term.id for match in found}, MODELS[self.name][0]
        return found + [
            TermMatch(species=first, patient_term=t) for t in case.patient.terms if t.id not in matched
        ]

    def _hpo_rows(self, case: Case) -> NDArray[np.int32]:
        return ontology_of(self.bundle).rows([term.id for term in case.patient.terms])


def _call_weight(candidates: Candidates) -> NDArray[np.float32]:
    return np.where(candidates.flags & WEAK_CALL, _WEAK_CALL_WEIGHT, 1).astype(np.float32)


def require_phenomenet(bundle: Bundle, name: str) -> None:
    if not has_phenomenet(bundle):
        assembly = bundle.info.assembly
        raise InputError(
            f"The model {name} needs PhenomeNET, which the bundle `{bundle.info.name}` lacks. Run: "
            f"phenosieve bundle build full --assembly {assembly} && phenosieve train --assembly {assembly}",
            field="model",
        )


def load(name: ModelName, bundle: Bundle) -> PvpModel:
    require_phenomenet(bundle, name)
    if not bundle.has(forest_file(name)):
        raise InputError(f"The bundle has no forest for the model {name}. {_TRAIN}", field="model")
    return PvpModel(name, bundle)
