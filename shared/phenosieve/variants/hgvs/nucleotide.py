"""`c.`, `n.` and `m.` descriptions."""

import numpy as np
from numpy.typing import NDArray

from phenosieve.bundle.reader import Bundle
from phenosieve.columns import array_table
from phenosieve.genome import MT
from phenosieve.variants.alleles import Alleles, Kind
from phenosieve.variants.codons import ANY_BASE, BASES_OF_LETTER, Bases
from phenosieve.variants.edits import Edits
from phenosieve.variants.effects import Effects
from phenosieve.variants.normalise import moved_letters, slack
from phenosieve.variants.placement import exon_bounds, locate
from phenosieve.variants.sequence import coded_bases_at, dna_at
from phenosieve.variants.transcripts import Integers, Transcripts, along_strand, transcripts_of

_STRUCTURAL: dict[int, str] = {Kind.DELETION: "del", Kind.DUPLICATION: "dup", Kind.INVERSION: "inv"}
_COMPLEMENT = str.maketrans("ACGT", "TGCA")


@array_table
class _Shifts:
    distance: NDArray[np.int64]  # signed, along the genome, to an indel's most 3' place
    duplicates: NDArray[np.bool_]  # an insertion that repeats the bases before that place


def nucleotide_descriptions(
    bundle: Bundle, alleles: Alleles, edits: Edits, effects: Effects
) -> list[str | None]:
    models, transcript = transcripts_of(bundle), effects.transcript
    # The mitochondrion is described on its own forward strand, whatever the gene's.
    strand = np.where(alleles.contig == MT, 1, models.strand[transcript])
    shifts = _shifts(bundle, alleles, edits, transcript, strand)
    ends = np.array([edits.first, edits.last]) + shifts.distance
    start, end = np.where(strand > 0, ends, ends[::-1])
    start -= strand * edits.alt_length * shifts.duplicates
    start, end = np.where((edits.ref_length == 0) & ~shifts.duplicates, [end, start], [start, end])
    places = zip(*(_positions(models, transcript, alleles.contig, pos) for pos in (start, end)), strict=True)
    descriptions: list[str | None] = []
    for row, (low, high) in enumerate(places):
        change = (
            _STRUCTURAL.get(alleles.kind[row])
            if alleles.kind[row]
            else _change(edits, shifts, row, strand[row])
        )
        kind = "m" if alleles.contig[row] == MT else "c" if models.coding_length[transcript[row]] else "n"
        span = low if low == high else f"{low}_{high}"
        descriptions.append(
            f"{models.name[transcript[row]]}:{kind}.{span}{change}" if low and high and change else None
        )
    return descriptions


def _shifts(
    bundle: Bundle, alleles: Alleles, edits: Edits, transcript: Integers, strand: Integers
) -> _Shifts:
    rows = np.flatnonzero((alleles.kind == Kind.SMALL) & ((edits.ref_length == 0) != (edits.alt_length == 0)))
    indels = edits.take(rows)
    padding = BASES_OF_LETTER[indels.letters[indels.ref_at - 1]]

    def bases_at(which: Integers, pos: Integers) -> Bases:
        bases = dna_at(bundle, alleles.contig[rows[which]], pos)
        bases = np.where(bases == ANY_BASE, coded_bases_at(bundle, transcript[rows[which]], pos), bases)
        return np.where(
            (pos == indels.first[which] - 1) & (padding[which] != ANY_BASE), padding[which], bases
        )

    ahead, behind = (slack(indels, direction, bases_at) for direction in (strand[rows], -strand[rows]))
    shifts = _Shifts(np.zeros(len(alleles), dtype=np.int64), np.zeros(len(alleles), dtype=bool))
    shifts.distance[rows] = ahead * strand[rows]
    shifts.duplicates[rows] = (indels.ref_length == 0) & (ahead + behind >= moved_letters(indels)[1])
    return shifts


def _change(edits: Edits, shifts: _Shifts, row: int, strand: int) -> str:
    ref, alt = edits.spelling(row)
    if not alt:
        return "del" if ref else ""
    turn = shifts.distance[row] % len(alt)
    alt = alt[turn:] + alt[:turn]
    if strand < 0:
        ref, alt = _reverse_complement(ref), _reverse_complement(alt)
    if not ref:
        return "dup" if shifts.duplicates[row] else f"ins{alt}"
    if len(ref) == len(alt) == 1:
        return f"{ref}>{alt}"
    return "inv" if alt == _reverse_complement(ref) else f"delins{alt}"


def _reverse_complement(letters: str) -> str:
    return letters.translate(_COMPLEMENT)[::-1]


def _positions(models: Transcripts, transcript: Integers, contig: Integers, pos: Integers) -> list[str]:
    """Such as `-12`, `88+1` or `*5`; empty outside the transcript, which HGVS does not number."""
    points = locate(models, transcript, along_strand(models.strand[transcript], pos))
    past_exon = points.at - exon_bounds(models, points.exon)[1]
    offset = np.where(points.exonic, 0, np.where(past_exon == points.junction, past_exon, -points.junction))
    base = points.spliced + (offset <= 0) - models.leader_length[transcript]
    inside = points.inside & (contig == models.contig[transcript])
    columns = (contig == MT, pos, inside, base, offset, models.coding_length[transcript])
    return [
        str(pos) if is_mitochondrial else _position(base, offset, coding_length) if inside else ""
        for is_mitochondrial, pos, inside, base, offset, coding_length in zip(
            *(c.tolist() for c in columns), strict=True
        )
    ]


def _position(base: int, offset: int, coding_length: int) -> str:
    exonic = f"*{base - coding_length}" if 0 < coding_length < base else str(base if base > 0 else base - 1)
    return f"{exonic}{offset:+}" if offset else exonic
