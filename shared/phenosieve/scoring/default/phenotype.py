"""Scores every gene-disease link against the patient's phenotypes."""

import numpy as np
from numpy.typing import NDArray

from phenosieve.case.patient import Patient
from phenosieve.columns import array_table, distinct
from phenosieve.phenotype.diseases import DiseaseMode
from phenosieve.phenotype.information import HPO_BY_DISEASE, ICTables
from phenosieve.phenotype.ontology import Ontology
from phenosieve.scoring.default import matching
from phenosieve.scoring.default.facts import Facts
from phenosieve.scoring.default.matching import Findings
from phenosieve.scoring.default.network import Matrix, PhenotypeWeights
from phenosieve.scoring.default.priors import (
    CLINVAR_PRIORS,
    GERMLINE_MODES,
    X_LINKED,
    clinvar_priors,
    has_mode,
    knowledge_priors,
    with_stand_ins,
)
from phenosieve.scoring.default.profiles import Links, Profiles, Summaries

# Fixed, not learnt: authors list the features of the diagnosis that their patient lacks, so in published
# cases an excluded term points *to* the disease. That is hindsight, which a clinic does not have.
_CONTRADICTION_WEIGHT = 0.25


@array_table
class LinkScores:
    """Each but `terms` runs along the links; log odds are on one scale."""

    terms: NDArray[np.int32]  # the patient's, without those that others imply
    by_term: NDArray[np.float16]  # [terms, links]: log likelihood ratio against the average disease
    likelihood: Matrix  # of the terms, the excluded terms, sex and onset together
    prior: Matrix  # but for ClinVar's part, which depends on the alleles that are being scored
    covered: Matrix  # share of the patient's information that the gene's diseases hold
    likeness: Matrix  # cosine of the patient and the disease


def findings_of(ontology: Ontology, tables: ICTables, patient: Patient) -> Findings:
    present = tables.lineages(HPO_BY_DISEASE, ontology.rows([term.id for term in patient.terms]).tolist())
    excluded = distinct(ontology.rows([term.id for term in patient.excluded]))
    lineages = ontology.ancestors.take(excluded)
    excluded_above = lineages.reduce(np.add, (lineages.values[:, None] == excluded).sum(axis=1))
    return Findings(
        matching.most_specific(present), excluded[excluded_above == 1], patient.sex, patient.onset_years
    )


def link_traits(links: Links, summaries: Summaries) -> Matrix:
    """[links, traits]: how fully the disease and its gene are described."""
    disease, gene = summaries[links.disease_profile], summaries[links.gene_profile]
    sizes = (disease.terms, disease.expected_terms, gene.terms, gene.expected_terms, disease.patients)
    columns = (*(np.log1p(size) / 3 for size in sizes), links.is_omim, np.log(links.disease_genes) / 3)
    return np.stack(columns, axis=1, dtype=np.float32)


def by_link(measures: Matrix, links: Links) -> Matrix:
    """[measures, profiles] -> [links, the disease's measures and then the gene's]"""
    return np.vstack(
        (measures.take(links.disease_profile, axis=1), measures.take(links.gene_profile, axis=1))
    ).T


def whole_inputs(measures: Matrix, links: Links, traits: Matrix, findings: Findings) -> Matrix:
    count = np.full((len(links), 1), np.log(len(findings.present)) / 2, dtype=np.float32)
    return np.hstack((by_link(measures, links), count, traits))


def demographic_inputs(links: Links, findings: Findings) -> Matrix:
    """[links, features]: how the age at onset and the sex fit the disease."""
    onset = np.log(np.float32(np.nan if findings.onset_years is None else findings.onset_years) + 0.5)
    earliest, latest = np.log(links.onset.T + 0.5)
    is_x_linked = has_mode(links.modes, X_LINKED)
    columns = (
        np.fmax(earliest - onset, 0),
        np.fmax(onset - latest, 0),
        (links.modes & np.uint16(GERMLINE_MODES) == DiseaseMode.X_RECESSIVE.value)
        & (findings.sex == "female"),
        is_x_linked & (findings.sex == "female"),
        is_x_linked & (findings.sex == "male"),
    )
    return np.stack(columns, axis=1, dtype=np.float32)


def score_links(
    weights: PhenotypeWeights, facts: Facts, profiles: Profiles, findings: Findings
) -> LinkScores:
    links = facts.links
    traits = link_traits(links, profiles.summaries)
    by_term = _term_scores(weights, profiles, links, traits, findings)
    whole = matching.whole_measures(profiles, findings)
    surprise = np.log1p(matching.contradiction(profiles, findings))
    likelihood = (
        by_term.sum(axis=0)
        + weights.whole(whole_inputs(whole, links, traits, findings))
        + demographic_inputs(links, findings) @ weights.demographic
        - _CONTRADICTION_WEIGHT * (surprise[links.disease_profile] + surprise[links.gene_profile]) / 2
    )
    knowledge = with_stand_ins(knowledge_priors(facts, profiles.summaries), facts.counts is not None)
    return LinkScores(
        terms=np.array([term.term for term in findings.present], dtype=np.int32),
        by_term=by_term.astype(np.float16),
        likelihood=likelihood,
        prior=knowledge @ weights.prior[:-CLINVAR_PRIORS],
        covered=whole[matching.WHOLE_MEASURES.index("covered"), links.gene_profile],
        likeness=whole[matching.WHOLE_MEASURES.index("cosine"), links.disease_profile],
    )


def full_prior(weights: PhenotypeWeights, facts: Facts, scores: LinkScores) -> Matrix:
    return scores.prior + clinvar_priors(facts, facts.links) @ weights.prior[-CLINVAR_PRIORS:]


def _term_scores(
    weights: PhenotypeWeights, profiles: Profiles, links: Links, traits: Matrix, findings: Findings
) -> Matrix:
    measured = 2 * len(matching.TERM_MEASURES)
    of_measures, of_link, of_term = np.split(weights.term.weights, [measured, measured + traits.shape[1]])
    from_link = np.ascontiguousarray((traits @ of_link + weights.term.bias).T)
    scores = np.empty((len(findings.present), len(links)), dtype=np.float32)
    for row, term, term_traits in zip(
        scores, findings.present, matching.term_traits(profiles, findings), strict=True
    ):
        hidden = of_measures.T @ by_link(matching.term_measures(profiles, term), links).T
        hidden += from_link
        hidden += (term_traits @ of_term)[:, None]
        row[:] = (
            weights.term.output @ np.maximum(hidden, 0, out=hidden) * np.exp(term_traits @ weights.emphasis)
        )
        row -= log_sum(row) - np.log(len(row))
    return scores


def log_sum(log_values: NDArray[np.floating]) -> float:
    highest = log_values.max()
    return float(highest + np.log(np.exp(log_values - highest).sum()))
