"""Packs a genome FASTA, one contig in memory at a time and at two bits a base."""

from collections.abc import Iterable, Iterator, Sequence

import numpy as np

from phenosieve.bundle.build.genome.fasta import read_pieces
from phenosieve.bundle.build.genome.spans import merged
from phenosieve.bundle.build.sources import Source
from phenosieve.columns import offsets_of, spans
from phenosieve.errors import InputError
from phenosieve.genome import CONTIG_LENGTHS, MT, Assembly, contig_index
from phenosieve.variants.sequence import Dna
from phenosieve.variants.transcripts import Transcripts, on_axis

_AROUND_EXONS = 100
_UNKNOWN = 4
_NUMBER_OF_LETTER = bytes(b"ACGT".index(letter) if letter in b"ACGT" else _UNKNOWN for letter in range(256))


def read_contigs(source: Source, assembly: Assembly) -> Iterator[tuple[int, Dna]]:
    found = False
    for name, pieces in read_pieces(source):
        if (contig := contig_index(name)) is None:
            continue
        dna, length = _packed(contig, pieces)
        expected = CONTIG_LENGTHS[assembly][contig]
        if length == expected:
            found = True
            yield contig, dna
        elif contig != MT:  # hg19's mitochondrion is not rCRS, and is passed over
            raise InputError(
                f"{name} has {length:,} bases in {source.name} and {expected:,} in {assembly}: "
                "the file is cut off, or of another assembly."
            )
    if not found:
        raise InputError(
            f"{source.name} has no human chromosome under a name such as 1, chr1 or NC_000001.11."
        )


def _packed(contig: int, pieces: Iterable[bytes]) -> tuple[Dna, int]:
    packed, edges, spare, length, was_known = bytearray(), [], b"", 0, False
    for piece in filter(None, pieces):
        numbers = piece.translate(_NUMBER_OF_LETTER)
        known = np.frombuffer(numbers, dtype=np.uint8) != _UNKNOWN
        edges.append(length + np.flatnonzero(np.diff(known, prepend=was_known)))
        length, was_known, numbers = length + len(piece), bool(known[-1]), spare + numbers
        whole = len(numbers) // 4 * 4
        packed += _four_to_a_byte(numbers[:whole])
        spare = numbers[whole:]
    packed += _four_to_a_byte(spare.ljust(4, b"\0"))
    start, stop = np.concatenate([*edges, np.full(int(was_known), length)]).reshape(-1, 2).T
    dna = Dna(
        on_axis(contig, start + 1), on_axis(contig, stop), start.copy(), np.frombuffer(packed, dtype=np.uint8)
    )
    return dna, length


def _four_to_a_byte(numbers: bytes) -> bytes:
    words = np.frombuffer(numbers, dtype="<u4") & 0x03030303
    return bytes((words | words >> 6 | words >> 12 | words >> 18).astype(np.uint8))


def around_exons(dna: Dna, models: Transcripts, contig: int) -> Dna:
    _, first, last = models.exon_spans(np.flatnonzero(models.contig == contig))
    low, high = merged(on_axis(contig, first - _AROUND_EXONS), on_axis(contig, last + _AROUND_EXONS))
    from_run = np.searchsorted(dna.last, low)
    counts = np.searchsorted(dna.first, high, side="right") - from_run
    run = spans(from_run, counts)
    low, high = (
        np.maximum(np.repeat(low, counts), dna.first[run]),
        np.minimum(np.repeat(high, counts), dna.last[run]),
    )
    index = dna.offset[run] + low - dna.first[run]
    sizes = (index + high - low) // 4 - index // 4 + 1
    return Dna(low, high, 4 * offsets_of(sizes)[:-1] + index % 4, dna.packed[spans(index // 4, sizes)])


def joined(parts: Sequence[Dna]) -> Dna:
    """`parts` are in the order of their contigs."""
    starts = 4 * offsets_of([len(part.packed) for part in parts])
    return Dna(
        first=np.concatenate([part.first for part in parts]),
        last=np.concatenate([part.last for part in parts]),
        offset=np.concatenate([part.offset + start for part, start in zip(parts, starts, strict=False)]),
        packed=np.concatenate([part.packed for part in parts]),
    )
