"""Sequence Ontology consequence terms."""

from enum import IntFlag, auto
from functools import cache


class Consequence(IntFlag):
    """Named as in the Sequence Ontology; the lower the bit, the more severe."""

    transcript_ablation = auto()
    exon_loss_variant = auto()
    splice_acceptor_variant = auto()
    splice_donor_variant = auto()
    stop_gained = auto()
    frameshift_variant = auto()
    feature_truncation = auto()
    stop_lost = auto()
    start_lost = auto()
    transcript_amplification = auto()
    feature_elongation = auto()
    inframe_insertion = auto()
    inframe_deletion = auto()
    missense_variant = auto()
    protein_altering_variant = auto()
    coding_sequence_variant = auto()
    splice_donor_5th_base_variant = auto()
    splice_region_variant = auto()
    start_retained_variant = auto()
    stop_retained_variant = auto()
    synonymous_variant = auto()
    five_prime_UTR_variant = auto()
    three_prime_UTR_variant = auto()
    non_coding_transcript_exon_variant = auto()
    intron_variant = auto()
    upstream_gene_variant = auto()
    downstream_gene_variant = auto()
    intergenic_variant = auto()


LOSS_OF_FUNCTION = (
    Consequence.transcript_ablation
    | Consequence.exon_loss_variant
    | Consequence.splice_acceptor_variant
    | Consequence.splice_donor_variant
    | Consequence.stop_gained
    | Consequence.frameshift_variant
    | Consequence.feature_truncation
)


@cache
def term_names(terms: int) -> tuple[str, ...]:
    """Most severe first."""
    return tuple(str(term.name).replace("five_", "5_").replace("three_", "3_") for term in Consequence(terms))
