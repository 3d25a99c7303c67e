"""Evidence that planted cases cannot teach, added as fixed log odds."""

import numpy as np
from numpy.typing import NDArray

from phenosieve.bundle.reader import Bundle
from phenosieve.inheritance.genotypes import Genotypes, Mode, Note
from phenosieve.phenotype.diseases import DiseaseMode
from phenosieve.scoring.acmg.predictors import CADD, LOG_ODDS_PER_POINT, SPLICEAI, missense_points
from phenosieve.scoring.default.classes import Class, is_truncating
from phenosieve.scoring.default.dosage import dosage_of
from phenosieve.scoring.default.facts import Facts
from phenosieve.scoring.default.priors import has_mode
from phenosieve.variants.alleles import Kind
from phenosieve.variants.candidates import Candidates, Flag
from phenosieve.variants.evidence import ClinVarClass, Evidence

LogOdds = NDArray[np.floating]

# On the allele model's scale, where an unremarkable missense allele is near -1.
_UNLEARNT_CLASSES = {
    Class.AMPLIFICATION: -2.5,
    Class.SILENT: -5.0,
    Class.RNA_EXON: -4.5,
    Class.UNTRANSLATED: -5.5,
    Class.INTRON: -7.0,
    Class.OUTSIDE: -8.5,
}
_RNA_GENE_WITH_DISEASE = 1.5
_DUPLICATED_DOMINANT_GENE, _TRIPLOSENSITIVE = 1.0, 3.0
_STRUCTURAL = -1.0  # no table here says which structural alleles are common
_CLINVAR = {
    ClinVarClass.BENIGN: -4.0,
    ClinVarClass.LIKELY_BENIGN: -3.0,
    ClinVarClass.LIKELY_PATHOGENIC: 2.5,
    ClinVarClass.PATHOGENIC: 3.0,
}
_KNOWN_PATHOGENIC_FLOOR = 0.0  # ClinVar's word outweighs a mild consequence
_SPLICING_FLOOR = (-8.5, -1.5, 0.0, 1.0)  # at SpliceAI's 0.1, 0.2, 0.5 and 0.8
_CALLS = {
    Flag.FAILED_FILTER: -2.0,
    Flag.SKEWED_BALANCE: -1.5,
    Flag.LOW_GENOTYPE_QUALITY: -1.0,
    Flag.LOW_DEPTH: -1.0,
    Flag.PARTLY_MISSING_GENOTYPE: -0.5,
}
_WEAKEST_CALL = -3.0
_NOTES = {
    Note.DE_NOVO: 3.0,
    Note.POSSIBLE_DE_NOVO: 1.0,
    Note.IN_TRANS: 1.0,
    Note.SHARED_BY_AFFECTED: 0.7,
    Note.OPPOSITE_DELETION: 1.0,
    Note.SAME_CODON: -1.5,
    Note.UNAFFECTED_CARRIER: -1.0,
    Note.ABSENT_FROM_A_PARENT: -1.0,
}
# Protein-altering candidates in the exomes that the forest was trained on.
_USUAL_HETEROZYGOTES, _USUAL_HOMOZYGOTE_RATIO = 1200, 0.2


def class_log_odds(
    bundle: Bundle, facts: Facts, candidates: Candidates, classes: NDArray[np.int64]
) -> LogOdds:
    """For the classes that the allele model does not cover; 0 for the others."""
    gene = candidates.effects.gene
    log_odds = np.array([_UNLEARNT_CLASSES.get(name, 0) for name in Class])[classes]
    log_odds[(classes == Class.RNA_EXON.value) & facts.has_disease[gene]] = _RNA_GENE_WITH_DISEASE
    log_odds[(classes == Class.AMPLIFICATION.value) & facts.acts_alone[gene]] = _DUPLICATED_DOMINANT_GENE
    if dosage := dosage_of(bundle):
        log_odds[(classes == Class.AMPLIFICATION.value) & dosage.triplosensitive[gene]] = _TRIPLOSENSITIVE
    return np.asarray(log_odds + _STRUCTURAL * (candidates.alleles.kind != Kind.SMALL.value))


