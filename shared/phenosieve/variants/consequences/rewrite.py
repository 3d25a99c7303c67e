"""The codons that an edit of any length touches, and the bases that take their place."""

from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from phenosieve.bundle.reader import Bundle
from phenosieve.columns import array_table, offsets_of, spans
from phenosieve.genome import MT
from phenosieve.variants.codons import (
    ANY_BASE,
    BASES_OF_STATE,
    CODONS_OF_STATE,
    RESIDUE_OF_STATE,
    Bases,
    CodonSets,
    bases_of,
    codons_from,
)
from phenosieve.variants.edits import Edits
from phenosieve.variants.sequence import codons_of
from phenosieve.variants.transcripts import Integers, transcripts_of

Flags = NDArray[np.bool_]


@array_table
class Rewrite:
    """Each edit's residues and bases are laid end to end."""

    code: Integers  # [edits]: 1 in the mitochondrion
    old_count: Integers  # [edits]
    old: NDArray[np.uint8]  # residues, 0 when unknown
    base_count: Integers  # [edits]
    bases: Bases
    next_state: NDArray[np.uint8]  # [edits]: the codon after those touched

    @cached_property
    def new_count(self) -> Integers:
        return self.base_count // 3

    @cached_property
    def owner(self) -> Integers:
        """The edit that each new codon belongs to."""
        return np.repeat(np.arange(len(self.code)), self.new_count)

    @cached_property
    def new_code(self) -> Integers:
        return self.code[self.owner]

    @cached_property
    def new(self) -> CodonSets:
        """Whole codons only."""
        return codons_from(self.bases[spans(offsets_of(self.base_count)[:-1], 3 * self.new_count)])

    @property
    def straddling(self) -> CodonSets:
        """For each edit, the codon that its spare bases begin in a shifted frame; else the empty set."""
        spare, end = self.base_count % 3, offsets_of(self.base_count)[1:]
        last_two = np.append(self.bases, np.uint8(ANY_BASE)).take(end[:, None] - (2, 1), mode="clip")
        around = np.hstack((last_two, BASES_OF_STATE[self.next_state, :2]))
        codons = codons_from(np.where(spare[:, None] == 2, around[:, :3], around[:, 1:]).ravel())
        return codons * (spare > 0)

    def any_new(self, flags: Flags) -> Flags:
        found = np.zeros(len(self.code), dtype=bool)
        found[self.owner[flags]] = True
        return found

    def new_among(self, codons: CodonSets) -> tuple[Flags, Flags]:
        """Whether each new codon surely is, and whether it may be, one of these."""
        return self.new & ~codons == 0, self.new & codons != 0


def rewrite_of(bundle: Bundle, edits: Edits, transcript: Integers, coding: Integers) -> Rewrite:
    """`coding` is where each edit starts in the coding sequence. REF narrows the codons that are possible."""
    models, table = transcripts_of(bundle), codons_of(bundle)
    strand = models.strand[transcript]
    lead, trail = coding % 3, -(coding + edits.ref_length) % 3
    old_count = (lead + edits.ref_length + trail) // 3
    old_at = 3 * offsets_of(old_count)[:-1]
    state = table.state[spans(table.start[transcript] + coding // 3, old_count)]
    given = np.full(3 * len(state), ANY_BASE, dtype=np.uint8)
    given[spans(old_at + lead, edits.ref_length)] = edits.read(edits.ref_at, edits.ref_length, strand)
    narrowed = CODONS_OF_STATE[state] & codons_from(given)
    old_bases = bases_of(np.where(narrowed != 0, narrowed, codons_from(given)))

    base_count = lead + edits.alt_length + trail
    new_at = offsets_of(base_count)[:-1]
    bases = np.empty(base_count.sum(), dtype=np.uint8)
    bases[spans(new_at, lead)] = old_bases[spans(old_at, lead)]
    bases[spans(new_at + lead, edits.alt_length)] = edits.read(edits.alt_at, edits.alt_length, strand)
    bases[spans(new_at + base_count - trail, trail)] = old_bases[spans(old_at + 3 * old_count - trail, trail)]
    code = (models.contig[transcript] == MT).astype(np.intp)
    following = table.state.take(table.start[transcript] + coding // 3 + old_count, mode="clip")
    return Rewrite(code, old_count, RESIDUE_OF_STATE[state] * (narrowed != 0), base_count, bases, following)
