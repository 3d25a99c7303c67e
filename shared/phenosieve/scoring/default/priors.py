"""How often a gene's disease is the diagnosis, whatever the patient's terms."""

import numpy as np
from numpy.typing import NDArray

from phenosieve.phenotype.diseases import DiseaseMode
from phenosieve.scoring.default.facts import Facts
from phenosieve.scoring.default.network import Matrix
from phenosieve.scoring.default.profiles import Links, Summaries

X_LINKED = DiseaseMode.X_DOMINANT | DiseaseMode.X_RECESSIVE
GERMLINE_MODES = DiseaseMode.CONTIGUOUS_GENES - 1
CLINVAR_PRIORS = 3
_TYPICAL_OBSERVED_MISSENSE = 250


def has_mode(modes: NDArray[np.uint16], any_of: int) -> NDArray[np.bool_]:
    return (modes & np.uint16(any_of)).astype(bool)


def knowledge_priors(facts: Facts, summaries: Summaries) -> Matrix:
    """[links, features]. The size and date of the cited cohorts are left out: they tell who was curated."""
    links, gene = facts.links, facts.links.gene
    omim_diseases = np.bincount(gene, links.is_omim)[gene]
    observed = np.nan_to_num(facts.constraint.observed_missense[gene], nan=_TYPICAL_OBSERVED_MISSENSE)
    columns = (
        np.log1p(summaries.terms[links.disease_profile]) / 3,
        np.log1p(summaries.terms[links.gene_profile]) / 3,
        np.log(np.bincount(gene)[gene]),
        np.log1p(omim_diseases),
        omim_diseases == 0,
        links.is_omim,
        np.log(links.disease_genes) / 3,
        links.is_risk_factor,
        links.confidence == 3,
        links.confidence > 0,
        links.disease < 0,
        has_mode(links.modes, DiseaseMode.DOMINANT),
        has_mode(links.modes, DiseaseMode.RECESSIVE),
        has_mode(links.modes, X_LINKED),
        ~has_mode(links.modes, GERMLINE_MODES),
        has_mode(links.modes, DiseaseMode.SOMATIC | DiseaseMode.MULTIFACTORIAL),
        np.nan_to_num(facts.constraint.loeuf[gene], nan=1),
        np.log((observed + 10) / _TYPICAL_OBSERVED_MISSENSE),
    )
    return np.stack(columns, axis=1, dtype=np.float32)


def clinvar_priors(facts: Facts, links: Links) -> Matrix:
    """[links, CLINVAR_PRIORS]"""
    if (counts := facts.counts) is None:
        return np.zeros((len(links), CLINVAR_PRIORS), dtype=np.float32)
    of_gene = counts.alleles[links.gene]
    of_disease = np.where(links.disease >= 0, np.minimum(counts.by_disease[links.disease], of_gene), 0)
    columns = (np.log1p(of_gene * counts.scale) / 2, np.log1p(of_disease * counts.scale) / 2, of_gene == 0)
    return np.stack(columns, axis=1, dtype=np.float32)


def with_stand_ins(knowledge: Matrix, has_clinvar: bool) -> Matrix:
    """Without ClinVar the other features count for more, through a second set of weights."""
    return np.hstack((knowledge, knowledge * np.float32(0 if has_clinvar else 0.5)))
