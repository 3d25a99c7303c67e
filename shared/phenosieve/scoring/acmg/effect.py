"""Criteria on what the allele does to the gene's product."""

import numpy as np

from phenosieve.phenotype.diseases import DiseaseMode
from phenosieve.results.model import Criterion
from phenosieve.scoring.acmg.predictors import MISSENSE_PREDICTORS, SPLICEAI
from phenosieve.scoring.acmg.subject import Subject, met, not_assessed, not_met
from phenosieve.scoring.default.classes import Class
from phenosieve.scoring.default.dosage import dosage_of
from phenosieve.scoring.default.pathogenic import residue_keys
from phenosieve.scoring.default.profiles import Mechanism
from phenosieve.variants.consequences.flags import has
from phenosieve.variants.effects import TranscriptRole
from phenosieve.variants.keys import allele_keys
from phenosieve.variants.terms import Consequence

_OPEN = "The bundle's sequence leaves the consequence open."
_IS_OPEN = (Class.POSSIBLE_NONSENSE, Class.OPEN)
_NULL = (Class.NONSENSE, Class.FRAMESHIFT, Class.SPLICE_SITE)
_TRUNCATING_ALLELES_FOR_MECHANISM = 3
_INTOLERANT_PLI = 0.9
_DEEP_INTRONIC = 21  # bases from the exon (Walker et al. 2023)


def null_variant(subject: Subject) -> Criterion:
    """PVS1, weakened as Abou Tayoun et al. 2018 advise."""
    effects = subject.allele.effects
    loses_start = bool(has(effects.terms, Consequence.start_lost)[0])
    if subject.consequence in _IS_OPEN and has(effects.open_terms, Consequence.stop_gained)[0]:
        return not_assessed("PVS1", _OPEN)
    if subject.consequence not in _NULL and not loses_start:
        return not_met("PVS1")
    if effects.role[0] == TranscriptRole.OTHER:
        return not_met("PVS1", "It spares the gene's principal transcript.")
    if subject.mechanism == Mechanism.ALTERED_PRODUCT and not subject.acts_recessively:
        return not_met("PVS1", "The disease comes from an altered product, not from its loss.")
    if not (mechanism := _loss_causes_disease(subject)):
        return not_assessed("PVS1", "The bundle does not show that losing this gene causes disease.")
    if loses_start:
        return met("PVS1", 2, f"The start codon is lost; {mechanism}.")
    if (
        has(effects.terms, Consequence.inframe_deletion)[0]
        and has(effects.terms, Consequence.exon_loss_variant)[0]
    ):
        return met("PVS1", 2, f"Exons are lost in frame; {mechanism}.")
    if not effects.escapes_decay[0]:
        return met("PVS1", 8, f"A null allele; {mechanism}.")
    lost = 1 - effects.residue[0] / max(effects.protein_length[0], 1) if effects.residue[0] else 0
    if lost > 0.1:
        return met("PVS1", 4, f"It escapes decay, but removes {lost:.0%} of the protein; {mechanism}.")
    return met("PVS1", 2, f"It escapes decay, and removes little of the protein; {mechanism}.")


def _loss_causes_disease(subject: Subject) -> str:
    """The ground for thinking so, or nothing."""
    facts, gene, dosage = subject.facts, subject.gene, dosage_of(subject.bundle)
    is_dominant = bool(subject.disease_modes & (DiseaseMode.DOMINANT | DiseaseMode.X_DOMINANT))
    truncating = facts.counts.truncating[gene] if facts.counts else 0
    grounds = {
        "Gene2Phenotype gives loss of function as the mechanism": subject.mechanism
        == Mechanism.LOSS_OF_FUNCTION,
        "ClinGen finds the gene haploinsufficient": dosage is not None and dosage.haploinsufficient[gene],
        f"ClinVar has {truncating} other pathogenic null alleles": truncating
        >= _TRUNCATING_ALLELES_FOR_MECHANISM,
        "the disease is recessive": subject.acts_recessively,
        "the gene is intolerant of loss": is_dominant and facts.constraint.pli[gene] >= _INTOLERANT_PLI,
    }
    return next((ground for ground, holds in grounds.items() if holds), "")


