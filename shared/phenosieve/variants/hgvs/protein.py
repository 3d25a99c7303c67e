"""`p.` descriptions. A residue that the known sequence does not settle is written `?`."""

from collections.abc import Iterator

import numpy as np

from phenosieve.bundle.reader import Bundle
from phenosieve.columns import array_table, offsets_of
from phenosieve.variants.alleles import Alleles, Kind
from phenosieve.variants.codons import (
    BASES_OF_STATE,
    CODONS_OF_RESIDUE,
    COMPLEMENT,
    RESIDUE_OF_STATE,
    RESIDUES,
    STOPS,
    Bases,
    codons_from,
    residue_of,
)
from phenosieve.variants.consequences.flags import has
from phenosieve.variants.consequences.rewrite import rewrite_of
from phenosieve.variants.edits import Edits
from phenosieve.variants.effects import Effects
from phenosieve.variants.placement import place
from phenosieve.variants.sequence import codons_of, exonic_dna_at
from phenosieve.variants.terms import LOSS_OF_FUNCTION, Consequence
from phenosieve.variants.transcripts import Integers, transcripts_of

_NAMES = "AlaCysAspGluPheGlyHisIleLysLeuMetAsnProGlnArgSerThrValTrpTyrTerSec"
_THREE_LETTERS = {ord(letter): _NAMES[3 * i : 3 * i + 3] for i, letter in enumerate(RESIDUES[:-1])} | {0: "?"}
_UNKNOWN = "\0"
_NOT_PREDICTED = "p.?"
_READ_THROUGH = 3000  # bases of 3' UTR searched for a new stop codon
_UNPREDICTABLE = LOSS_OF_FUNCTION | Consequence.coding_sequence_variant


def protein_descriptions(
    bundle: Bundle, alleles: Alleles, edits: Edits, effects: Effects
) -> list[str | None]:
    placed = place(transcripts_of(bundle), effects.transcript, edits.first, edits.last)
    start_lost = has(effects.terms, Consequence.start_lost)
    translated = (alleles.kind == Kind.SMALL) & placed.within_coding_exon & ~start_lost
    single = (edits.ref_length == 1) & (edits.alt_length == 1) & ~has(effects.terms, Consequence.stop_lost)
    descriptions = np.full(len(alleles), None, dtype=object)
    descriptions[has(effects.terms, _UNPREDICTABLE) & (effects.protein_length > 0)] = _NOT_PREDICTED
    descriptions[start_lost] = "p.(Met1?)"
    for row in np.flatnonzero(translated & single).tolist():
        old, new = chr(effects.ref_amino_acid[row]), chr(effects.alt_amino_acid[row])
        descriptions[row] = _named(old, effects.residue[row], "=" if new == old else _spelled(new))
    rows = np.flatnonzero(translated & ~single)
    mutants = _mutants(bundle, edits.take(rows), effects.transcript[rows], placed.coding_from[rows])
    descriptions[rows] = [mutant.description() for mutant in mutants]
    return list(descriptions)


