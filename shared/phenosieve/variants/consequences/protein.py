"""What an indel, or a change of several bases, does to the codons that it touches."""

import numpy as np

from phenosieve.bundle.reader import Bundle
from phenosieve.columns import offsets_of, spans
from phenosieve.variants.codons import (
    CODONS_OF_RESIDUE,
    STARTS,
    STOPS,
    residue_of,
)
from phenosieve.variants.consequences.change import ProteinChanges
from phenosieve.variants.consequences.flags import Terms, has, when
from phenosieve.variants.consequences.rewrite import Flags, Rewrite, rewrite_of
from phenosieve.variants.edits import Edits, leading_run
from phenosieve.variants.terms import Consequence
from phenosieve.variants.transcripts import Integers, transcripts_of


def rewritten_codons(bundle: Bundle, edits: Edits, transcript: Integers, coding: Integers) -> ProteinChanges:
    rewrite = rewrite_of(bundle, edits, transcript, coding)
    growth = edits.alt_length - edits.ref_length
    stop_index = transcripts_of(bundle).protein_length(transcript)
    at_start, at_stop = coding < 3, coding // 3 + rewrite.old_count > stop_index
    by_length = (
        when(growth % 3 != 0, Consequence.frameshift_variant)
        | when((growth % 3 == 0) & (growth > 0), Consequence.inframe_insertion)
        | when((growth % 3 == 0) & (growth < 0), Consequence.inframe_deletion)
    )
    same, may_be_same = _unchanged(rewrite)
    unchanged = leading_run(same, rewrite.new_count)
    substituted = (growth == 0) & ~at_start & ~at_stop
    certain, possible = _start_and_stop_terms(rewrite, at_start, at_stop)
    by_length *= ~has(certain, Consequence.start_lost)  # without a start there is no frame to shift
    may_stop = has(possible, Consequence.stop_gained) | (rewrite.straddling & STOPS[rewrite.code] != 0)
    differs = substituted & rewrite.any_new(~may_be_same)
    silent = substituted & (unchanged == rewrite.new_count)
    sure = when(differs & (possible == 0), Consequence.missense_variant) | when(
        silent, Consequence.synonymous_variant
    )
    maybe = when(substituted & ~silent & (certain == 0), Consequence.missense_variant)
    maybe |= when(substituted & ~differs, Consequence.synonymous_variant)
    # A frameshift ends in a stop anyway, so a doubt about the very next codon is not worth a label.
    possible = np.where((growth % 3 != 0) & ~at_start & ~at_stop, certain, possible)
    skipped = np.where(substituted & ~silent, unchanged, 0)
    old = np.append(rewrite.old, np.uint8(0))[offsets_of(rewrite.old_count)[:-1] + skipped]
    new = np.append(residue_of(rewrite.new, rewrite.new_code), np.uint8(0))
    return ProteinChanges(
        certain=by_length | certain | sure,
        possible=by_length | possible | sure | maybe,
        may_stop=may_stop,
        residue=coding // 3 + skipped + 1,
        ref=old * (rewrite.old_count > 0),
        alt=new[offsets_of(rewrite.new_count)[:-1] + skipped] * (growth == 0),
    )


def _unchanged(rewrite: Rewrite) -> tuple[Flags, Flags]:
    """Whether each new codon surely, or possibly, keeps its residue. For edits that keep the length."""
    places = spans(offsets_of(rewrite.old_count)[:-1], rewrite.new_count)
    old = np.append(rewrite.old, np.uint8(0)).take(places, mode="clip")
    surely, possibly = rewrite.new_among(CODONS_OF_RESIDUE[rewrite.new_code, old])
    return surely, possibly | (old == 0)


def _start_and_stop_terms(rewrite: Rewrite, at_start: Flags, at_stop: Flags) -> tuple[Terms, Terms]:
    """The certain and the possible ones."""
    stops, may_stop = map(rewrite.any_new, rewrite.new_among(STOPS[rewrite.new_code]))
    starts, may_start = map(rewrite.any_new, rewrite.new_among(STARTS[rewrite.new_code]))

    def terms(start_kept: Flags, start_gone: Flags, stop_found: Flags, stop_absent: Flags) -> Terms:
        return (
            when(at_start & start_kept, Consequence.start_retained_variant)
            | when(at_start & start_gone, Consequence.start_lost)
            | when(at_stop & stop_found, Consequence.stop_retained_variant)
            | when(at_stop & stop_absent, Consequence.stop_lost)
            | when(~at_stop & stop_found, Consequence.stop_gained)
        )

    return terms(starts, ~may_start, stops, ~may_stop), terms(may_start, ~starts, may_stop, ~stops)
