"""Why an allele is not a candidate."""

from enum import StrEnum


class Reason(StrEnum):
    """In the order that the filters apply; an allele is counted under the first that removes it."""

    UNKNOWN_CONTIG = "unknown_contig"
    PAST_CONTIG_END = "past_contig_end"
    OTHER_MITOCHONDRION = "other_mitochondrion"
    NOT_A_VARIANT = "not_a_variant"
    OUTSIDE_REGIONS = "outside_regions"
    MALFORMED_ALLELE = "malformed_allele"
    UNSUPPORTED = "unsupported"
    FREQUENCY = "frequency"
    NOT_IN_PROBAND = "not_in_proband"
    QUALITY = "quality"
    REQUIRED_GENOTYPE = "required_genotype"
    CONSEQUENCE = "consequence"
    OUTSIDE_PANEL = "outside_panel"
    DUPLICATE = "duplicate"
    INHERITANCE = "inheritance"


# Arrays name a reason by its code; 0 stands for an allele that is kept.
CODES = {reason: code for code, reason in enumerate(Reason, 1)}
REASONS = {code: reason for reason, code in CODES.items()}

DESCRIPTIONS = {
    Reason.UNKNOWN_CONTIG: "on an unplaced, alternate or unknown contig",
    Reason.PAST_CONTIG_END: "outside its contig",
    Reason.OTHER_MITOCHONDRION: "on hg19's mitochondrion, which is not rCRS",
    Reason.NOT_A_VARIANT: "a reference block or placeholder allele",
    Reason.MALFORMED_ALLELE: "a malformed allele",
    Reason.UNSUPPORTED: "a repeat expansion or other unsupported kind of variant",
    Reason.OUTSIDE_REGIONS: "outside the regions searched",
    Reason.NOT_IN_PROBAND: "not called in the proband",
    Reason.DUPLICATE: "a repeat of another record",
    Reason.FREQUENCY: "too common",
    Reason.QUALITY: "a poor call",
    Reason.REQUIRED_GENOTYPE: "without the genotypes required",
    Reason.OUTSIDE_PANEL: "in no gene of the panel",
    Reason.CONSEQUENCE: "unlikely to change a gene's product",
    Reason.INHERITANCE: "fits no mode of inheritance",
}
