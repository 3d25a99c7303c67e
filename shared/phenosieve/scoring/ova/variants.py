"""The evidence of a genotype, as log odds that are added to its gene's. The values are set, not fitted."""

import numpy as np
from numpy.typing import NDArray

from phenosieve.inheritance.genotypes import Genotypes, Mode, Note
from phenosieve.scoring.acmg.predictors import LOG_ODDS_PER_POINT, MISSENSE_PREDICTORS, SPLICEAI
from phenosieve.variants.candidates import WEAK_CALL, Candidates
from phenosieve.variants.consequences.flags import has
from phenosieve.variants.effects import Effects
from phenosieve.variants.evidence import ClinVarClass, Evidence
from phenosieve.variants.terms import LOSS_OF_FUNCTION, Consequence

_PROTEIN_ALTERING = (
    Consequence.stop_lost
    | Consequence.start_lost
    | Consequence.transcript_amplification
    | Consequence.feature_elongation
    | Consequence.inframe_insertion
    | Consequence.inframe_deletion
    | Consequence.missense_variant
    | Consequence.protein_altering_variant
)
_UNCERTAIN = (
    Consequence.coding_sequence_variant
    | Consequence.splice_donor_5th_base_variant
    | Consequence.splice_region_variant
    | Consequence.non_coding_transcript_exon_variant
)
_NOTES = {
    Note.DE_NOVO: 3.0,
    Note.POSSIBLE_DE_NOVO: 1.0,
    Note.IN_TRANS: 1.0,
    Note.UNAFFECTED_CARRIER: -1.5,
    Note.ABSENT_FROM_A_PARENT: -1.5,
    Note.SAME_CODON: -2.0,
}
_MODES = {Mode.AR_HOM: 1.0, Mode.AR_COMP_HET: 0.5, Mode.XR: 1.0, Mode.AR_SINGLE: -2.0}
_RARE = 1e-4


def allele_log_odds(candidates: Candidates) -> NDArray[np.float32]:
    evidence = candidates.evidence
    predicted = _consequence(candidates.effects) + LOG_ODDS_PER_POINT * _predictor_points(evidence)
    common = np.log10(np.fmax(evidence.frequency, _RARE) / _RARE)
    benign = np.isin(evidence.clinvar, (ClinVarClass.BENIGN, ClinVarClass.LIKELY_BENIGN))
    known = evidence.clinvar >= ClinVarClass.LIKELY_PATHOGENIC
    log_odds = np.where(known, 5.0, np.minimum(predicted, 3.0) - common - 4.0 * benign)
    return np.asarray(log_odds - 2.0 * (candidates.flags & WEAK_CALL > 0), dtype=np.float32)


def _consequence(effects: Effects) -> NDArray[np.float64]:
    classes = (
        (has(effects.terms, LOSS_OF_FUNCTION), 2.0),
        (has(effects.open_terms, LOSS_OF_FUNCTION), 1.0),
        (has(effects.terms, _PROTEIN_ALTERING), 0.0),
        (has(effects.terms, _UNCERTAIN), -1.5),
    )
    return np.select([found for found, _ in classes], [value for _, value in classes], -3.0)


def _predictor_points(evidence: Evidence) -> NDArray[np.float32]:
    points = np.full(len(evidence), np.nan, dtype=np.float32)
    for predictor in MISSENSE_PREDICTORS:
        points = np.where(np.isnan(points), predictor.points(evidence), points)
    return np.asarray(np.nan_to_num(points) + np.fmax(SPLICEAI.points(evidence), 0), dtype=np.float32)


def genotype_log_odds(genotypes: Genotypes, candidates: Candidates) -> NDArray[np.float32]:
    """A pair counts as the mean of its alleles. A gene full of rare alleles is marked down."""
    alleles = allele_log_odds(candidates)
    second = np.where(genotypes.second < 0, genotypes.first, genotypes.second)
    log_odds = (alleles[genotypes.first] + alleles[second]) / 2
    log_odds += sum(value * (genotypes.mode == mode) for mode, value in _MODES.items())
    log_odds += sum(value * (genotypes.notes & note > 0) for note, value in _NOTES.items())
    crowd = np.bincount(candidates.effects.gene)[genotypes.gene]
    return np.asarray(log_odds - np.log(np.maximum(crowd / 2, 1)), dtype=np.float32)