@array_table
class _Mutant:
    bundle: Bundle
    transcript: int
    code: int
    start: int  # codons before the first one touched
    end: int  # and up to the last one touched
    bases: Bases  # what replaces those touched

    def description(self) -> str:
        old = RESIDUE_OF_STATE[self._states()].tobytes().decode()
        if len(self.bases) % 3 == 0:
            new = residue_of(codons_from(self.bases), self.code).tobytes().decode()
            if "*" in new or self.end < len(old):
                return _in_frame(old, self.start, new, self.end)
        return self._read_on(old)

    def _states(self) -> Integers:
        codons, rows = codons_of(self.bundle), np.array([self.transcript])
        return codons.state[codons.start[self.transcript] :][
            : transcripts_of(self.bundle).protein_length(rows)[0] + 1
        ]

    def _read_on(self, old: str) -> str:
        """Through a shifted frame or a lost stop codon."""
        bases = np.concatenate(
            (self.bases, BASES_OF_STATE[self._states()[self.end :]].ravel(), self._trailer())
        )
        codons = codons_from(bases[: len(bases) // 3 * 3])
        new = residue_of(codons, self.code).tobytes().decode()
        same = _alike(old[self.start :].partition(_UNKNOWN)[0], new)
        at = self.start + same
        if at == len(old):
            return _named("*", at, "=")
        if same == len(new) or codons[same] & CODONS_OF_RESIDUE[self.code, ord(old[at])]:
            return _named(old[at], at + 1, "?")
        if new[same] == "*":
            return _named(old[at], at + 1, "Ter")
        stops = np.flatnonzero(codons[same:] & STOPS[self.code])
        to_stop = int(stops[0]) if len(stops) and new[same + stops[0]] == "*" else None
        if old[at] == "*":
            return _named("*", at + 1, f"{_spelled(new[same])}extTer{to_stop or '?'}")
        if to_stop is None or new[same] == _UNKNOWN:
            return _named(old[at], at + 1, "fs")
        return _named(old[at], at + 1, f"{_spelled(new[same])}fsTer{to_stop + 1}")

    def _trailer(self) -> Bases:
        models, row = transcripts_of(self.bundle), self.transcript
        last_exon = models.exon_offsets[row + 1] - 1
        spliced = np.arange(
            models.leader_length[row] + models.coding_length[row],
            models.exon_before[last_exon] + models.exon_length[last_exon],
        )[:_READ_THROUGH]
        bases = exonic_dna_at(
            self.bundle, np.full(len(spliced), models.contig[row]), models.positions(row, spliced)
        )
        return bases if models.strand[row] > 0 else COMPLEMENT[bases]


def _mutants(bundle: Bundle, edits: Edits, transcript: Integers, coding: Integers) -> Iterator[_Mutant]:
    rewrite = rewrite_of(bundle, edits, transcript, coding)
    bases = np.split(rewrite.bases, offsets_of(rewrite.base_count)[1:])
    columns = (transcript, rewrite.code, coding // 3, coding // 3 + rewrite.old_count)
    for row, (own, code, start, end) in enumerate(zip(*(column.tolist() for column in columns), strict=True)):
        yield _Mutant(bundle, own, code, start, end, bases[row])


def _in_frame(old: str, start: int, replacement: str, end: int) -> str:
    kept, stop, _ = replacement.partition("*")
    new = old[:start] + (kept + stop if stop else replacement + old[end:])
    at = start + _alike(old[start:].partition(_UNKNOWN)[0], new[start:])
    if at == len(old):
        return _named(old[start], start + 1, "=")
    if new[at] == "*" and stop:
        return _named(old[at], at + 1, "Ter")
    if stop and end < len(old):
        gone, come = old[at:end], new[at:]
    else:
        tail = _alike(old[at:][::-1], new[at:][::-1])
        gone, come = old[at : len(old) - tail], new[at : len(new) - tail]
    if _UNKNOWN in come or old[at] == _UNKNOWN:
        return _named(old[at], at + 1, "?")
    return _replaced(old, at, len(gone), come)


def _replaced(old: str, at: int, count: int, new: str) -> str:
    if count == len(new) == 1:
        return _named(old[at], at + 1, _spelled(new))
    if count:
        return _ranged(old, at, at + count - 1, f"delins{_spelled(new)}" if new else "del")
    if old[:at].endswith(new):
        return _ranged(old, at - len(new), at - 1, "dup")
    return _ranged(old, at - 1, at, f"ins{_spelled(new)}") if at else _NOT_PREDICTED


def _ranged(old: str, first: int, last: int, change: str) -> str:
    if _UNKNOWN in (old[first], old[last]):
        return _NOT_PREDICTED
    return _named(
        old[first], first + 1, change if first == last else f"_{_spelled(old[last])}{last + 1}{change}"
    )


def _named(residue: str, number: int, change: str) -> str:
    return _NOT_PREDICTED if residue == _UNKNOWN else f"p.({_spelled(residue)}{number}{change})"


def _spelled(residues: str) -> str:
    return residues.translate(_THREE_LETTERS)


def _alike(one: str, other: str) -> int:
    """How many letters two strings share at their start."""
    pairs = enumerate(zip(one, other, strict=False))
    return next((index for index, (ours, theirs) in pairs if ours != theirs), min(len(one), len(other)))