def known_residue(subject: Subject) -> list[Criterion]:
    """PS1 and PM5."""
    sites, effects = subject.facts.sites, subject.allele.effects
    if subject.consequence in _IS_OPEN:
        return [not_assessed(code, _OPEN) for code in ("PS1", "PM5")]
    if subject.consequence != Class.MISSENSE:
        return [not_met("PS1"), not_met("PM5")]
    if sites is None:
        return [not_assessed(code, "The bundle has no ClinVar.") for code in ("PS1", "PM5")]
    key = residue_keys(effects)[0]
    here = sites.substitutions[slice(*np.searchsorted(sites.substitutions.residue, [key, key + 1]))]
    others = here[(here.allele != allele_keys(subject.allele.alleles)[0]) & (here.stars != 0)]
    if not len(others):
        return [not_met("PS1"), not_met("PM5")]
    if not effects.alt_amino_acid[0]:
        return [
            not_assessed("PS1", _OPEN),
            met("PM5", 2, "Another missense allele of this residue is pathogenic."),
        ]
    if effects.alt_amino_acid[0] in others.amino_acid:
        return [
            met("PS1", 4, "Another allele with this amino acid change is pathogenic."),
            not_met("PM5", "PS1 covers it."),
        ]
    return [not_met("PS1"), met("PM5", 2, "Another change of this residue is pathogenic.")]


def length_change(subject: Subject) -> Criterion:
    """PM4."""
    alleles, terms = subject.allele.alleles, subject.allele.effects.terms
    if subject.consequence == Class.START_OR_STOP_LOST and has(terms, Consequence.stop_lost)[0]:
        return met("PM4", 2, "The stop codon is lost.")
    if (
        subject.consequence != Class.IN_FRAME
        or not has(terms, Consequence.inframe_insertion | Consequence.inframe_deletion)[0]
    ):
        return not_met("PM4")
    is_one_residue = subject.is_small and abs(len(alleles.ref[0]) - len(alleles.alt[0])) == 3
    return met(
        "PM4", 1 if is_one_residue else 2, "An in-frame change of length; check that it is not in a repeat."
    )


def predictions(subject: Subject) -> list[Criterion]:
    """PP3 and BP4."""
    evidence, is_missense = subject.allele.evidence, subject.consequence == Class.MISSENSE
    if subject.consequence in _NULL:
        return [not_met(code, "Predictors do not count for a null allele.") for code in ("PP3", "BP4")]
    scored = [
        c
        for c in (*(MISSENSE_PREDICTORS if is_missense else ()), SPLICEAI)
        if not np.isnan(c.scores(evidence)[0])
    ]
    if not scored:
        return [not_assessed(code, "No calibrated predictor has a score.") for code in ("PP3", "BP4")]
    points, chosen = int(scored[0].points(evidence)[0]), scored[0]
    if points < 1 and SPLICEAI.points(evidence)[0] > 0:
        points, chosen = 1, SPLICEAI
    reason = f"{chosen.label} {chosen.scores(evidence)[0]:.3g}."
    if points > 0:
        return [met("PP3", points, reason), not_met("BP4", reason)]
    if chosen is SPLICEAI and subject.consequence < Class.SPLICE_REGION:
        return [
            not_assessed(code, "No calibrated predictor scores the change to the protein.")
            for code in ("PP3", "BP4")
        ]
    return [not_met("PP3", reason), met("BP4", points, reason) if points else not_met("BP4", reason)]


def silent(subject: Subject) -> Criterion:
    """BP7."""
    is_deep = (
        subject.consequence == Class.INTRON and subject.allele.effects.splice_distance[0] >= _DEEP_INTRONIC
    )
    if subject.consequence == Class.OPEN:
        return not_assessed("BP7", _OPEN)
    if subject.consequence != Class.SILENT and not is_deep:
        return not_met("BP7")
    if np.isnan(points := SPLICEAI.points(subject.allele.evidence)[0]):
        return not_assessed("BP7", "SpliceAI has no score.")
    if points < 0:
        return met("BP7", -1, "Silent, and SpliceAI predicts no effect on splicing.")
    return not_met("BP7", "SpliceAI does not rule out an effect on splicing.")
