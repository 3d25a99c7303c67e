"""Simple ways to rank, for comparison."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from phenosieve.bundle.reader import Bundle
from phenosieve.case.patient import Patient
from phenosieve.genes import genes_of
from phenosieve.inheritance.genotypes import Genotypes, Mode
from phenosieve.phenotype.diseases import DiseaseMode, diseases_of
from phenosieve.phenotype.information import HPO_BY_DISEASE, HPO_BY_GENE, BundleICTables, ic_of
from phenosieve.phenotype.ontology import ontology_of
from phenosieve.phenotype.similarity import best_match_average, shared_information
from phenosieve.scoring.default.classes import Class, classes_of, is_truncating
from phenosieve.scoring.default.facts import facts_of
from phenosieve.scoring.default.priors import X_LINKED, has_mode
from phenosieve.variants.candidates import WEAK_CALL, Candidates
from phenosieve.variants.evidence import ClinVarClass

GeneScores = NDArray[np.floating]


@dataclass(frozen=True)
class Similarity:
    """For each gene, that of its most similar disease; 0 without one."""

    resnik: GeneScores  # best-match average
    phrank: GeneScores  # Jagadeesh et al. 2019


def similarity_of(bundle: Bundle, patient: Patient) -> Similarity:
    ontology, diseases = ontology_of(bundle), diseases_of(bundle)
    terms = ontology.rows([term.id for term in patient.terms])
    lineages = BundleICTables(bundle).lineages(HPO_BY_DISEASE, terms.tolist())
    resnik = np.nan_to_num(best_match_average(shared_information(ontology, lineages), diseases.terms))
    holders = bundle.remember(
        "diseases under terms", lambda: ontology.closed(diseases.terms).inverted(len(ontology))
    )
    implied = np.unique(ontology.ancestors.take(terms).values)
    shared, marginal = holders.take(implied), bundle.remember("marginal IC", lambda: _marginal_ic(bundle))
    phrank = np.bincount(shared.values, marginal[implied][shared.owners()], len(diseases))

    def by_gene(by_disease: NDArray[np.floating]) -> GeneScores:
        best = np.zeros(len(genes_of(bundle)))
        np.maximum.at(best, diseases.genes.values, by_disease[diseases.genes.owners()].astype(float))
        return best

    return Similarity(by_gene(resnik), by_gene(phrank.astype(float)))


def _marginal_ic(bundle: Bundle) -> NDArray[np.floating]:
    """What a term tells among the genes that have all its parents."""
    ontology, ic = ontology_of(bundle), ic_of(bundle, HPO_BY_GENE)
    genes = ontology.closed(diseases_of(bundle).terms_by_gene(len(genes_of(bundle)))).inverted(len(ontology))
    marginal = np.zeros(len(ontology))
    for term in np.flatnonzero(genes.lengths()):
        if len(parents := ontology.parents[term]) == 1:
            marginal[term] = ic[term] - ic[parents[0]]
        elif len(parents):
            with_all = np.count_nonzero(np.bincount(genes.take(parents).values) == len(parents))
            marginal[term] = np.log(with_all / len(genes[term]))
    return marginal


def blend(bundle: Bundle, similarity: Similarity, genotypes: Genotypes, candidates: Candidates) -> GeneScores:
    """For each genotype: similarity, severity and fit to the gene's inheritance, with fixed weights."""
    classes, known = (
        classes_of(candidates.effects),
        candidates.evidence.clinvar >= ClinVarClass.LIKELY_PATHOGENIC,
    )
    severity = np.select([known | is_truncating(classes), classes <= Class.OPEN], [1.0, 0.7], 0.3)
    severity *= np.where(candidates.flags & np.uint16(WEAK_CALL), 0.5, 1)
    modes = facts_of(bundle).modes[genotypes.gene]
    fits = np.select(
        [np.isin(genotypes.mode, (Mode.AR_HOM, Mode.AR_COMP_HET)), genotypes.mode == Mode.AD],
        [has_mode(modes, DiseaseMode.RECESSIVE), has_mode(modes, DiseaseMode.DOMINANT)],
        has_mode(modes, X_LINKED | DiseaseMode.MITOCHONDRIAL),
    )
    resnik = similarity.resnik[genotypes.gene] / similarity.resnik.max()
    return np.asarray(0.5 * resnik + 0.35 * severity[genotypes.first] + 0.15 * fits)