def predictor_log_odds(evidence: Evidence, classes: NDArray[np.int64], so_far: LogOdds) -> LogOdds:
    """Never falls as a score rises. An allele without scores is left where it is."""
    by_cadd = np.where(is_truncating(classes), 0, CADD.points(evidence))
    # CADD's calibration is for missense alleles; elsewhere it may raise an allele, and lower it by one point.
    is_substitution = (classes == Class.MISSENSE.value) | (classes == Class.OPEN.value)
    points = np.where(is_substitution, missense_points(evidence), np.maximum(by_cadd, -1))
    splicing = np.nan_to_num(SPLICEAI.scores(evidence))
    splice_points = np.nan_to_num(SPLICEAI.points(evidence))
    points = np.nan_to_num(points) + np.where(
        classes >= Class.SPLICE_REGION.value, splice_points, splice_points > 0
    )
    floor = np.interp(splicing, (0.1, 0.2, 0.5, 0.8), _SPLICING_FLOOR, left=-np.inf)
    return np.asarray(np.maximum(points * LOG_ODDS_PER_POINT, floor - so_far))


def clinvar_log_odds(evidence: Evidence, so_far: LogOdds) -> LogOdds:
    said = np.array([_CLINVAR.get(name, 0) for name in ClinVarClass])[evidence.clinvar]
    # ClinGen's exceptions to BA1 are pathogenic, whatever a bundle's ClinVar holds.
    said = np.where(evidence.frequency_exempt & (said == 0), _CLINVAR[ClinVarClass.LIKELY_PATHOGENIC], said)
    trust = np.array([0.6, 0.5, 0.8, 1.0, 1.3, 1.3])[
        evidence.clinvar_stars + 1
    ]  # no review status, then 0 to 4
    return np.asarray(said * trust + np.where(said > 0, np.maximum(_KNOWN_PATHOGENIC_FLOOR - so_far, 0), 0))


def frequency_log_odds(facts: Facts, candidates: Candidates) -> LogOdds:
    """Never rises with the frequency. An allele that no table lists loses nothing."""
    evidence = candidates.evidence
    may_be_carried = has_mode(facts.modes[candidates.effects.gene], DiseaseMode.RECESSIVE)
    may_be_carried |= candidates.calls.copies[:, 0] > 1
    tolerated = np.where(may_be_carried, 3e-4, 2e-5)
    log_odds = -0.6 * np.log1p(np.nan_to_num(evidence.frequency) / tolerated)
    return np.where(evidence.frequency_exempt, np.maximum(log_odds, -1), log_odds)


def call_log_odds(candidates: Candidates) -> LogOdds:
    return np.maximum(_sum_of_flags(candidates.flags, _CALLS), _WEAKEST_CALL)


def family_log_odds(genotypes: Genotypes) -> LogOdds:
    return _sum_of_flags(genotypes.notes, _NOTES)


def crowding_log_odds(candidates: Candidates, classes: NDArray[np.int64]) -> LogOdds:
    """For each Mode: a genotype means less among many of its kind, as when few frequencies are known."""
    copies = candidates.calls.copies[classes <= Class.OPEN.value, 0]
    heterozygotes, homozygotes = np.count_nonzero(copies == 1), np.count_nonzero(copies > 1)
    crowding = np.log(max(heterozygotes / _USUAL_HETEROZYGOTES, 1))
    rarity = np.log((_USUAL_HOMOZYGOTE_RATIO * heterozygotes + 20) / (homozygotes + 20))
    log_odds = np.full(len(Mode), -crowding)
    log_odds[Mode.AR_COMP_HET] *= 1.5
    log_odds[[Mode.AR_HOM, Mode.XR]] += np.clip(rarity, -1, 2)
    return log_odds


def _sum_of_flags(flags: NDArray[np.uint16], log_odds: dict[Flag, float] | dict[Note, float]) -> LogOdds:
    return np.asarray(sum(value * (flags & np.uint16(flag) != 0) for flag, value in log_odds.items()))
