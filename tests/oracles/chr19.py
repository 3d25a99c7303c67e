"""What `bcftools csq` needs to annotate chromosome 19 on a bundle's own transcripts."""

import gzip
from pathlib import Path

import numpy as np

from phenosieve.variants.normalise import normalise
from phenosieve.variants.transcripts import transcripts_of
from tests.support.alleles import small_alleles

CHR19 = 18
GENOME = Path(__file__).parents[3] / "shared/data/sequence/Homo_sapiens.GRCh38.dna.chromosome.19.fa.gz"
NEAR_EXON = 20


def csq_command(models, rows, folder):
    """Write the FASTA, and a GFF of these transcripts. Add a VCF to the command."""
    fasta, gff = folder / "chr19.fa", folder / "chr19.gff3"
    if not fasta.exists():
        fasta.write_bytes(gzip.decompress(GENOME.read_bytes()))
    gff.write_text("".join(line for row in rows for line in _gff_lines(models, row)))
    return ["bcftools", "csq", "-l", "-v", "0", "-f", str(fasta), "-g", str(gff)]


def _gff_lines(models, row):
    """Each transcript is its own gene, named by its row: bcftools names no transcript for an intron."""
    coding, strand = models.coding_span(row), int(models.strand[row])
    biotype, parent = "protein_coding" if coding else "lincRNA", f"Parent=transcript:T{row}"

    def line(kind, first, last, attributes, phase="."):
        return f"19\t.\t{kind}\t{first}\t{last}\t.\t{'+' if strand > 0 else '-'}\t{phase}\t{attributes}\n"

    span = models.first[row], models.last[row]
    yield line("gene", *span, f"ID=gene:G{row};Name={row};biotype={biotype}")
    yield line("mRNA", *span, f"ID=transcript:T{row};Parent=gene:G{row};biotype={biotype}")
    coded = 0
    for first, last in models.exons(row)[::strand]:
        yield line("exon", first, last, parent)
        if coding:
            left, right = ("five_prime_UTR", "three_prime_UTR")[::strand]
            if first < coding[0]:
                yield line(left, first, min(last, coding[0] - 1), parent)
            if last > coding[1]:
                yield line(right, max(first, coding[1] + 1), last, parent)
            if (low := max(first, coding[0])) <= (high := min(last, coding[1])):
                yield line("CDS", low, high, parent, -coded % 3)
                coded += high - low + 1


def random_alleles(bundle, count, seed, indel_share=0.2):
    """Sorted, normalised alleles within 20 bases of a random exon, and that exon's transcript."""
    rng, models = np.random.default_rng(seed), transcripts_of(bundle)
    genome = "N" + "".join(gzip.decompress(GENOME.read_bytes()).decode().split("\n")[1:])
    owner, first, last = models.exon_spans(np.flatnonzero(models.contig == CHR19))
    exon = rng.integers(len(owner), size=count)
    pos = rng.integers(first[exon] - NEAR_EXON, last[exon] + NEAR_EXON + 1)
    sizes = rng.geometric(0.3, count) * rng.choice([-1, 1], count) * (rng.random(count) < indel_share)
    ref, alt = [], []
    for at, size, step in zip(pos.tolist(), sizes.tolist(), rng.integers(1, 4, count).tolist(), strict=True):
        base = genome[at]
        ref.append(genome[at : at + 1 + max(-size, 0)])
        if size > 0:
            alt.append(base + "".join("ACGT"[number] for number in rng.integers(4, size=size)))
        else:
            alt.append(base if size else "ACGT"[("ACGT".find(base) + step) % 4])
    alleles = normalise(bundle, small_alleles(CHR19, pos, ref, alt))
    order = np.argsort(alleles.pos, kind="stable")
    return alleles[order], owner[exon][order]


def write_vcf(path, alleles):
    with path.open("w") as vcf:
        vcf.write("##fileformat=VCFv4.2\n##contig=<ID=19>\n#CHROM\tPOS\tID\tREF\tALT\tQUAL\tFILTER\tINFO\n")
        for row, (pos, ref, alt) in enumerate(
            zip(alleles.pos.tolist(), alleles.ref, alleles.alt, strict=True)
        ):
            vcf.write(f"19\t{pos}\t{row}\t{ref}\t{alt}\t.\t.\t.\n")
