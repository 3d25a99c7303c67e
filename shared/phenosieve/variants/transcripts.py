"""The bundle's transcripts, and which of them matter at each place in the genome."""

import numpy as np
from numpy.typing import NDArray

from phenosieve.bundle.reader import Bundle
from phenosieve.columns import Ragged, Texts, array_table, spans
from phenosieve.variants.effects import TranscriptRole

TRANSCRIPTS_TABLE = "transcripts"
TERRITORIES_TABLE = "territories"

Integers = NDArray[np.integer]
POSITION_BITS = 29
LAST_POSITION = (1 << POSITION_BITS) - 1


def on_axis(group: Integers | int, pos: Integers | int) -> NDArray[np.int64]:
    """Lay contigs, or transcripts, end to end, so that one sorted array serves them all."""
    return np.asarray((np.asarray(group, dtype=np.int64) << POSITION_BITS) + np.clip(pos, 0, LAST_POSITION))


def along_strand(strand: Integers | int, pos: Integers) -> NDArray[np.int64]:
    """Positions that grow from 5' to 3'. Applied twice, it gives the genome's positions back."""
    return np.where(np.asarray(strand) > 0, pos, LAST_POSITION - pos).astype(np.int64)


@array_table
class Transcripts:
    """In the order of their genes, and a gene's by role. Exons run from 5' to 3'."""

    name: Texts
    gene: NDArray[np.int32]
    role: NDArray[np.uint8]  # TranscriptRole
    contig: NDArray[np.uint8]
    strand: NDArray[np.int8]  # 1 or -1
    first: NDArray[np.int32]  # 1-based and inclusive, as all positions
    last: NDArray[np.int32]
    leader_length: NDArray[np.int32]  # bases of 5' UTR
    coding_length: NDArray[np.int32]  # bases, with the stop codon; 0 for a non-coding transcript
    exon_offsets: NDArray[np.int64]  # [transcripts + 1], into the arrays below
    exon_start: NDArray[np.int64]  # on_axis(transcript, along_strand(5' end))
    exon_length: NDArray[np.int32]
    exon_before: NDArray[np.int32]  # bases in the transcript's earlier exons

    def __len__(self) -> int:
        return len(self.gene)

    def exons(self, row: int | np.integer) -> list[tuple[int, int]]:
        """First and last position of each, in the genome's order."""
        _, first, last = self.exon_spans(np.array([row]))
        return sorted(zip(first.tolist(), last.tolist(), strict=True))

    def exon_spans(self, rows: Integers) -> tuple[Integers, Integers, Integers]:
        """Transcript, first and last position of each exon of these transcripts."""
        exons = self.exons_of(rows)
        start, owner = self.exon_start[exons] & LAST_POSITION, self.exon_start[exons] >> POSITION_BITS
        ends = along_strand(self.strand[owner], np.array([start, start + self.exon_length[exons] - 1]))
        return owner, ends.min(axis=0), ends.max(axis=0)

    def exons_of(self, rows: Integers) -> NDArray[np.int64]:
        return spans(self.exon_offsets[rows], self.exon_offsets[rows + 1] - self.exon_offsets[rows])

    def coding_span(self, row: int | np.integer) -> tuple[int, int] | None:
        """First and last coding position in the genome; None for a non-coding transcript."""
        if not self.coding_length[row]:
            return None
        ends = self.positions(row, self.leader_length[row] + np.array([0, self.coding_length[row] - 1]))
        return int(ends.min()), int(ends.max())

    def positions(self, row: int | np.integer, spliced: Integers) -> NDArray[np.int64]:
        """Where bases of the spliced transcript, counted from 0, lie in the genome."""
        exons = slice(self.exon_offsets[row], self.exon_offsets[row + 1])
        before, start = self.exon_before[exons], self.exon_start[exons] & LAST_POSITION
        exon = np.searchsorted(before, spliced, side="right") - 1
        return along_strand(int(self.strand[row]), start[exon] + spliced - before[exon])

    def protein_length(self, rows: Integers) -> NDArray[np.int32]:
        # Rounded up: some mitochondrial stop codons are completed by the poly(A) tail.
        return np.maximum((self.coding_length[rows] + 2) // 3 - 1, 0).astype(np.int32)

    def of_gene(self, gene: int) -> range:
        return range(*np.searchsorted(self.gene, [gene, gene + 1]).tolist())


@array_table
class Territories:
    """The genome cut into stretches, each with the transcripts to consult there: always one or more."""

    start: NDArray[np.int64]  # on_axis(contig, position)
    transcripts: Ragged

    def overlapping(self, contig: Integers, first: Integers, last: Integers) -> tuple[Integers, Integers]:
        """Distinct pairs of span and transcript, sorted."""
        low = np.searchsorted(self.start, on_axis(contig, first), side="right") - 1
        high, long = low.copy(), np.flatnonzero(last > first)
        high[long] = np.searchsorted(self.start, on_axis(contig[long], last[long]), side="right") - 1
        offsets = self.transcripts.offsets
        counts = offsets[high + 1] - offsets[low]
        rows = np.repeat(np.arange(len(low)), counts)
        pairs = rows << 32 | self.transcripts.values[spans(offsets[low], counts)]
        pairs.sort(kind="stable")  # nearly sorted already
        pairs = pairs[np.diff(pairs, prepend=-1) != 0]
        return pairs >> 32, pairs & 0xFFFFFFFF


def transcripts_of(bundle: Bundle) -> Transcripts:
    return bundle.table(Transcripts, TRANSCRIPTS_TABLE)


def territories_of(bundle: Bundle) -> Territories:
    return bundle.table(Territories, TERRITORIES_TABLE)


def genes_in(bundle: Bundle, contig: int, first: int, last: int) -> list[int]:
    """The genes with a transcript that overlaps a span."""
    models = transcripts_of(bundle)
    overlaps = (models.contig == contig) & (models.first <= last) & (models.last >= first)
    return sorted(set(models.gene[overlaps].tolist()))


def gene_spans(bundle: Bundle, gene: int) -> list[tuple[int, int, int]]:
    """Contig, first and last position of each copy of a gene: a pseudoautosomal one is on X and on Y."""
    models = transcripts_of(bundle)
    copies: list[tuple[int, int, int]] = []
    rows = models.of_gene(gene)
    for contig, first, last in sorted(
        (int(models.contig[row]), int(models.first[row]), int(models.last[row])) for row in rows
    ):
        if copies and copies[-1][0] == contig and first <= copies[-1][2]:
            copies[-1] = (contig, copies[-1][1], max(last, copies[-1][2]))
        else:
            copies.append((contig, first, last))
    return copies


def gene_span(bundle: Bundle, gene: int) -> tuple[int, int, int] | None:
    """The first of `gene_spans`; None for a gene without a transcript."""
    return next(iter(gene_spans(bundle, gene)), None)


def is_principal(role: NDArray[np.uint8]) -> NDArray[np.bool_]:
    """MANE, or what stands in for it."""
    return np.not_equal(role, TranscriptRole.OTHER.value)
