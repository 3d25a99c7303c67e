"""Reads the MANE summary, and models the small RNA genes that it places."""

from bisect import bisect
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from phenosieve.bundle.build.genome.models import Model, unversioned
from phenosieve.bundle.build.sources import Source
from phenosieve.genes import Genes
from phenosieve.genome import Assembly, contig_index
from phenosieve.variants.effects import TranscriptRole

MANE_COLUMNS = {
    "entrez": "NCBI_GeneID",
    "hgnc": "HGNC_ID",
    "symbol": "symbol",
    "transcript": "RefSeq_nuc",
    "protein": "RefSeq_prot",
    "status": "MANE_status",
    "contig": "GRCh38_chr",
    "first": "chr_start",
    "last": "chr_end",
    "strand": "chr_strand",
}
LONGEST_SMALL_RNA = 500  # a non-coding gene no longer than this has one exon


@dataclass(frozen=True)
class ManeEntry:
    transcript: str
    protein: str
    gene: int
    role: TranscriptRole
    contig: int | None  # this and the rest on GRCh38
    first: int
    last: int
    strand: int


def read_mane(sources: Iterable[Source], genes: Genes) -> dict[str, ManeEntry]:
    """By accession, without its version."""
    return {
        unversioned(row["transcript"]): ManeEntry(
            transcript=row["transcript"],
            protein=row["protein"],
            gene=gene,
            role=TranscriptRole.MANE_SELECT
            if "Select" in row["status"]
            else TranscriptRole.MANE_PLUS_CLINICAL,
            contig=contig_index(row["contig"]),
            first=int(row["first"]),
            last=int(row["last"]),
            strand=-1 if row["strand"] == "-" else 1,
        )
        for source in sources
        for row in source.rows(MANE_COLUMNS)
        if (gene := _gene_of(row, genes)) is not None
    }


def _gene_of(row: dict[str, str], genes: Genes) -> int | None:
    for text, index in ((row["hgnc"], genes.by_hgnc), (row["entrez"], genes.by_entrez)):
        number = text.rpartition(":")[2]
        if number.isdigit() and int(number) in index:
            return index[int(number)]
    return None


def small_rna_models(mane: dict[str, ManeEntry], known: list[Model], assembly: Assembly) -> Iterator[Model]:
    """RefSeq's table lags behind MANE for genes such as RNU2-2, whose span is all there is to know."""
    landmarks = _landmarks(mane, known)
    for entry in mane.values():
        if entry.protein or entry.contig is None or entry.last - entry.first >= LONGEST_SMALL_RNA:
            continue
        shift = 0 if assembly == "GRCh38" else _shift_at(landmarks, entry.contig, entry.first)
        if shift is not None:
            exon = (entry.first + shift, entry.last + shift)
            yield Model(entry.transcript, entry.gene, entry.contig, entry.strand, (exon,), None, entry.role)


def _landmarks(mane: dict[str, ManeEntry], known: list[Model]) -> list[tuple[int, int, int]]:
    """Contig and GRCh38 position of each end of a MANE transcript, and how far off it is in this assembly."""
    return sorted(
        (model.contig, there, here - there)
        for model in known
        if (entry := mane.get(unversioned(model.name)))
        and (entry.transcript, entry.contig, entry.strand) == (model.name, model.contig, model.strand)
        for here, there in ((model.first, entry.first), (model.last, entry.last))
    )


def _shift_at(landmarks: list[tuple[int, int, int]], contig: int, pos: int) -> int | None:
    """Known only where the landmarks on both sides have moved alike."""
    after = bisect(landmarks, (contig, pos))
    around = [shift for other, _, shift in landmarks[max(after - 1, 0) : after + 1] if other == contig]
    return around[0] if len(around) == 2 and around[0] == around[1] else None
