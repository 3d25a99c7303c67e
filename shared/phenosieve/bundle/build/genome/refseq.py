"""Reads UCSC's table of RefSeq transcripts (genePred or genePredExt), and gives each transcript its role."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cache
from typing import NamedTuple

from phenosieve.bundle.build.genome.mane import ManeEntry, small_rna_models
from phenosieve.bundle.build.genome.mitochondrion import mitochondrial_models
from phenosieve.bundle.build.genome.models import Model, unversioned
from phenosieve.bundle.build.sources import Source
from phenosieve.errors import InputError
from phenosieve.genes import Genes
from phenosieve.genome import CONTIG_LENGTHS, MT, Assembly, contig_index
from phenosieve.variants.effects import TranscriptRole

_PREDICTED = ("XM_", "XR_")
_contig_index = cache(contig_index)


class Row(NamedTuple):
    name: str
    contig: int
    symbol: str
    cells: list[str]  # from the name on


def read_rows(source: Source) -> Iterator[Row]:
    """Those on the nuclear chromosomes. The `bin` column and a header are optional."""
    with source.text() as lines:
        for number, line in enumerate(lines, 1):
            cells = line.rstrip().split("\t")
            if line.startswith("#") or cells == [""] or "txStart" in cells:
                continue
            cells = cells[1:] if cells[0].isdigit() else cells
            if len(cells) < 12 or cells[2] not in ("+", "-"):
                raise InputError(f"Line {number} of {source.name} is not in UCSC's genePredExt format.")
            if (contig := _contig_index(cells[1])) is not None and contig != MT:
                yield Row(cells[0], contig, cells[11], cells)


def gene_models(
    rows: Iterable[Row], mane: dict[str, ManeEntry], genes: Genes, assembly: Assembly
) -> dict[int, list[Model]]:
    """Each gene's transcripts, by role."""
    models = [_model(row, gene, mane, assembly) for gene, row in _usable_rows(list(rows), mane, genes)]
    from_mane = list(small_rna_models(mane, models, assembly))
    replaced = {unversioned(model.name) for model in from_mane}
    by_gene = defaultdict(list)
    for model in (
        *from_mane,
        *(m for m in models if unversioned(m.name) not in replaced),
        *mitochondrial_models(genes),
    ):
        by_gene[model.gene].append(model)
    return {gene: _with_roles(by_gene[gene]) for gene in sorted(by_gene)}


def _usable_rows(rows: list[Row], mane: dict[str, ManeEntry], genes: Genes) -> list[tuple[int, Row]]:
    """Curated transcripts of known genes; predicted ones only for a gene that has no other."""
    # The table's symbols may be older or newer than HGNC's; a MANE accession settles whose they are.
    gene_of = {symbol: genes.find(symbol) for symbol in {row.symbol for row in rows}}
    gene_of |= {row.symbol: entry.gene for row in rows if (entry := mane.get(unversioned(row.name)))}
    found = [(gene, row) for row in rows if (gene := gene_of[row.symbol]) is not None]
    curated = {gene for gene, row in found if not row.name.startswith(_PREDICTED)}
    return [(gene, row) for gene, row in found if gene not in curated or not row.name.startswith(_PREDICTED)]


def _model(row: Row, gene: int, mane: dict[str, ManeEntry], assembly: Assembly) -> Model:
    try:
        starts, ends = (cell.rstrip(",").split(",") for cell in row.cells[8:10])
        exons = tuple(zip([int(start) + 1 for start in starts], map(int, ends), strict=True))
        low, high = int(row.cells[5]) + 1, int(row.cells[6])
    except ValueError as error:
        raise InputError(f"The transcript {row.name} has malformed coordinates.") from error
    if exons[-1][1] > CONTIG_LENGTHS[assembly][row.contig]:
        raise InputError(
            f"{row.name} ends past the end of {row.cells[1]}: the transcripts are not {assembly}'s."
        )
    model = Model(
        row.name,
        gene,
        row.contig,
        1 if row.cells[2] == "+" else -1,
        exons,
        (low, high) if low <= high else None,
    )
    if entry := mane.get(unversioned(row.name)):
        model.gene, model.role, model.protein = entry.gene, entry.role, entry.protein
    return model


def _with_roles(models: list[Model]) -> list[Model]:
    """Without MANE Select, the longest coding sequence stands in, or else the longest transcript."""
    if not any(model.role == TranscriptRole.MANE_SELECT for model in models):
        longest = min(models, key=lambda model: (-model.coding_length, -model.length, model.name))
        for model in models:
            if model.name == longest.name and model.role == TranscriptRole.OTHER:
                model.role = TranscriptRole.FALLBACK
    principal = [model for model in models if model.role != TranscriptRole.OTHER]
    is_coding = any(model.coding for model in principal)
    # A coding gene's non-coding transcripts are mostly targets of decay, and one elsewhere is a namesake's.
    others = [
        model
        for model in models
        if model.role == TranscriptRole.OTHER
        and (model.coding or not is_coding)
        and any(map(model.overlaps, principal))
    ]
    return sorted(principal + others, key=lambda m: (m.role, -m.coding_length, m.name, m.contig, m.first))
