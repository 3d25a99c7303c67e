"""A few made-up genes at the start of chromosome 21, built into bundles by the real steps."""

import random
from dataclasses import dataclass
from itertools import product

from phenosieve.bundle.build.builder import build_bundle
from phenosieve.bundle.build.manifest import Manifest, SourceSpec
from phenosieve.genome import CONTIG_LENGTHS

CHR21 = 20
# In the order of the textbook table, unlike the product's.
CODE = dict(
    zip(
        map("".join, product("TCAG", repeat=3)),
        "FFLLSSSSYY**CC*WLLLLPPPPHHQQRRRRIIIMTTTTNNKKSSRRVVVVAAAADDEEGGGG",
        strict=True,
    )
)


def translate(dna):
    return "".join(CODE[dna[at : at + 3]] for at in range(0, len(dna) - 2, 3))


def reverse_complement(dna):
    return dna.translate(str.maketrans("ACGT", "TGCA"))[::-1]


@dataclass(frozen=True)
class Toy:
    name: str
    symbol: str
    strand: str
    exons: tuple
    coding: tuple | None = None
    mane: str = ""

    def positions(self, coding_only=True):
        low, high = self.coding if coding_only else (0, 10**9)
        found = [pos for first, last in self.exons for pos in range(first, last + 1) if low <= pos <= high]
        return found if self.strand == "+" else found[::-1]

    def read(self, genome, coding_only=True):
        bases = "".join(genome[pos] for pos in sorted(self.positions(coding_only)))
        return bases if self.strand == "+" else reverse_complement(bases)

    def row(self):
        low, high = self.coding or (self.exons[-1][1] + 1, self.exons[-1][1])
        starts, ends = "".join(f"{a - 1}," for a, _ in self.exons), "".join(f"{b}," for _, b in self.exons)
        span = self.exons[0][0] - 1, self.exons[-1][1], low - 1, high
        cells = 585, self.name, "chr21", self.strand, *span, len(self.exons), starts, ends, 0, self.symbol
        return "\t".join(map(str, cells)) + "\tcmpl\tcmpl\t\n"


FORWARD = Toy(
    "NM_1.2", "FWD", "+", ((10001, 10150), (10501, 10700), (11001, 11200)), (10051, 11090), "Select"
)
# An extra coding exon, in frame.
FORWARD_LONG = Toy(
    "NM_2.1", "FWD", "+", (*FORWARD.exons[:2], (10801, 10860), FORWARD.exons[2]), FORWARD.coding
)
REVERSE = Toy(
    "NM_3.1", "REV", "-", ((20001, 20200), (20501, 20601), (21001, 21200)), (20101, 21099), "Select"
)
ANTISENSE = Toy("NR_4.1", "REV-AS1", "+", ((20551, 20700), (22001, 22100)))
SMALL_RNA = Toy("NR_5.1", "RNU", "+", ((40001, 40140),), None, "Select")  # in MANE's summary only
TOYS = (FORWARD, FORWARD_LONG, REVERSE, ANTISENSE)
REPEAT_AT = 15000  # the padding of CACACACACA


def _genome():
    rng = random.Random(1)
    genome = ["N", *rng.choices("ACGT", k=45_000)]
    sense = [codon for codon, residue in CODE.items() if residue != "*"]
    for toy in (FORWARD_LONG, REVERSE):
        codons = ["ATG", *rng.choices(sense, k=len(toy.positions()) // 3 - 2), "TAA"]
        for pos, base in zip(toy.positions(), "".join(codons), strict=True):
            genome[pos] = base if toy.strand == "+" else reverse_complement(base)
    genome[REPEAT_AT : REPEAT_AT + 12] = "GCACACACACAT"
    return "".join(genome)


GENOME = _genome()  # indexed by position


def _text_sources():
    symbols = {"FWD": "gene with protein product", "REV": "gene with protein product"}
    symbols |= {"REV-AS1": "RNA, long non-coding", "RNU": "pseudogene"}
    hgnc = {symbol: number for number, symbol in enumerate(symbols, 1)}
    genes = [f"HGNC:{hgnc[s]}\t{s}\t{s}\t\t{hgnc[s]}\tP{s}\t{locus}\n" for s, locus in symbols.items()]
    mane = [
        f"GeneID:0\tHGNC:{hgnc[toy.symbol]}\t{toy.symbol}\t{toy.name[:-1]}9\t"
        f"{'NP_' + toy.name[3:] if toy.coding else ''}"
        f"\tMANE {toy.mane}\tNC_000021.9\t{toy.exons[0][0]}\t{toy.exons[-1][1]}\t{toy.strand}\n"
        for toy in (FORWARD, REVERSE, SMALL_RNA)
    ]
    return {
        "hgnc": "hgnc_id\tsymbol\tname\tprev_symbol\tentrez_id\tuniprot_ids\tlocus_type\n" + "".join(genes),
        "mane": "#NCBI_GeneID\tHGNC_ID\tsymbol\tRefSeq_nuc\tRefSeq_prot\tMANE_status\tGRCh38_chr\tchr_start"
        "\tchr_end\tchr_strand\n" + "".join(mane),
        "refseq": "".join(toy.row() for toy in TOYS),
        "hpo_ontology": "[Term]\nid: HP:0000001\nname: All\n\n"
        "[Term]\nid: HP:0000118\nname: Abnormal\nis_a: HP:0000001\n",
        "hpo_annotations": "database_id\tdisease_name\tqualifier\thpo_id\treference\tevidence\tonset"
        "\tfrequency\tsex\tmodifier\taspect\tbiocuration\n"
        "OMIM:1\tOne\t\tHP:0000118\tOMIM:1\tTAS\t\t\t\t\tP\t\n",
        "hpo_genes": "ncbi_gene_id\tgene_symbol\tassociation_type\tdisease_id\n"
        "NCBIGene:1\tFWD\tMENDELIAN\tOMIM:1\n",
    }


def protein_fasta(toys=(FORWARD, REVERSE)):
    return "".join(f">sp|P{toy.symbol}|X_HUMAN\n{translate(toy.read(GENOME))[:-1]}\n" for toy in toys)


def genome_fasta():
    """With an odd line length, soft masking, CRLF and a contig to pass over."""
    lines = (GENOME[at : at + 61] for at in range(1, len(GENOME), 61))
    gap = "N" * (CONTIG_LENGTHS["GRCh38"][CHR21] - len(GENOME) + 1)
    return ">chrUn_1\nACGT\n>chr21 made up\r\n" + "\r\n".join(lines).replace("GA", "ga") + f"\n{gap}\n"


def toy_bundle(folder, **sources):
    """`sources` adds or replaces the text of a kind of source."""
    specs = []
    for kind, text in (_text_sources() | sources).items():
        (folder / kind).write_text(text)
        specs.append(SourceSpec(kind=kind, path=str(folder / kind), release="1", licence="none"))
    return build_bundle(Manifest(name="toy", assembly="GRCh38", source=specs), folder / "bundle")
