"""What a deletion, duplication, inversion, breakend or large insertion does to a transcript."""

import re

import numpy as np
from numpy.typing import NDArray

from phenosieve.genome import contig_index
from phenosieve.variants.alleles import Alleles, Kind
from phenosieve.variants.consequences.flags import Terms, has, when
from phenosieve.variants.placement import Placements, Points, exon_bounds, locate
from phenosieve.variants.terms import Consequence
from phenosieve.variants.transcripts import Transcripts, along_strand

_MATE = re.compile(r"[\[\]](.+):(\d{1,9})[\[\]]")
_SITE_LOST = (
    Consequence.splice_donor_variant
    | Consequence.splice_acceptor_variant
    | Consequence.splice_donor_5th_base_variant
    | Consequence.splice_region_variant
    | Consequence.start_lost
    | Consequence.stop_lost
)
_UNKNOWN_INSERT = Consequence.stop_gained | Consequence.frameshift_variant | Consequence.inframe_insertion


def structural_terms(
    models: Transcripts, alleles: Alleles, placed: Placements, located: Terms
) -> tuple[Terms, Terms]:
    """Terms and open terms, given those that the span's location alone suggests."""
    five_prime = exon_bounds(models, models.exon_offsets[placed.transcript])[0]
    three_prime = exon_bounds(models, models.exon_offsets[placed.transcript + 1] - 1)[1]
    whole = (placed.start.at <= five_prime) & (placed.end.at >= three_prime)
    coding = has(located, Consequence.coding_sequence_variant)
    by_kind = {
        Kind.DELETION: _deleted(models, placed, located, whole),
        Kind.DUPLICATION: _duplicated(placed, located, whole),
        Kind.INVERSION: _inverted(placed, located, whole),
        Kind.BREAKEND: _broken(placed, located, _mates(models, alleles, placed)),
        Kind.INSERTION: located | when(coding, Consequence.feature_elongation),
    }
    terms = np.select([alleles.kind == kind for kind in by_kind], list(by_kind.values()))
    return terms, when(coding & (alleles.kind == Kind.INSERTION), _UNKNOWN_INSERT)


def _deleted(models: Transcripts, placed: Placements, located: Terms, whole: NDArray[np.bool_]) -> Terms:
    start, end = placed.start, placed.end
    first_lost = start.exon + (start.at > exon_bounds(models, start.exon)[0])
    last_lost = end.exon - (end.at < exon_bounds(models, end.exon)[1])
    exon_lost = first_lost <= last_lost
    # With both ends in introns, or both in exons, what remains is joined and its frame can be told.
    joined = _is_internal(placed) & (start.exonic == end.exonic)
    in_frame = _when_frame(placed, joined, Consequence.inframe_deletion)
    # Sites that go with their exon are no splicing fault of their own.
    kept = np.where(exon_lost | joined, located & _ends_lost_only(), located)
    cut_short = (placed.coding_bases > 0) & ~joined & ~exon_lost
    terms = kept | in_frame | when(exon_lost, Consequence.exon_loss_variant)
    terms |= when(cut_short, Consequence.feature_truncation)
    gone = whole | ((placed.coding_bases == placed.coding_length) & (placed.coding_length > 0))
    return np.where(gone, np.uint32(Consequence.transcript_ablation), terms)


def _ends_lost_only() -> np.uint32:
    return np.uint32(~_SITE_LOST | Consequence.start_lost | Consequence.stop_lost)


def _duplicated(placed: Placements, located: Terms, whole: NDArray[np.bool_]) -> Terms:
    """Taken as tandem: one that runs past an end of the coding sequence leaves a whole copy."""
    internal = _is_internal(placed)
    in_frame = _when_frame(
        placed, internal & (placed.start.exonic == placed.end.exonic), Consequence.inframe_insertion
    )
    terms = located & np.uint32(~_SITE_LOST) | in_frame | when(internal, Consequence.feature_elongation)
    terms |= when(terms == 0, Consequence.intron_variant)
    doubled = whole | ((placed.coding_bases == placed.coding_length) & (placed.coding_length > 0))
    return np.where(doubled, np.uint32(Consequence.transcript_amplification), terms)


def _inverted(placed: Placements, located: Terms, whole: NDArray[np.bool_]) -> Terms:
    """A gene that is turned round whole is unharmed: both breaks lie outside it."""
    breaks_gene = (placed.coding_to > placed.coding_from) & _before_stop(placed)
    terms = np.where(breaks_gene, _truncated(located), located)
    return np.where(whole, np.uint32(Consequence.intergenic_variant), terms)


def _broken(placed: Placements, located: Terms, mate: Points) -> Terms:
    here = placed.start
    same_intron = ~here.exonic & mate.inside & ~mate.exonic & (mate.exon == here.exon)
    return np.where(here.inside & ~same_intron & _before_stop(placed), _truncated(located), located)


def _mates(models: Transcripts, alleles: Alleles, placed: Placements) -> Points:
    """The other ends of breakends; outside the transcript when not given, or on another contig."""
    pos = np.zeros(len(alleles), dtype=np.int64)
    for row in np.flatnonzero(alleles.kind == Kind.BREAKEND).tolist():
        if (mate := _MATE.search(alleles.alt[row])) and contig_index(mate[1]) == alleles.contig[row]:
            pos[row] = int(mate[2])
    return locate(models, placed.transcript, along_strand(models.strand[placed.transcript], pos))


def _truncated(located: Terms) -> Terms:
    return located & np.uint32(~_SITE_LOST) | np.uint32(Consequence.feature_truncation)


def _before_stop(placed: Placements) -> NDArray[np.bool_]:
    return np.where(placed.coding_length > 0, placed.coding_from < placed.coding_length, True)


def _is_internal(placed: Placements) -> NDArray[np.bool_]:
    """Holds coding bases, but neither the start nor the stop codon."""
    return (
        (placed.coding_bases > 0) & (placed.coding_from >= 3) & (placed.coding_to <= placed.coding_length - 3)
    )


def _when_frame(placed: Placements, known: NDArray[np.bool_], in_frame: Consequence) -> Terms:
    keeps_frame = placed.coding_bases % 3 == 0
    return when(known & keeps_frame, in_frame) | when(known & ~keeps_frame, Consequence.frameshift_variant)
