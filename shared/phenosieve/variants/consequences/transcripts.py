"""The effect of an allele on one transcript."""

import numpy as np
from numpy.typing import NDArray

from phenosieve.bundle.reader import Bundle
from phenosieve.variants.alleles import Alleles, Kind
from phenosieve.variants.consequences.flags import has
from phenosieve.variants.consequences.location import location_terms, splice_distance
from phenosieve.variants.consequences.protein import rewritten_codons
from phenosieve.variants.consequences.structural import structural_terms
from phenosieve.variants.consequences.substitution import substituted_codons
from phenosieve.variants.edits import Edits, edits_of
from phenosieve.variants.effects import Effects
from phenosieve.variants.placement import Placements, place
from phenosieve.variants.terms import Consequence
from phenosieve.variants.transcripts import Integers, Transcripts, transcripts_of

# Decay needs a splice junction more than this far past the stop codon.
_DECAY_MARGIN = 50


def effects_on(bundle: Bundle, alleles: Alleles, transcript: Integers) -> Effects:
    """Each allele's effect on a transcript of the caller's choice."""
    return effects_of_edits(bundle, alleles, edits_of(alleles), np.arange(len(alleles)), transcript)


def effects_of_edits(
    bundle: Bundle, alleles: Alleles, edits: Edits, rows: Integers, transcript: Integers
) -> Effects:
    """For pairs of an allele's row and a transcript."""
    models, kind = transcripts_of(bundle), alleles.kind[rows]
    placed = place(models, transcript, edits.first[rows], edits.last[rows])
    effects = _located(models, placed)
    small = kind == Kind.SMALL.value
    translated = small & placed.within_coding_exon
    single = (placed.length == 1) & (edits.alt_length[rows] == 1)
    for which, translate in (
        (translated & single, substituted_codons),
        (translated & ~single, rewritten_codons),
    ):
        if len(pairs := np.flatnonzero(which)):
            change = translate(bundle, edits.take(rows[pairs]), transcript[pairs], placed.coding_from[pairs])
            effects.terms[pairs] = effects.terms[pairs] & ~np.uint32(_CODING_BY_LOCATION) | change.terms
            effects.open_terms[pairs] = change.open_terms
            effects.residue[pairs] = change.residue
            effects.ref_amino_acid[pairs], effects.alt_amino_acid[pairs] = change.ref, change.alt
    if len(pairs := np.flatnonzero(~small)):
        effects.terms[pairs], effects.open_terms[pairs] = structural_terms(
            models, alleles[rows[pairs]], placed[pairs], effects.terms[pairs]
        )
    # Only on a contig without genes is the nearest transcript on another.
    effects.terms[models.contig[transcript] != alleles.contig[rows]] = Consequence.intergenic_variant
    ends_early = has(
        effects.terms | effects.open_terms, Consequence.stop_gained | Consequence.frameshift_variant
    )
    pairs = np.flatnonzero(ends_early)
    effects.escapes_decay[pairs] = _escapes_decay(models, transcript[pairs], effects.residue[pairs])
    return effects


_CODING_BY_LOCATION = Consequence.coding_sequence_variant | Consequence.start_lost | Consequence.stop_lost


def _located(models: Transcripts, placed: Placements) -> Effects:
    """What can be said without the sequence."""
    transcript, size = placed.transcript, len(placed)
    is_coding = (placed.coding_bases > 0) | placed.within_coding_exon
    return Effects(
        gene=models.gene[transcript],
        transcript=transcript.astype(np.int32),
        role=models.role[transcript],
        terms=location_terms(models, placed),
        open_terms=np.zeros(size, dtype=np.uint32),
        residue=np.where(is_coding, np.maximum(placed.coding_from, 0) // 3 + 1, 0).astype(np.int32),
        protein_length=models.protein_length(transcript),
        ref_amino_acid=np.zeros(size, dtype=np.uint8),
        alt_amino_acid=np.zeros(size, dtype=np.uint8),
        splice_distance=splice_distance(placed),
        escapes_decay=np.zeros(size, dtype=bool),
    )


def _escapes_decay(models: Transcripts, transcript: Integers, residue: Integers) -> NDArray[np.bool_]:
    last_junction = models.exon_before[models.exon_offsets[transcript + 1] - 1]
    return models.leader_length[transcript] + 3 * residue >= last_junction - _DECAY_MARGIN
