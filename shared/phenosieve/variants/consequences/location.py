"""Terms that follow from where an edit lies: exon, intron, splice site, UTR or flank."""

import numpy as np
from numpy.typing import NDArray

from phenosieve.columns import spans
from phenosieve.variants.consequences.flags import Terms, when
from phenosieve.variants.placement import Placements, exon_bounds
from phenosieve.variants.terms import Consequence
from phenosieve.variants.transcripts import Integers, Transcripts

SPLICE_REGION_IN_INTRON = 8
SPLICE_REGION_IN_EXON = 3
FLANK = 5000
# A shorter gap between exons is no intron: it is a ribosomal frameshift, or a base that only the genome has.
SHORTEST_INTRON = 13


def location_terms(models: Transcripts, placed: Placements) -> Terms:
    terms = _exon_terms(placed) | _flank_terms(models, placed)
    terms |= when(terms == 0, Consequence.intron_variant)
    near = np.flatnonzero((np.abs(placed.start.junction) <= SPLICE_REGION_IN_INTRON) | (placed.length != 1))
    spliced = _intron_terms(
        models,
        placed.transcript[near],
        placed.start[near].exon,
        placed.end.exon[near],
        placed.start.at[near],
        placed.end.at[near],
    )
    terms[near] = np.where(
        spliced, terms[near] & ~np.uint32(Consequence.intron_variant) | spliced, terms[near]
    )
    return terms


def splice_distance(placed: Placements) -> NDArray[np.int32]:
    """That of the nearer end; 0 for an edit across a junction."""
    start, end = placed.start, placed.end
    nearer = np.where(np.abs(start.junction) <= np.abs(end.junction), start.junction, end.junction)
    across = (start.exon != end.exon) | ((start.exonic != end.exonic) & start.inside & end.inside)
    return np.where(across, 0, nearer).astype(np.int32)


def _exon_terms(placed: Placements) -> Terms:
    low, high, length = placed.coding_from, placed.coding_to, placed.coding_length
    start, end = placed.start, placed.end
    inserted = (placed.length == 0) & (start.exonic | end.exonic) & start.inside & end.inside
    exonic = (high > low) | inserted
    messenger = exonic & (length > 0)
    coding = messenger & (high > 0) & (low < length)
    return (
        when(exonic & (length == 0), Consequence.non_coding_transcript_exon_variant)
        | when(messenger & ((low < 0) | (high <= 0)), Consequence.five_prime_UTR_variant)
        | when(messenger & ((high > length) | (low >= length)), Consequence.three_prime_UTR_variant)
        | when(coding, Consequence.coding_sequence_variant)
        | when(coding & (low < 3), Consequence.start_lost)
        | when(coding & (high > length - 3), Consequence.stop_lost)
    )


def _flank_terms(models: Transcripts, placed: Placements) -> Terms:
    terms = np.zeros(len(placed), dtype=np.uint32)
    rows = np.flatnonzero(~(placed.start.inside & placed.end.inside))
    transcript = placed.transcript[rows]
    before = exon_bounds(models, models.exon_offsets[transcript])[0] - placed.end.at[rows]
    after = placed.start.at[rows] - exon_bounds(models, models.exon_offsets[transcript + 1] - 1)[1]
    terms[rows] = (
        when((before > 0) & (before <= FLANK), Consequence.upstream_gene_variant)
        | when((after > 0) & (after <= FLANK), Consequence.downstream_gene_variant)
        | when(np.maximum(before, after) > FLANK, Consequence.intergenic_variant)
    )
    return terms


def _intron_terms(
    models: Transcripts,
    transcript: Integers,
    from_exon: Integers,
    to_exon: Integers,
    start: Integers,
    end: Integers,
) -> Terms:
    """Gathered over the introns that each edit touches or borders. An intron goes by the exon before it."""
    low = np.maximum(from_exon - 1, models.exon_offsets[transcript])
    counts = np.maximum(np.minimum(to_exon + 1, models.exon_offsets[transcript + 1] - 1) - low, 0)
    intron, rows = spans(low, counts), np.repeat(np.arange(len(low)), counts)
    first, last = exon_bounds(models, intron)[1] + 1, exon_bounds(models, intron + 1)[0] - 1
    terms = np.zeros(len(low), dtype=np.uint32)
    np.bitwise_or.at(terms, rows, _terms_at_intron(first, last, start[rows], end[rows]))
    return terms


def _terms_at_intron(first: Integers, last: Integers, start: Integers, end: Integers) -> Terms:
    def touches(low: Integers, high: Integers) -> NDArray[np.bool_]:
        """An insertion must have one of these bases on either side."""
        return (start <= high) & (end >= low)

    donor, acceptor = touches(first, first + 1), touches(last - 1, last)
    region = touches(first - SPLICE_REGION_IN_EXON, first + SPLICE_REGION_IN_INTRON - 1)
    region |= touches(last - SPLICE_REGION_IN_INTRON + 1, last + SPLICE_REGION_IN_EXON)
    terms = (
        when(donor, Consequence.splice_donor_variant)
        | when(acceptor, Consequence.splice_acceptor_variant)
        | when(touches(first + 4, first + 4), Consequence.splice_donor_5th_base_variant)
        | when(region & ~donor & ~acceptor, Consequence.splice_region_variant)
        | when(
            touches(first + 2, last - 2) | (touches(first, last) & ~donor & ~acceptor),
            Consequence.intron_variant,
        )
    )
    return np.where(
        last - first + 1 >= SHORTEST_INTRON,
        terms,
        when(touches(first, last), Consequence.coding_sequence_variant),
    )
