"""A transcript while the bundle is being built."""

from dataclasses import dataclass
from functools import cached_property

from phenosieve.variants.effects import TranscriptRole

Span = tuple[int, int]


@dataclass
class Model:
    name: str
    gene: int
    contig: int
    strand: int
    exons: tuple[Span, ...]  # 1-based and inclusive, in the genome's order
    coding: Span | None
    role: TranscriptRole = TranscriptRole.OTHER
    protein: str = ""  # RefSeq accession, where MANE gives it

    @property
    def first(self) -> int:
        return self.exons[0][0]

    @property
    def last(self) -> int:
        return self.exons[-1][1]

    @property
    def length(self) -> int:
        return sum([last - first + 1 for first, last in self.exons])

    @cached_property
    def coding_exons(self) -> tuple[Span, ...]:
        if self.coding is None:
            return ()
        low, high = self.coding
        parts = [exon for exon in self.exons if exon[1] >= low and exon[0] <= high]
        parts[0] = (max(low, parts[0][0]), parts[0][1])
        parts[-1] = (parts[-1][0], min(high, parts[-1][1]))
        return tuple(parts)

    @cached_property
    def coding_length(self) -> int:
        return sum([last - first + 1 for first, last in self.coding_exons])

    @property
    def codon_count(self) -> int:
        return (self.coding_length + 2) // 3

    @property
    def leader_length(self) -> int:
        if self.coding is None:
            return 0
        low, high = self.coding
        if self.strand > 0:
            return sum([min(last + 1, low) - first for first, last in self.exons if first < low])
        return sum([last - max(first - 1, high) for first, last in self.exons if last > high])

    def overlaps(self, other: "Model") -> bool:
        same_strand = (self.contig, self.strand) == (other.contig, other.strand)
        return same_strand and self.first <= other.last and other.first <= self.last


def unversioned(accession: str) -> str:
    return accession.partition(".")[0]
