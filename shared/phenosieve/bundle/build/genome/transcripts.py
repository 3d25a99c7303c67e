"""The step that writes transcripts and their sequence."""

import gc
import shutil
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager

import numpy as np

from phenosieve.bundle.build.genome.codons import CodonBook
from phenosieve.bundle.build.genome.dna import around_exons, joined, read_contigs
from phenosieve.bundle.build.genome.fasta import read_records
from phenosieve.bundle.build.genome.mane import read_mane
from phenosieve.bundle.build.genome.models import Model, unversioned
from phenosieve.bundle.build.genome.refseq import gene_models, read_rows
from phenosieve.bundle.build.genome.tables import territory_table, transcript_table, with_windows
from phenosieve.bundle.build.step import Context
from phenosieve.errors import InputError
from phenosieve.genes import Genes, Locus, genes_of
from phenosieve.genome import MT
from phenosieve.variants.sequence import CODONS_TABLE, DNA_FOLDER, EXONIC_DNA_TABLE, contig_dna_table
from phenosieve.variants.transcripts import TERRITORIES_TABLE, TRANSCRIPTS_TABLE, Transcripts, is_principal


@contextmanager
def _without_collection() -> Iterator[None]:
    """Millions of exons and no cycles: looking for cycles would take a quarter of the step's time."""
    gc.disable()
    try:
        yield
    finally:
        gc.enable()


@_without_collection()
def import_transcripts(context: Context) -> None:
    genes, source = genes_of(context.bundle), context.one("refseq")
    mane = read_mane(context.all("mane"), genes)
    by_gene = gene_models(read_rows(source), mane, genes, context.writer.assembly)
    kept = [pair for models in by_gene.values() for pair in with_windows(models)]
    models = [model for model, _ in kept]
    if not any(model.coding and model.contig != MT for model in models):
        raise InputError(f"{source.name} has no transcript of a coding gene that HGNC lists.")
    table = transcript_table(models)
    landmarks = np.flatnonzero(is_principal(table.role) & (genes.locus[table.gene] != Locus.PSEUDOGENE))
    context.writer.put(TRANSCRIPTS_TABLE, table)
    context.writer.put(TERRITORIES_TABLE, territory_table(table, [windows for _, windows in kept], landmarks))
    book = CodonBook()
    _read_proteins(context, book, genes, by_gene)
    _read_transcript_sequences(context, book, models)
    _read_genome(context, book, models, table)
    context.writer.put(CODONS_TABLE, book.table(models))


def protein_accession(name: str) -> str:
    """From `sp|P04217|A1BG_HUMAN`, an isoform's `sp|P04217-2|A1BG_HUMAN`, or `NP_570602.2`."""
    return unversioned(name.split("|")[1] if "|" in name else name).partition("-")[0]


def _read_proteins(
    context: Context, book: CodonBook, genes: Genes, by_gene: Mapping[int, Sequence[Model]]
) -> None:
    proteins = defaultdict(list)
    for source in context.all("protein_fasta"):
        for name, letters in read_records(source):
            proteins[protein_accession(name)].append(letters.rstrip(b"*"))
    by_accession = {accession: isoforms[0] for accession, isoforms in proteins.items()}
    uniprot = genes.uniprot.tolist()
    for gene, models in by_gene.items():
        isoforms = [protein for accession in uniprot[gene].split() for protein in proteins.get(accession, ())]
        book.add_proteins(models, isoforms, by_accession)


def _read_transcript_sequences(context: Context, book: CodonBook, models: Sequence[Model]) -> None:
    by_accession = defaultdict(list)
    for model in models:
        by_accession[unversioned(model.name)].append(model)
    for source in context.all("transcript_fasta"):
        for name, letters in read_records(source):
            for model in by_accession.get(unversioned(name), ()):
                book.add_transcript(model, letters)


def _read_genome(context: Context, book: CodonBook, models: Sequence[Model], table: Transcripts) -> None:
    shutil.rmtree(context.writer.root / DNA_FOLDER, ignore_errors=True)  # a base bundle's
    exonic = {}
    for source in context.all("genome_fasta"):
        for contig, dna in read_contigs(source, context.writer.assembly):
            context.writer.put(contig_dna_table(contig), dna)
            book.add_contig((model for model in models if model.contig == contig), dna)
            exonic[contig] = around_exons(dna, table, contig)
    if exonic:
        context.writer.put(EXONIC_DNA_TABLE, joined([exonic[contig] for contig in sorted(exonic)]))
