"""The forest's inputs, one row a genotype. A gene's identity and the quality of calls are not among them."""

import numpy as np
from numpy.typing import NDArray

from phenosieve.bundle.reader import Bundle
from phenosieve.columns import array_table
from phenosieve.inheritance.genotypes import Genotypes, Mode
from phenosieve.phenotype.phenomenet import MODEL_ORGANISMS
from phenosieve.scoring.default.classes import Class, classes_of
from phenosieve.scoring.default.diagnosis import Diagnoses, diagnose
from phenosieve.scoring.default.facts import Facts
from phenosieve.scoring.default.network import Matrix, PhenotypeWeights
from phenosieve.scoring.default.newcomers import functional_signals
from phenosieve.scoring.default.phenotype import LinkScores, full_prior, log_sum
from phenosieve.scoring.default.rules import LogOdds
from phenosieve.scoring.ova.signals import SIGNALS
from phenosieve.variants.alleles import Kind
from phenosieve.variants.candidates import Candidates

PHENOTYPE = ("fitting", "posterior", "covered", "likeness")
PATIENT = ("best_posterior", "best_likeness", "term_count")
GENOTYPE = ("has_disease", "is_homozygous", "is_pair", "is_lone", "is_x_linked", "is_single")
TOLERANCE = ("loeuf", "missense_z", "recessive_probability", "observed_missense", "other_alleles")
FEATURES = (*PHENOTYPE, *PATIENT, *GENOTYPE, "misfit", "allele", *TOLERANCE, *MODEL_ORGANISMS, *SIGNALS)


@array_table
class Comparison:
    """All that follows from the phenotypes."""

    links: LinkScores
    organisms: Matrix  # [MODEL_ORGANISMS, genes]


def link_posterior(weights: PhenotypeWeights, facts: Facts, scores: LinkScores) -> Matrix:
    log_odds = scores.likelihood + full_prior(weights, facts, scores)
    return log_odds - np.float32(log_sum(log_odds))


def diagnose_genotypes(
    facts: Facts, posterior: Matrix, genotypes: Genotypes, candidates: Candidates
) -> Diagnoses:
    is_small = candidates.alleles.kind[genotypes.first] == Kind.SMALL.value
    return diagnose(facts, posterior, genotypes.gene, genotypes.mode, is_small)


def other_alleles(genotypes: Genotypes, candidates: Candidates, gene_count: int) -> NDArray[np.int64]:
    """The gene's other protein-altering candidates: many mean a tolerant or ill-mapped gene."""
    alters = classes_of(candidates.effects) <= Class.OPEN.value
    in_gene = np.bincount(candidates.effects.gene[alters], minlength=gene_count)[genotypes.gene]
    return np.maximum(in_gene - 1 - (genotypes.second >= 0), 0)


def genotype_features(
    bundle: Bundle,
    facts: Facts,
    comparison: Comparison,
    posterior: Matrix,
    diagnoses: Diagnoses,
    genotypes: Genotypes,
    allele: LogOdds,
    others: NDArray[np.int64],
) -> Matrix:
    """[genotypes, FEATURES]. The gene's measures are coarse, so that no tree can single it out."""
    gene, mode, scores, constraint = genotypes.gene, genotypes.mode, comparison.links, facts.constraint
    has_disease = diagnoses.link >= 0
    # No data counts as average: that a gene is well studied must not pass for a likeness to the patient.
    organisms = np.nan_to_num(comparison.organisms[:, gene]) * ~has_disease
    functional = np.zeros((len(gene), len(SIGNALS)), dtype=np.float32)
    functional[~has_disease] = np.nan_to_num(functional_signals(bundle, facts, scores, gene[~has_disease]))
    columns = {
        "fitting": diagnoses.fitting,
        "posterior": diagnoses.posterior,
        "covered": np.where(has_disease, scores.covered[diagnoses.link], np.nan),
        "likeness": np.where(has_disease, scores.likeness[diagnoses.link], np.nan),
        "best_posterior": np.full(len(gene), posterior.max()),
        "best_likeness": np.full(len(gene), scores.likeness.max()),
        "term_count": np.full(len(gene), len(scores.terms)),
        "has_disease": has_disease,
        "is_homozygous": mode == Mode.AR_HOM.value,
        "is_pair": mode == Mode.AR_COMP_HET.value,
        "is_lone": mode == Mode.AR_SINGLE.value,
        "is_x_linked": (mode == Mode.XD.value) | (mode == Mode.XR.value),
        "is_single": (mode == Mode.AD.value) | (mode == Mode.XD.value),
        "misfit": np.nan_to_num(diagnoses.posterior - diagnoses.fitting),
        "allele": allele,
        "loeuf": np.round(constraint.loeuf[gene] * 5) / 5,
        "missense_z": np.round(np.clip(constraint.missense_z[gene], -2, 5)),
        "recessive_probability": np.round(constraint.recessive_probability[gene] * 2) / 2,
        "observed_missense": np.round(np.log2(np.clip(constraint.observed_missense[gene], 32, 2048))),
        "other_alleles": np.minimum(others, 4),
        **dict(zip(MODEL_ORGANISMS, organisms, strict=True)),
        **dict(zip(SIGNALS, functional.T, strict=True)),
    }
    return np.stack([columns[name] for name in FEATURES], axis=1, dtype=np.float32)
