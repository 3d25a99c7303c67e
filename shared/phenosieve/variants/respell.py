"""Without DNA an indel cannot be shifted left, but the spellings that it might then have can be listed."""

import numpy as np
from numpy.typing import NDArray

from phenosieve.bundle.reader import Bundle
from phenosieve.columns import spans, strings
from phenosieve.variants.alleles import Alleles, Kind
from phenosieve.variants.codons import ANY_BASE, BASES_OF_LETTER
from phenosieve.variants.edits import edits_of, leading_run
from phenosieve.variants.normalise import can_shift, moved_letters, shifted_spelling
from phenosieve.variants.sequence import possible_bases_at

_FARTHEST = 60


def leftmost_spellings(bundle: Bundle, alleles: Alleles) -> tuple[NDArray[np.int64], Alleles]:
    """Rows of the normalised indels that are not leftmost, and how a table might spell each; nearest first.

    A spelling is offered if each base passed on the way is vouched for: by the allele's own padding, by the
    REF of the spelling itself, or by codons that allow it.
    """
    edits = edits_of(alleles)
    is_indel = (alleles.kind == Kind.SMALL) & ((edits.ref_length == 0) != (edits.alt_length == 0))
    rows = np.flatnonzero(is_indel & can_shift(edits))
    if not len(rows):
        return rows, alleles[rows]
    edits, tries = edits.take(rows), np.full(len(rows), _FARTHEST)
    indel, shift = np.repeat(np.arange(len(rows)), tries), spans(np.zeros_like(tries), tries)
    at, length = (column[indel] for column in moved_letters(edits))
    pos = edits.first[indel] - 1 - shift
    repeat = BASES_OF_LETTER[edits.letters[at + (-1 - shift) % length]]
    possible = possible_bases_at(bundle, alleles.contig[rows[indel]], pos)
    own_padding = BASES_OF_LETTER[edits.letters[edits.ref_at - 1]]
    possible[shift == 0] = np.where(own_padding == ANY_BASE, possible[shift == 0], own_padding)
    # The third place of many codons allows any base; two such places in a row are unknown sequence.
    coded = (possible != ANY_BASE) | (np.roll(possible, -1) != ANY_BASE) & (shift < _FARTHEST - 1)
    reach = edits.ref_length + leading_run(coded & (possible & repeat != 0), tries)
    padding = (possible & ~repeat) * ((shift <= reach[indel]) & (pos > 0))
    chosen, base = np.nonzero(padding[:, None] >> np.arange(4) & 1)
    spellings = [
        shifted_spelling(edits, indel[row], shift[row], "ACGT"[letter])
        for row, letter in zip(chosen.tolist(), base.tolist(), strict=True)
    ]
    owner = rows[indel[chosen]]
    return owner, Alleles(
        contig=alleles.contig[owner],
        pos=pos[chosen].astype(np.int32),
        end=(pos[chosen] + edits.ref_length[indel[chosen]]).astype(np.int32),
        ref=strings(ref for ref, _ in spellings),
        alt=strings(alt for _, alt in spellings),
        kind=alleles.kind[owner],
    )
