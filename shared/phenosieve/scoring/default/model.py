"""The default model: for now a fixed-weight blend of Resnik similarity and variant severity."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from phenosieve.bundle.reader import Bundle
from phenosieve.case.options import ModelName
from phenosieve.case.patient import Case, Term
from phenosieve.genes import genes_of
from phenosieve.inheritance.genotypes import Mode
from phenosieve.phenotype.diseases import DiseaseMode, diseases_of
from phenosieve.phenotype.information import HPO_BY_DISEASE, BundleICTables, ICTables
from phenosieve.phenotype.ontology import ontology_of
from phenosieve.phenotype.similarity import best_match, best_match_average, shared_information
from phenosieve.results.model import Contribution, Explanation, TermMatch
from phenosieve.scoring.model import Hypotheses, Scores, Similarities
from phenosieve.variants.candidates import Candidates
from phenosieve.variants.evidence import ClinVarClass
from phenosieve.variants.terms import LOSS_OF_FUNCTION, Consequence


@dataclass(frozen=True)
class DefaultModel:
    bundle: Bundle
    version: str = "blend"
    strong_score: float | None = None

    def rankable_genes(self) -> NDArray[np.int32]:
        return np.unique(diseases_of(self.bundle).genes.values)

    def allele_strength(self, candidates: Candidates) -> NDArray[np.float32]:
        terms = candidates.effects.terms
        known = candidates.evidence.clinvar >= ClinVarClass.LIKELY_PATHOGENIC
        strong = known | (terms & LOSS_OF_FUNCTION > 0)
        coding = terms & (2 * Consequence.coding_sequence_variant - 1) > 0
        return np.select([strong, coding], [1.0, 0.7], 0.3).astype(np.float32)

    def compare(self, case: Case, tables: ICTables) -> Similarities:
        ontology, diseases = ontology_of(self.bundle), diseases_of(self.bundle)
        lineages = tables.lineages(HPO_BY_DISEASE, ontology.rows([t.id for t in case.patient.terms]).tolist())
        resnik = np.nan_to_num(best_match_average(shared_information(ontology, lineages), diseases.terms))
        linked = diseases.genes.owners()
        order = np.argsort(resnik[linked], kind="stable")
        disease = np.full(len(genes_of(self.bundle)), -1, dtype=np.int32)
        disease[diseases.genes.values[order]] = linked[order]
        return {"disease": disease, "resnik": np.where(disease < 0, 0, resnik[disease] / resnik.max())}

    def score(self, case: Case, similarities: Similarities, hypotheses: Hypotheses) -> Scores:
        score, disease = similarities["resnik"][hypotheses.gene], similarities["disease"][hypotheses.gene]
        genotypes, candidates = hypotheses.genotypes, hypotheses.candidates
        if genotypes is not None and candidates is not None:
            recessive = diseases_of(self.bundle).modes[disease] & DiseaseMode.RECESSIVE > 0
            fits = recessive == np.isin(genotypes.mode, (Mode.AR_HOM, Mode.AR_COMP_HET))
            score = 0.6 * score + 0.25 * self.allele_strength(candidates)[genotypes.first] + 0.15 * fits
        return Scores(score.astype(np.float32), np.zeros(len(score), dtype=np.float32), disease)

    def explain(
        self, case: Case, similarities: Similarities, hypotheses: Hypotheses, scores: Scores
    ) -> list[Explanation]:
        return [
            Explanation(
                matches=self._matches(case, disease),
                contributions=[Contribution(evidence="phenotype", value=similarities["resnik"][gene])],
            )
            for gene, disease in zip(hypotheses.gene, scores.disease, strict=True)
        ]

    def _matches(self, case: Case, disease: int) -> list[TermMatch]:
        if disease < 0:
            return []
        ontology = ontology_of(self.bundle)
        rows = ontology.rows([term.id for term in case.patient.terms]).tolist()
        matches = []
        for term, lineage in zip(
            case.patient.terms, BundleICTables(self.bundle).lineages(HPO_BY_DISEASE, rows), strict=True
        ):
            if match := best_match(ontology, lineage, diseases_of(self.bundle).terms[disease]):
                matched, common = (
                    Term(id=ontology.id_of(row), label=ontology.label[row])
                    for row in (match.term, match.ancestor)
                )
                similarity = match.ic / lineage.own_ic
                matches.append(
                    TermMatch(
                        patient_term=term, matched_term=matched, common_ancestor=common, similarity=similarity
                    )
                )
            else:
                matches.append(TermMatch(patient_term=term))
        return matches


def load(name: ModelName, bundle: Bundle) -> DefaultModel:
    return DefaultModel(bundle)
