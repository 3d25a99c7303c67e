"""The effect of an allele on one transcript."""

import numpy as np
from numpy.typing import NDArray

from phenosieve.bundle.reader import Bundle
from phenosieve.variants.alleles import Alleles, Kind
from phenosieve.variants.consequences.decay import escapes_decay
from phenosieve.variants.consequences.flags import has
from phenosieve.variants.consequences.location import location_terms, splice_distance
from phenosieve.variants.consequences.protein import rewritten_codons
from phenosieve.variants.consequences.structural import structural_terms
from phenosieve.variants.consequences.substitution import substituted_codons
from phenosieve.variants.edits import Edits, edits_of
from phenosieve.variants.effects import Effects
from phenosieve.variants.placement import Placements, place
from phenosieve.variants.terms import Consequence
from phenosieve.variants.transcripts import LAST_POSITION, Integers, Transcripts, transcripts_of

_CODING_BY_LOCATION = Consequence.coding_sequence_variant | Consequence.start_lost | Consequence.stop_lost
_ENDS_EARLY = Consequence.stop_gained | Consequence.frameshift_variant


def effects_on(bundle: Bundle, alleles: Alleles, transcript: Integers) -> Effects:
    """Each allele's effect on a transcript of the caller's choice."""
    return effects_of_edits(bundle, alleles, edits_of(alleles), np.arange(len(alleles)), transcript)


def effects_of_edits(
    bundle: Bundle, alleles: Alleles, edits: Edits, rows: Integers, transcript: Integers
) -> Effects:
    """For pairs of an allele's row and a transcript."""
    models, kind = transcripts_of(bundle), alleles.kind[rows]
    # On a contig without genes the nearest transcript is on another, and so is far away.
    away = np.where(models.contig[transcript] == alleles.contig[rows], 0, LAST_POSITION // 2)
    placed = place(models, transcript, edits.first[rows] + away, edits.last[rows] + away)
    effects = _located(models, placed)
    may_stop = _add_protein_changes(bundle, effects, edits, rows, placed, kind == Kind.SMALL.value)
    if len(pairs := np.flatnonzero(kind != Kind.SMALL.value)):
        effects.terms[pairs], effects.open_terms[pairs] = structural_terms(
            models, alleles[rows[pairs]], placed[pairs], effects.terms[pairs]
        )
    _add_decay(bundle, effects, placed, edits.alt_length[rows], kind, may_stop)
    return effects


def _add_protein_changes(
    bundle: Bundle,
    effects: Effects,
    edits: Edits,
    rows: Integers,
    placed: Placements,
    small: NDArray[np.bool_],
) -> NDArray[np.bool_]:
    """Returns whether the new codons may hold a stop."""
    may_stop = np.zeros(len(rows), dtype=bool)
    translated = small & placed.within_coding_exon
    single = (placed.length == 1) & (edits.alt_length[rows] == 1)
    for which, translate in ((single, substituted_codons), (~single, rewritten_codons)):
        pairs = np.flatnonzero(translated & which)
        change = translate(
            bundle, edits.take(rows[pairs]), placed.transcript[pairs], placed.coding_from[pairs]
        )
        effects.terms[pairs] = effects.terms[pairs] & ~np.uint32(_CODING_BY_LOCATION) | change.terms
        effects.open_terms[pairs] = change.open_terms
        effects.residue[pairs] = change.residue
        effects.ref_amino_acid[pairs], effects.alt_amino_acid[pairs] = change.ref, change.alt
        may_stop[pairs] = change.may_stop
    return may_stop


def _add_decay(
    bundle: Bundle,
    effects: Effects,
    placed: Placements,
    alt_length: Integers,
    kind: Integers,
    may_stop: NDArray[np.bool_],
) -> None:
    pairs = np.flatnonzero(has(effects.terms | effects.open_terms, _ENDS_EARLY))
    terms, replaced = effects.terms[pairs], placed.coding_bases[pairs]
    reads_on = has(terms, Consequence.frameshift_variant) & ~may_stop[pairs]
    growth = np.where(kind[pairs] == Kind.DUPLICATION, replaced, alt_length[pairs] - replaced) * reads_on
    # After a tandem duplication, the reading goes on from the start of the second copy.
    coding = np.where(
        reads_on & (kind[pairs] != Kind.DUPLICATION), placed.coding_to[pairs], placed.coding_from[pairs]
    )
    effects.escapes_decay[pairs] = escapes_decay(bundle, placed.transcript[pairs], coding, growth)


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
