"""Puts the evidence on each genotype together: the forest's log odds, and the fixed rules' beside them."""

import numpy as np
from numpy.typing import NDArray

from phenosieve.bundle.reader import Bundle
from phenosieve.columns import array_table
from phenosieve.inheritance.genotypes import Genotypes, Mode
from phenosieve.scoring.default import rules
from phenosieve.scoring.default.classes import classes_of
from phenosieve.scoring.default.diagnosis import Diagnoses
from phenosieve.scoring.default.facts import Facts
from phenosieve.scoring.default.features import (
    FEATURES,
    Comparison,
    diagnose_genotypes,
    genotype_features,
    link_posterior,
    other_alleles,
)
from phenosieve.scoring.default.network import Calibration, Matrix, Weights
from phenosieve.scoring.default.rules import LogOdds
from phenosieve.scoring.default.strength import AlleleEvidence, weigh_alleles
from phenosieve.scoring.forest import Forest
from phenosieve.variants.candidates import Candidates

ALLELE, FITTING = FEATURES.index("allele"), FEATURES.index("fitting")
_SMOOTHING = 0.18  # trees move in steps and level off; a share of their two main inputs is added as it is
_FITTING_WITHOUT_DISEASE = -8.0
_PARTNER, _MOST_FROM_PARTNER, _SECOND_ALLELE_MISSED = 2.0, 3.0, -1.0  # log odds


@array_table
class Dossier:
    """Row for row with the genotypes."""

    genotypes: Genotypes
    diagnoses: Diagnoses
    features: Matrix
    first: AlleleEvidence
    second: AlleleEvidence  # the first again, unless there is a pair
    family: LogOdds
    crowding: LogOdds


def compile_dossier(
    weights: Weights,
    bundle: Bundle,
    facts: Facts,
    comparison: Comparison,
    genotypes: Genotypes,
    candidates: Candidates,
    weighed: AlleleEvidence | None,
) -> Dossier:
    """`weighed` is the evidence of all the candidates, if that is at hand."""
    rows, places = np.unique(genotypes_alleles(genotypes), return_inverse=True)
    evidence = (
        weigh_alleles(weights.allele, bundle, facts, candidates[rows]) if weighed is None else weighed[rows]
    )
    first, second = evidence[places[0]], evidence[places[1]]
    posterior = link_posterior(weights.phenotype, facts.without(candidates.alleles[rows]), comparison.links)
    diagnoses = diagnose_genotypes(facts, posterior, genotypes, candidates)
    allele, others = (first.total + second.total) / 2, other_alleles(genotypes, candidates, facts.gene_count)
    return Dossier(
        genotypes,
        diagnoses,
        genotype_features(bundle, facts, comparison, posterior, diagnoses, genotypes, allele, others),
        first,
        second,
        rules.family_log_odds(genotypes),
        rules.crowding_log_odds(candidates, classes_of(candidates.effects))[genotypes.mode],
    )


def genotypes_alleles(genotypes: Genotypes) -> NDArray[np.int32]:
    """[2, genotypes]: rows of the candidates; a single allele is given twice."""
    return np.stack((genotypes.first, np.where(genotypes.second < 0, genotypes.first, genotypes.second)))


def with_best_description(log_odds: LogOdds, dossier: Dossier) -> LogOdds:
    """Hands each disease gene's score to the mode that best describes its leading allele.

    An allele can be dominant, lone or half of a pair. The forest levels off, so among these the
    diseases' fit to the patient decides, with the strength of the partner.
    """
    genotypes = dossier.genotypes
    gene, alleles = genotypes.gene, genotypes_alleles(genotypes)
    leader = _best_in_gene(gene, log_odds)
    weaker = np.minimum(np.minimum(dossier.first.total, dossier.second.total) + _PARTNER, _MOST_FROM_PARTNER)
    merit = dossier.diagnoses.stated_fitting + dossier.family + np.where(genotypes.second >= 0, weaker, 0)
    merit += _SECOND_ALLELE_MISSED * (genotypes.mode == Mode.AR_SINGLE.value)
    has_leading_allele = (alleles == genotypes.first[leader]).any(axis=0)
    best = _best_in_gene(gene, np.where(has_leading_allele, np.nan_to_num(merit), -np.inf))
    # A leading pair stays: HPO marks some recessive diseases as dominant.
    moved = np.flatnonzero((best != leader) & (dossier.diagnoses.link >= 0) & (genotypes.second[leader] < 0))
    swapped = log_odds.copy()
    swapped[best[moved]], swapped[leader[moved]] = log_odds[leader[moved]], log_odds[best[moved]] - 1e-3
    return swapped


def _best_in_gene(gene: NDArray[np.int32], merit: LogOdds) -> NDArray[np.intp]:
    """For each row, the row of its gene's highest merit."""
    order = np.lexsort((-merit, gene))
    return order[np.searchsorted(gene[order], gene)]


def forest_log_odds(forest: Forest, calibration: Calibration, features: Matrix) -> LogOdds:
    """Calibrated, and strictly rising with the allele's log odds, past the range of training too."""
    within = features.copy()
    within[:, ALLELE] = np.clip(features[:, ALLELE], calibration.lowest_allele, calibration.highest_allele)
    chance = np.clip(forest.predict(within).astype(np.float64), 1e-7, 1 - 1e-7)
    smooth = within[:, ALLELE] + np.nan_to_num(features[:, FITTING], nan=_FITTING_WITHOUT_DISEASE)
    learnt = calibration.slope * (np.log(chance / (1 - chance)) + _SMOOTHING * smooth) + calibration.intercept
    return np.asarray(learnt + features[:, ALLELE] - within[:, ALLELE])
