"""A transcript while the bundle is being built."""

from dataclasses import dataclass, field

from phenosieve.variants.effects import TranscriptRole

Span = tuple[int, int]


@dataclass(slots=True)
class Model:
    name: str
    gene: int
    contig: int
    strand: int
    exons: tuple[Span, ...]  # 1-based and inclusive, in the genome's order
    coding: Span | None
    role: TranscriptRole = TranscriptRole.OTHER
    protein: str = ""  # RefSeq accession, where MANE gives it
    first: int = field(init=False)
    last: int = field(init=False)
    coding_exons: tuple[Span, ...] = field(init=False)
    coding_length: int = field(init=False)

    def __post_init__(self) -> None:
        self.first, self.last = self.exons[0][0], self.exons[-1][1]
        self.coding_exons = _clipped(self.exons, *self.coding) if self.coding else ()
        self.coding_length = _total_length(self.coding_exons)

    @property
    def length(self) -> int:
        return _total_length(self.exons)

    @property
    def codon_count(self) -> int:
        return (self.coding_length + 2) // 3

    @property
    def leader_length(self) -> int:
        if self.coding is None:
            return 0
        low, high = (self.first, self.coding[0] - 1) if self.strand > 0 else (self.coding[1] + 1, self.last)
        return _total_length(_clipped(self.exons, low, high))

    def overlaps(self, other: "Model") -> bool:
        same_strand = (self.contig, self.strand) == (other.contig, other.strand)
        return same_strand and self.first <= other.last and other.first <= self.last


def unversioned(accession: str) -> str:
    return accession.partition(".")[0]


def _clipped(exons: tuple[Span, ...], low: int, high: int) -> tuple[Span, ...]:
    parts = [exon for exon in exons if exon[1] >= low and exon[0] <= high]
    if parts:
        parts[0] = (max(low, parts[0][0]), parts[0][1])
        parts[-1] = (parts[-1][0], min(high, parts[-1][1]))
    return tuple(parts)


def _total_length(exons: tuple[Span, ...]) -> int:
    return sum([last - first + 1 for first, last in exons])
