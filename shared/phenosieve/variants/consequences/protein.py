"""What an indel, or a change of several bases, does to the codons that it touches."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from phenosieve.bundle.reader import Bundle
from phenosieve.columns import offsets_of, spans
from phenosieve.genome import MT
from phenosieve.variants.codons import (
    CODONS_OF_RESIDUE,
    CODONS_OF_STATE,
    RESIDUE_OF_STATE,
    STARTS,
    STOPS,
    CodonSets,
    bases_in,
    codons_from,
    residue_of,
)
from phenosieve.variants.consequences.change import ProteinChanges
from phenosieve.variants.consequences.flags import Terms, when
from phenosieve.variants.edits import Edits, leading_run
from phenosieve.variants.sequence import codons_of
from phenosieve.variants.terms import Consequence
from phenosieve.variants.transcripts import Integers, transcripts_of

Flags = NDArray[np.bool_]


@dataclass(frozen=True)
class _Rewrite:
    """For each edit, the codons touched and the whole codons that replace them, laid end to end."""

    code: Integers  # [edits]: 1 in the mitochondrion
    old_count: Integers  # [edits]
    old: NDArray[np.uint8]  # residues, 0 when unknown
    new_count: Integers  # [edits]
    new: CodonSets

    def any_new(self, flags: Flags) -> Flags:
        return leading_run(~flags, self.new_count) < self.new_count

    def new_among(self, codons: CodonSets) -> tuple[Flags, Flags]:
        """Whether each new codon surely is, and whether it may be, one of these."""
        return self.new & ~codons == 0, self.new & codons != 0


def rewritten_codons(bundle: Bundle, edits: Edits, transcript: Integers, coding: Integers) -> ProteinChanges:
    rewrite = _rewrite(bundle, edits, transcript, coding)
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
    differs = substituted & rewrite.any_new(~may_be_same)
    silent = substituted & (unchanged == rewrite.new_count)
    sure = when(differs & (possible == 0), Consequence.missense_variant) | when(
        silent, Consequence.synonymous_variant
    )
    maybe = when(substituted & ~silent & (certain == 0), Consequence.missense_variant)
    maybe |= when(substituted & ~differs, Consequence.synonymous_variant)
    # A frameshift ends in a stop anyway, so a doubt about the very next codon is not worth a label.
    possible = np.where(growth % 3 != 0, certain, possible)
    skipped = np.where(substituted & ~silent, unchanged, 0)
    old = np.append(rewrite.old, np.uint8(0))[offsets_of(rewrite.old_count)[:-1] + skipped]
    new = np.append(residue_of(rewrite.new, np.repeat(rewrite.code, rewrite.new_count)), np.uint8(0))
    return ProteinChanges(
        certain=by_length | certain | sure,
        possible=by_length | possible | sure | maybe,
        residue=coding // 3 + skipped + 1,
        ref=old * (rewrite.old_count > 0),
        alt=new[offsets_of(rewrite.new_count)[:-1] + skipped] * (growth == 0),
    )


def _rewrite(bundle: Bundle, edits: Edits, transcript: Integers, coding: Integers) -> _Rewrite:
    models, table = transcripts_of(bundle), codons_of(bundle)
    strand = models.strand[transcript]
    lead, trail = coding % 3, -(coding + edits.ref_length) % 3
    old_count = (lead + edits.ref_length + trail) // 3
    old_at = 3 * offsets_of(old_count)[:-1]
    state = table.state[spans(table.start[transcript] + coding // 3, old_count)]
    given = np.full(3 * len(state), 15, dtype=np.uint8)
    given[spans(old_at + lead, edits.ref_length)] = edits.read(edits.ref_at, edits.ref_length, strand)
    narrowed = CODONS_OF_STATE[state] & codons_from(given)
    old = np.where(narrowed != 0, narrowed, codons_from(given))
    old_bases = np.column_stack([bases_in(old, place) for place in range(3)]).ravel()

    new_length = lead + edits.alt_length + trail
    new_at = offsets_of(new_length)[:-1]
    bases = np.empty(new_length.sum(), dtype=np.uint8)
    bases[spans(new_at, lead)] = old_bases[spans(old_at, lead)]
    bases[spans(new_at + lead, edits.alt_length)] = edits.read(edits.alt_at, edits.alt_length, strand)
    bases[spans(new_at + new_length - trail, trail)] = old_bases[spans(old_at + 3 * old_count - trail, trail)]
    return _Rewrite(
        code=(models.contig[transcript] == MT).astype(np.intp),
        old_count=old_count,
        old=RESIDUE_OF_STATE[state] * (narrowed != 0),
        new_count=new_length // 3,
        new=codons_from(bases[spans(new_at, new_length // 3 * 3)]),
    )


def _unchanged(rewrite: _Rewrite) -> tuple[Flags, Flags]:
    """Whether each new codon surely, or possibly, keeps its residue. For edits that keep the length."""
    places = spans(offsets_of(rewrite.old_count)[:-1], rewrite.new_count)
    old = np.append(rewrite.old, np.uint8(0)).take(places, mode="clip")
    surely, possibly = rewrite.new_among(CODONS_OF_RESIDUE[np.repeat(rewrite.code, rewrite.new_count), old])
    return surely, possibly | (old == 0)


def _start_and_stop_terms(rewrite: _Rewrite, at_start: Flags, at_stop: Flags) -> tuple[Terms, Terms]:
    """The certain and the possible ones."""
    code = np.repeat(rewrite.code, rewrite.new_count)
    stops, may_stop = map(rewrite.any_new, rewrite.new_among(STOPS[code]))
    starts, may_start = map(rewrite.any_new, rewrite.new_among(STARTS[code]))

    def terms(start_kept: Flags, start_gone: Flags, stop_found: Flags, stop_absent: Flags) -> Terms:
        return (
            when(at_start & start_kept, Consequence.start_retained_variant)
            | when(at_start & start_gone, Consequence.start_lost)
            | when(at_stop & stop_found, Consequence.stop_retained_variant)
            | when(at_stop & stop_absent, Consequence.stop_lost)
            | when(~at_stop & stop_found, Consequence.stop_gained)
        )

    return terms(starts, ~may_start, stops, ~may_stop), terms(may_start, ~starts, may_stop, ~stops)
