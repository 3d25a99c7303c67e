"""Criteria on where the allele came from, and what lies opposite it."""

import numpy as np

from phenosieve.inheritance.genotypes import Mode, Note
from phenosieve.inheritance.relatives import Relatives
from phenosieve.results.model import Criterion
from phenosieve.scoring.acmg.subject import Subject, met, not_assessed, not_met
from phenosieve.scoring.default.classes import Class, classes_of
from phenosieve.variants.candidates import WEAK_CALL, Candidates
from phenosieve.variants.evidence import ClinVarClass

# With a wrong parent, about half of the child's rare alleles are in neither.
_FEWEST_TO_CONFIRM, _MOST_UNEXPLAINED = 50, 0.1


def confirms_parentage(candidates: Candidates, relatives: Relatives) -> bool:
    if relatives.father is None or relatives.mother is None:
        return False
    parents, calls = [relatives.father, relatives.mother], candidates.calls
    is_sound = (candidates.flags & np.uint16(WEAK_CALL) == 0) & (calls.missing[:, parents] == 0).all(axis=1)
    unexplained = (calls.copies[is_sound][:, parents] == 0).all(axis=1)
    return len(unexplained) >= _FEWEST_TO_CONFIRM and bool(unexplained.mean() <= _MOST_UNEXPLAINED)


def de_novo(subject: Subject) -> list[Criterion]:
    """PS2 and PM6, at the strength that ClinGen gives a phenotype which is not specific to the gene."""
    father, mother = subject.relatives.father, subject.relatives.mother
    copies = subject.allele.calls.copies[0]
    if any(parent is not None and copies[parent] > 0 for parent in (father, mother)):
        return [not_met(code, "Inherited.") for code in ("PS2", "PM6")]
    if Note.DE_NOVO not in subject.notes:
        both = father is not None and mother is not None
        reason = "The calls do not prove it." if both else "It takes the calls of both parents."
        return [not_assessed(code, reason) for code in ("PS2", "PM6")]
    if subject.parentage_confirmed:
        return [
            met("PS2", 2, "De novo, and the other alleles confirm both parents."),
            not_met("PM6", "PS2 covers it."),
        ]
    return [
        not_assessed("PS2", "The calls do not confirm both parents."),
        met("PM6", 1, "De novo, if the parents are as stated."),
    ]


def in_trans(subject: Subject) -> Criterion:
    """PM3."""
    if not subject.disease_modes:
        return not_assessed("PM3", "No inheritance is known for the gene.")
    if not subject.acts_recessively:
        return not_met("PM3", "The disease is not recessive.")
    if subject.mode == Mode.AR_HOM:
        return met("PM3", 1, "Homozygous in a recessive disease.")
    if (partner := subject.partner) is None:
        return not_met("PM3")
    said = partner.evidence.clinvar[0]
    is_null = classes_of(partner.effects)[0] <= Class.SPLICE_SITE and not partner.effects.escapes_decay[0]
    if said < ClinVarClass.LIKELY_PATHOGENIC and (said != ClinVarClass.NONE or not is_null):
        return not_met("PM3", "The other allele is not known to be pathogenic.")
    if subject.notes & (Note.IN_TRANS | Note.OPPOSITE_DELETION):
        return met("PM3", 2, "In trans with a pathogenic or null allele.")
    return met("PM3", 1, "With a pathogenic or null allele; the phase is unknown.")
