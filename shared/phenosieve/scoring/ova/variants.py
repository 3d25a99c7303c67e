"""The evidence of a genotype, as log odds that are added to its gene's. The values are set, not fitted."""

import numpy as np
from numpy.typing import NDArray

from phenosieve.inheritance.genotypes import Genotypes, Mode, Note
from phenosieve.scoring.acmg.predictors import LOG_ODDS_PER_POINT, MISSENSE_PREDICTORS, SPLICEAI
from phenosieve.scoring.default.classes import Class, classes_of
from phenosieve.variants.candidates import WEAK_CALL, Candidates
from phenosieve.variants.evidence import ClinVarClass, Evidence

_CLASSES = {
    **dict.fromkeys(Class, -3.0),
    **dict.fromkeys((Class.OPEN, Class.SPLICE_REGION, Class.RNA_EXON), -1.5),
    **dict.fromkeys((Class.MISSENSE, Class.IN_FRAME, Class.START_OR_STOP_LOST, Class.AMPLIFICATION), 0.0),
    Class.POSSIBLE_NONSENSE: 1.0,
    **dict.fromkeys((Class.NONSENSE, Class.FRAMESHIFT, Class.SPLICE_SITE), 2.0),
}
_NOTES = {
    Note.DE_NOVO: 3.0,
    Note.POSSIBLE_DE_NOVO: 1.0,
    Note.IN_TRANS: 1.0,
    Note.UNAFFECTED_CARRIER: -1.5,
    Note.ABSENT_FROM_A_PARENT: -1.5,
    Note.SAME_CODON: -2.0,
}
_MODES = {Mode.AR_HOM: 1.0, Mode.AR_COMP_HET: 0.5, Mode.XR: 1.0, Mode.AR_SINGLE: -2.0}
_MERE_CARRIER = -2.5  # just under a lone recessive allele, so that it is reported as one
_RARE = 1e-4


def allele_log_odds(candidates: Candidates) -> NDArray[np.float32]:
    evidence = candidates.evidence
    consequence = np.array(list(_CLASSES.values()))[classes_of(candidates.effects)]
    predicted = consequence + LOG_ODDS_PER_POINT * _predictor_points(evidence)
    common = np.log10(np.fmax(evidence.frequency, _RARE) / _RARE)
    benign = np.isin(evidence.clinvar, (ClinVarClass.BENIGN, ClinVarClass.LIKELY_BENIGN))
    known = evidence.clinvar >= ClinVarClass.LIKELY_PATHOGENIC
    log_odds = np.where(known, 5.0, np.minimum(predicted, 3.0) - common - 4.0 * benign)
    return np.asarray(log_odds - 2.0 * (candidates.flags & WEAK_CALL > 0), dtype=np.float32)


def _predictor_points(evidence: Evidence) -> NDArray[np.float32]:
    points = np.full(len(evidence), np.nan, dtype=np.float32)
    for predictor in MISSENSE_PREDICTORS:
        points = np.where(np.isnan(points), predictor.points(evidence), points)
    return np.asarray(np.nan_to_num(points) + np.fmax(SPLICEAI.points(evidence), 0), dtype=np.float32)


def genotype_log_odds(
    genotypes: Genotypes, candidates: Candidates, is_recessive: NDArray[np.bool_]
) -> NDArray[np.float32]:
    """A pair counts as the mean of its alleles. A gene full of rare alleles is marked down."""
    alleles = allele_log_odds(candidates)
    second = np.where(genotypes.second < 0, genotypes.first, genotypes.second)
    log_odds = (alleles[genotypes.first] + alleles[second]) / 2
    log_odds += sum(value * (genotypes.mode == mode) for mode, value in _MODES.items())
    log_odds += sum(value * (genotypes.notes & note > 0) for note, value in _NOTES.items())
    log_odds += _MERE_CARRIER * ((genotypes.mode == Mode.AD) & is_recessive[genotypes.gene])
    crowd = np.bincount(candidates.effects.gene)[genotypes.gene]
    return np.asarray(log_odds - np.log(np.maximum(crowd / 2, 1)), dtype=np.float32)
