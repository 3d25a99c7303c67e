"""Alleles without their padding: the bases that go, and the bases that come."""

from dataclasses import replace
from typing import Self

import numpy as np
from numpy.typing import NDArray

from phenosieve.columns import Strings, array_table, offsets_of, spans
from phenosieve.variants.alleles import Alleles, Kind
from phenosieve.variants.codons import BASES_OF_LETTER, COMPLEMENT, Bases
from phenosieve.variants.transcripts import Integers


@array_table
class Edits:
    """`first` to `last` are replaced. An insertion lies before `first`, and its `last` is `first - 1`."""

    first: NDArray[np.int64]
    last: NDArray[np.int64]
    alt_length: NDArray[np.int64]
    ref_at: NDArray[np.int64]  # into `letters`
    alt_at: NDArray[np.int64]
    letters: NDArray[np.uint8]  # all the alleles' text; each allele has a line break on either side

    @property
    def ref_length(self) -> NDArray[np.int64]:
        return self.last - self.first + 1

    def take(self, rows: Integers) -> Self:
        columns = (self.first, self.last, self.alt_length, self.ref_at, self.alt_at)
        first, last, alt_length, ref_at, alt_at = (column[rows] for column in columns)
        return type(self)(first, last, alt_length, ref_at, alt_at, self.letters)

    def spelling(self, row: int) -> tuple[str, str]:
        ref = self.letters[self.ref_at[row] :][: self.last[row] - self.first[row] + 1]
        alt = self.letters[self.alt_at[row] :][: self.alt_length[row]]
        return ref.tobytes().decode(), alt.tobytes().decode()

    def read(self, at: Integers, length: Integers, strand: Integers) -> Bases:
        """Stretches of `letters`, end to end, each as its strand reads it."""
        step = spans(np.zeros_like(at), length)
        forward = np.repeat(strand > 0, length)
        places = np.where(forward, np.repeat(at, length) + step, np.repeat(at + length - 1, length) - step)
        bases = BASES_OF_LETTER[self.letters[places]]
        return np.where(forward, bases, COMPLEMENT[bases])


def edits_of(alleles: Alleles) -> Edits:
    """A structural allele's edit is its span after the padding base, with no letters."""
    letters, starts, lengths = _joined(np.concatenate((alleles.ref, alleles.alt)))
    (ref_at, alt_at), (ref_length, alt_length) = starts.reshape(2, -1), lengths.reshape(2, -1)
    first = alleles.pos.astype(np.int64)
    edits = Edits(first, first + ref_length - 1, alt_length, ref_at, alt_at, letters)
    small = alleles.kind == Kind.SMALL.value
    _trim(edits, np.flatnonzero(small & (ref_length + alt_length > 2)))
    return edits if small.all() else _with_structural_spans(edits, alleles)


def _joined(texts: Strings) -> tuple[NDArray[np.uint8], NDArray[np.int64], NDArray[np.int64]]:
    letters = np.frombuffer("\n".join(["", *texts.tolist(), ""]).encode(), dtype=np.uint8)
    breaks = np.flatnonzero(letters == ord("\n"))
    return letters, breaks[:-1] + 1, np.diff(breaks) - 1


def _trim(edits: Edits, rows: Integers) -> None:
    """The end goes first, which leaves an indel leftmost, but a base is spared to pad it on the left."""
    for from_end, spared in ((True, 1), (False, 0), (True, 0)):
        lengths = np.minimum(edits.last[rows] - edits.first[rows] + 1, edits.alt_length[rows])
        some = rows[lengths > spared]
        shared = _shared_letters(edits.take(some), from_end, lengths[lengths > spared] - spared)
        edits.alt_length[some] -= shared
        if from_end:
            edits.last[some] -= shared
        else:
            for column in (edits.first, edits.ref_at, edits.alt_at):
                column[some] += shared


def _shared_letters(edits: Edits, from_end: bool, most: Integers) -> NDArray[np.int64]:
    step = spans(np.zeros_like(most), most)
    ref, alt = (
        np.repeat(at + length - 1, most) - step if from_end else np.repeat(at, most) + step
        for at, length in ((edits.ref_at, edits.ref_length), (edits.alt_at, edits.alt_length))
    )
    return leading_run(edits.letters[ref] == edits.letters[alt], most)


def leading_run(flags: NDArray[np.bool_], lengths: Integers) -> NDArray[np.int64]:
    """For lists of flags laid end to end, how many are true before the first false."""
    starts = offsets_of(lengths)[:-1]
    stops = np.append(np.flatnonzero(~flags), len(flags))
    run: NDArray[np.int64] = stops[offsets_of((~flags).view(np.uint8))[starts]] - starts
    return np.where(run < lengths, run, lengths)


def _with_structural_spans(edits: Edits, alleles: Alleles) -> Edits:
    small = alleles.kind == Kind.SMALL.value
    pos = alleles.pos.astype(np.int64)
    first = np.where(alleles.kind == Kind.BREAKEND, pos, pos + 1)
    last = np.where(
        np.isin(alleles.kind, (Kind.BREAKEND, Kind.INSERTION)), pos, np.maximum(alleles.end, first)
    )
    return replace(
        edits,
        first=np.where(small, edits.first, first),
        last=np.where(small, edits.last, last),
        alt_length=np.where(small, edits.alt_length, 0),
    )
