"""One spelling for each allele: trimmed, and shifted left as far as the DNA is known."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from phenosieve.bundle.reader import Bundle
from phenosieve.columns import spans
from phenosieve.variants.alleles import Alleles, Kind
from phenosieve.variants.codons import ANY_BASE, BASES_OF_LETTER, LETTER_OF_BASES, Bases
from phenosieve.variants.edits import Edits, edits_of, leading_run
from phenosieve.variants.sequence import DNA_FOLDER, dna_at
from phenosieve.variants.transcripts import Integers

BasesAt = Callable[[Integers, Integers], Bases]  # from rows of some edits, and a position for each
_LONGEST_STRIDE = 4096


def normalise(bundle: Bundle, alleles: Alleles) -> Alleles:
    """Row for row. Structural alleles stay as they are."""
    edits = edits_of(alleles)
    small = (alleles.kind == Kind.SMALL.value) & (edits.ref_length + edits.alt_length > 0)
    is_indel = (edits.ref_length == 0) | (edits.alt_length == 0)
    padded_left = is_indel & (edits.first > alleles.pos)
    padded_right = is_indel & ~padded_left
    pos, last = edits.first - padded_left, edits.last + padded_right
    longer = edits.letters[(edits.ref_at + edits.ref_length + padded_right) * small] != ord("\n")
    rows = np.flatnonzero(small & ((pos != alleles.pos) | longer))
    result = replace(
        alleles, **{name: getattr(alleles, name).copy() for name in ("pos", "end", "ref", "alt")}
    )
    cuts = (pos - alleles.pos, last - pos + 1, edits.alt_length + is_indel)
    for row, skip, ref_length, alt_length in zip(
        rows.tolist(), *(c[rows].tolist() for c in cuts), strict=True
    ):
        result.ref[row] = alleles.ref[row][skip : skip + ref_length]
        result.alt[row] = alleles.alt[row][skip : skip + alt_length]
    result.pos[rows], result.end[rows] = pos[rows], last[rows]
    if bundle.has(DNA_FOLDER):
        _left_align(bundle, result, edits, np.flatnonzero(small & is_indel & can_shift(edits)))
    return result


def moved_letters(edits: Edits) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
    """Start and length, in `letters`, of what an indel inserts or deletes."""
    return np.where(edits.alt_length > 0, edits.alt_at, edits.ref_at), edits.alt_length + edits.ref_length


def can_shift(edits: Edits) -> NDArray[np.bool_]:
    """An indel is leftmost if its left padding is not its own last base: DNA need not be read."""
    at, length = moved_letters(edits)
    padding = edits.letters[edits.ref_at - 1]
    return np.where(padding == ord("\n"), True, padding == edits.letters.take(at + length - 1, mode="clip"))


def slack(edits: Edits, direction: Integers, bases_at: BasesAt) -> NDArray[np.int64]:
    """How far each indel can surely move, left (-1) or right (1), and give the same sequence."""
    at, length = moved_letters(edits)
    distance = np.zeros(len(at), dtype=np.int64)
    moving, stride = np.arange(len(at)), 4
    while len(moving):
        strides = np.full(len(moving), stride)
        rows, step = np.repeat(moving, stride), spans(distance[moving], strides)
        right = direction[rows] > 0
        own = BASES_OF_LETTER[
            edits.letters[at[rows] + np.mod(np.where(right, step, -1 - step), length[rows])]
        ]
        passed = bases_at(rows, np.where(right, edits.last[rows] + 1 + step, edits.first[rows] - 1 - step))
        run = leading_run((own == passed) & (own != ANY_BASE), strides)
        distance[moving] += run
        moving, stride = moving[run == stride], min(stride * 4, _LONGEST_STRIDE)
    return distance


def _left_align(bundle: Bundle, alleles: Alleles, edits: Edits, rows: Integers) -> None:
    """In place. An allele whose REF is not the genome's stays where it is."""
    given = BASES_OF_LETTER[alleles.ref[rows].astype("S1").view(np.uint8)]
    rows = rows[given == dna_at(bundle, alleles.contig[rows], alleles.pos[rows])]
    indels, contig = edits.take(rows), alleles.contig[rows]
    shift = slack(indels, np.full(len(rows), -1), lambda which, pos: dna_at(bundle, contig[which], pos))
    # At the edge of the known DNA, the repeat's first base does the padding.
    shift -= dna_at(bundle, contig, indels.first - shift - 1) == ANY_BASE
    pos = indels.first - shift - 1
    padding = LETTER_OF_BASES[dna_at(bundle, contig, pos)].tobytes().decode()
    for index in np.flatnonzero(shift >= 0).tolist():
        row = rows[index]
        alleles.ref[row], alleles.alt[row] = shifted_spelling(indels, index, shift[index], padding[index])
        alleles.pos[row], alleles.end[row] = pos[index], pos[index] + len(alleles.ref[row]) - 1


def shifted_spelling(indels: Edits, row: int, shift: int, padding: str) -> tuple[str, str]:
    """REF and ALT of an indel that is moved left within its repeat."""
    ref, alt = indels.spelling(row)
    cut = -shift % len(ref + alt)
    return padding + ref[cut:] + ref[:cut], padding + alt[cut:] + alt[:cut]
