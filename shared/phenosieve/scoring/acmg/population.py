"""Criteria on how common the allele is."""

import math

from phenosieve.genome import MT
from phenosieve.results.model import Criterion
from phenosieve.scoring.acmg.subject import Subject, met, not_assessed, not_met
from phenosieve.scoring.default.classes import Class

STAND_ALONE = "BA1"
_CODES = ("PM2", STAND_ALONE, "BS1")
_STAND_ALONE_FREQUENCY = 0.05
# At or under the first an allele is very rare, and over the second too common for a rare disease.
_DOMINANT_LIMITS, _RECESSIVE_LIMITS = (1e-5, 5e-4), (1e-4, 1e-2)
# The rare alleles of gnomAD's exomes take several times this; absence from a smaller table means nothing.
_RARE_ALLELES_FILE, _COMPLETE_TABLE_BYTES = "alleles/frequency/short.shards", 10_000_000


def frequency(subject: Subject) -> list[Criterion]:
    """PM2, at supporting strength as ClinGen advises, BA1 and BS1."""
    evidence = subject.allele.evidence
    if math.isnan(seen := float(evidence.frequency[0])):
        if not _absence_tells(subject):
            return [
                not_assessed(code, "The bundle's frequencies do not cover rare alleles like this.")
                for code in _CODES
            ]
        return [met("PM2", 1, "Absent from the population."), not_met(STAND_ALONE), not_met("BS1")]
    very_rare, too_common = _RECESSIVE_LIMITS if subject.acts_recessively else _DOMINANT_LIMITS
    reason = f"Frequency {seen:.2g}."
    if evidence.frequency_exempt[0] and seen > too_common:
        return [not_met(code, f"{reason} Known to be pathogenic despite it.") for code in _CODES]
    is_stand_alone = seen > _STAND_ALONE_FREQUENCY
    return [
        met("PM2", 1, reason) if seen <= very_rare else not_met("PM2", reason),
        met(STAND_ALONE, -8, reason) if is_stand_alone else not_met(STAND_ALONE, reason),
        met("BS1", -4, reason) if seen > too_common and not is_stand_alone else not_met("BS1", reason),
    ]


def _absence_tells(subject: Subject) -> bool:
    """Only near exons and off the mitochondrion, which is what any large table is sure to cover."""
    table = subject.bundle.info.files.get(_RARE_ALLELES_FILE)
    is_covered = subject.consequence <= Class.SILENT and subject.allele.alleles.contig[0] != MT
    return bool(subject.is_small and is_covered and table and table.size >= _COMPLETE_TABLE_BYTES)
