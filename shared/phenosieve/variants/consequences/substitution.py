"""What one changed base does to a codon, of which only a set of candidates may be known."""

import numpy as np
from numpy.typing import NDArray

from phenosieve.bundle.reader import Bundle
from phenosieve.variants.codons import (
    ANY_BASE,
    CODONS_OF_STATE,
    MITOCHONDRIAL,
    RESIDUE_OF_STATE,
    STARTS,
    STOPS,
    TRANSLATION,
    WITH_BASES,
    CodonSets,
    as_sets,
    first_codon,
)
from phenosieve.variants.consequences.change import ProteinChanges
from phenosieve.variants.consequences.flags import when
from phenosieve.variants.edits import Edits
from phenosieve.variants.sequence import codons_of
from phenosieve.variants.terms import Consequence
from phenosieve.variants.transcripts import Integers, transcripts_of

_SHIFT = np.array([4, 2, 0])[:, None, None]
_NEW_CODON = np.arange(64) & ~(3 << _SHIFT) | np.arange(4)[:, None] << _SHIFT  # [place, base, codon]
_NEW_RESIDUE = TRANSLATION[:, _NEW_CODON]  # [code, place, base, codon]
# [code, place, base]: the codons that the new base leaves alike, or turns into a start or a given residue.
_SILENT = as_sets(TRANSLATION[:, None, None, :] == _NEW_RESIDUE)
_MADE_START = as_sets(STARTS[:, None, None, None] >> _NEW_CODON.astype(np.uint64) & np.uint64(1) != 0)
_MADE_RESIDUE = as_sets(_NEW_RESIDUE[..., None, :] == np.arange(128, dtype=np.uint8)[:, None])


def substituted_codons(
    bundle: Bundle, edits: Edits, transcript: Integers, coding: Integers
) -> ProteinChanges:
    table, strand = codons_of(bundle), transcripts_of(bundle).strand[transcript]
    ref, alt = (edits.read(at, edits.alt_length, strand) for at in (edits.ref_at, edits.alt_at))
    index, place = np.divmod(coding, 3)
    state = table.state[table.start[transcript] + index]
    code, base = state // MITOCHONDRIAL, np.bitwise_count(alt - 1) & 3
    is_start, is_stop = index == 0, RESIDUE_OF_STATE[state] == ord("*")
    codons = CODONS_OF_STATE[state] & WITH_BASES[place, ref]
    # A REF that no candidate has shows that the sequence given was not this genome's here.
    trusted = codons != 0
    codons = np.where(
        trusted, codons, WITH_BASES[place, ref] & np.where(is_stop, ~np.uint64(0), ~STOPS[code])
    )

    def can_be(outcome: CodonSets) -> NDArray[np.bool_]:
        return np.where(alt == ANY_BASE, True, codons & outcome != 0)

    stop, silent = _MADE_RESIDUE[code, place, base, ord("*")], _SILENT[code, place, base]
    start, inner = _MADE_START[code, place, base], ~is_start & ~is_stop
    possible = (
        when(is_start & can_be(~start), Consequence.start_lost)
        | when(is_start & can_be(start), Consequence.start_retained_variant)
        | when(is_stop & can_be(~stop), Consequence.stop_lost)
        | when(is_stop & can_be(stop), Consequence.stop_retained_variant)
        | when(inner & can_be(stop), Consequence.stop_gained)
        | when(inner & can_be(silent & ~stop), Consequence.synonymous_variant)
        | when(inner & can_be(~silent & ~stop), Consequence.missense_variant)
    )
    new = _NEW_RESIDUE[code, place, base, first_codon(codons)]
    return ProteinChanges(
        certain=np.where(np.bitwise_count(possible) == 1, possible, np.uint32(0)),
        possible=possible,
        may_stop=can_be(stop),
        residue=index + 1,
        ref=np.where(trusted, RESIDUE_OF_STATE[state], np.uint8(0)),
        alt=np.where(can_be(~_MADE_RESIDUE[code, place, base, new]), np.uint8(0), new),
    )
