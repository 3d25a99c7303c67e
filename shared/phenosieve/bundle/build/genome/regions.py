"""The step that marks out the regions ranked by default."""

import numpy as np
from numpy.typing import NDArray

from phenosieve.bundle.build.genome.mane import LONGEST_SMALL_RNA
from phenosieve.bundle.build.genome.spans import merged
from phenosieve.bundle.build.step import Context
from phenosieve.bundle.reader import Bundle
from phenosieve.genes import Locus, genes_of
from phenosieve.genome import CONTIG_LENGTHS, MT
from phenosieve.phenotype.diseases import diseases_of
from phenosieve.variants.consequences.location import SPLICE_REGION_IN_EXON, SPLICE_REGION_IN_INTRON
from phenosieve.variants.effects import TranscriptRole
from phenosieve.variants.placement import exon_bounds
from phenosieve.variants.regions import REGIONS_TABLE, Regions
from phenosieve.variants.transcripts import (
    LAST_POSITION,
    POSITION_BITS,
    Integers,
    Transcripts,
    along_strand,
    on_axis,
    transcripts_of,
)


def mark_regions(context: Context) -> None:
    models, ranked = transcripts_of(context.bundle), _ranked_genes(context.bundle)
    owner, start, end = _ranked_spans(models, models.exons_of(np.flatnonzero(ranked[models.gene])))
    ends = along_strand(models.strand[owner], np.array([start, end]))
    contig = np.append(models.contig[owner], [MT])
    first, last = merged(
        on_axis(contig, np.append(ends.min(axis=0), 1)),
        on_axis(contig, np.append(ends.max(axis=0), CONTIG_LENGTHS[context.writer.assembly][MT])),
    )
    regions = Regions(
        contig=(first >> POSITION_BITS).astype(np.uint8),
        first=(first & LAST_POSITION).astype(np.int32),
        last=(last & LAST_POSITION).astype(np.int32),
        ranked_gene=ranked,
    )
    context.writer.put(REGIONS_TABLE, regions)


def _ranked_genes(bundle: Bundle) -> NDArray[np.bool_]:
    models = transcripts_of(bundle)
    ranked: NDArray[np.bool_] = genes_of(bundle).locus == Locus.SMALL_RNA
    # MANE's word outranks an older HGNC's, which has RNU2-2 as a pseudogene.
    small = (models.role == TranscriptRole.MANE_SELECT) & (models.last - models.first < LONGEST_SMALL_RNA)
    ranked[models.gene[small | (models.coding_length > 0)]] = True
    ranked[diseases_of(bundle).genes.values] = True
    return ranked


def _ranked_spans(models: Transcripts, exons: Integers) -> tuple[Integers, Integers, Integers]:
    """Transcript, start and end along the strand of coding parts (all of an RNA) and splice regions."""
    owner = models.exon_start[exons] >> POSITION_BITS
    start, end = exon_bounds(models, exons)
    coding_start = start + models.leader_length[owner] - models.exon_before[exons]
    is_rna = models.coding_length[owner] == 0
    low = np.where(is_rna, start, np.maximum(start, coding_start))
    high = np.where(is_rna, end, np.minimum(end, coding_start + models.coding_length[owner] - 1))
    parts = (
        (low <= high, low, high),
        (
            exons > models.exon_offsets[owner],
            start - SPLICE_REGION_IN_INTRON,
            start + SPLICE_REGION_IN_EXON - 1,
        ),
        (
            exons < models.exon_offsets[owner + 1] - 1,
            end - SPLICE_REGION_IN_EXON + 1,
            end + SPLICE_REGION_IN_INTRON,
        ),
    )
    owners, starts, ends = np.hstack(
        [np.array([owner, first, last])[:, present] for present, first, last in parts]
    )
    return owners, starts, ends
