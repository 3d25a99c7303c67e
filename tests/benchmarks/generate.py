"""Seeded GRCh38 genomes, shaped like the real files of the development data.

From the whole chromosome 20 there: a fifth of the records are indels, 2% have two ALTs, and a line has about
200 bytes. Coding records are those of a real exome, since random ones would be too many and all novel.
"""

import random
import subprocess
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np
from isal import igzip

from phenosieve.genome import CONTIG_LENGTHS, CONTIGS, MT
from phenosieve.pipeline.territory import coding_territory
from phenosieve.store import FolderStore
from phenosieve.vcf.file import open_vcf
from phenosieve.vcf.records import split_alleles

LENGTHS = CONTIG_LENGTHS["GRCh38"][: MT - 1]
INDEL_SHARE, TWO_ALTS_SHARE, COMMON_SHARE = 0.19, 0.02, 0.96
WHOLE_GENOME = 5_000_000
POOL = 30_000  # distinct tails of records: so many that compression cannot profit from their repeats
INFO_KEYS = "AC AF AN BaseQRankSum DP ExcessHet FS MLEAC MLEAF MQ MQRankSum QD ReadPosRankSum SOR END"
INTEGERS = {"AC", "AN", "DP", "MLEAC", "END", "AD", "GQ", "PL", "MIN_DP"}
NUMBERS = {"AD": "R", "PL": "G", **dict.fromkeys(("AC", "AF", "MLEAC", "MLEAF", "VAF"), "A")}
SNVS = [f"{ref}\t{alt}" for ref in "ACGT" for alt in "ACGT" if ref != alt]


def header(samples):
    def definition(kind, key):
        number, value = NUMBERS.get(key, 1), "Integer" if key in INTEGERS else "Float"
        return f'##{kind}=<ID={key},Number={number},Type={"String" if key == "GT" else value},Description="">'

    columns = ["#CHROM", "POS", "ID", "REF", "ALT", "QUAL", "FILTER", "INFO"]
    lines = [
        "##fileformat=VCFv4.2",
        '##FILTER=<ID=LowQual,Description="">',
        *(f"##contig=<ID=chr{name},length={length}>" for name, length in zip(CONTIGS, LENGTHS, strict=False)),
        *(definition("INFO", key) for key in INFO_KEYS.split()),
        *(definition("FORMAT", key) for key in ("GT", "AD", "DP", "GQ", "PL", "VAF", "MIN_DP")),
        "\t".join([*columns, "FORMAT", *samples] if samples else columns),
    ]
    return "\n".join(lines) + "\n"


@contextmanager
def packed(path, level=6):
    """Gives a function that writes text: as plain gzip for `*.gzip.vcf.gz`, else as BGZF."""
    unfinished = path.with_suffix(".part")
    with unfinished.open("wb") as file:
        if ".gzip." in path.name:
            with igzip.open(file, "wb", compresslevel=2) as stream:
                yield lambda text: stream.write(text.encode())
        else:
            with subprocess.Popen(
                ["bgzip", "-@2", f"-l{level}"], stdin=subprocess.PIPE, stdout=file
            ) as bgzip:
                yield lambda text: bgzip.stdin.write(text.encode())
    unfinished.rename(path)


@dataclass(frozen=True)
class Genome:
    """`exome` is a VCF whose coding records it takes. Without one, records fall evenly, in exons too."""

    bundle: object
    records: int
    exome: Path | None
    seed: int = 1

    def sites(self, contig):
        """Sorted positions, REF and ALT with a tab between, and which records are from the exome."""
        rng = np.random.default_rng([self.seed, contig])
        count = round(self.records * LENGTHS[contig] / sum(LENGTHS))
        pos = rng.integers(10_000, LENGTHS[contig] - 10_000, count)
        alleles = _allele_pool()[rng.integers(POOL, size=count)]
        real = np.zeros(count, dtype=bool)
        if self.exome:
            coding = coding_territory(self.bundle).touches(np.full(count, contig), pos, pos)
            exome = _coding_alleles(self.bundle, self.exome)
            exome = exome[(exome.contig == contig) & (rng.random(len(exome)) < self.records / WHOLE_GENOME)]
            kept = np.flatnonzero(~coding)[: count - len(exome)]
            pos, alleles = (
                np.append(pos[kept], exome.pos),
                np.append(alleles[kept], exome.ref + "\t" + exome.alt),
            )
            real = np.arange(len(pos)) >= len(kept)
        order = np.argsort(pos, kind="stable")
        return pos[order], alleles[order], real[order]

    def write(self, path, samples=("child",), caller="gatk", gvcf=False):
        rng = np.random.default_rng(self.seed)
        tails = [_tails(caller, len(samples), alts, gvcf) for alts in (1, 2)]
        with packed(path) as write:
            write(header(samples))
            for contig in range(len(LENGTHS)):
                pos, alleles, _ = self.sites(contig)
                drawn = rng.integers(len(tails[0]), size=len(pos))
                rest = np.where(["," in pair for pair in alleles], tails[1][drawn], tails[0][drawn])
                name = f"chr{CONTIGS[contig]}"
                lines = [
                    f"{name}\t{p}\t.\t{a}{t}" for p, a, t in zip(pos.tolist(), alleles, rest, strict=True)
                ]
                write("".join(_with_reference_blocks(name, pos, lines, rng) if gvcf else lines))

    def write_frequencies(self, path, rows):
        """Most of the genome's own alleles as common ones, among rare SNVs."""
        rng = np.random.default_rng(self.seed)
        common, rare = (
            _texts(f"\t.\tPASS\tAF={af:.3g}\n" for af in 10 ** rng.uniform(*span, POOL))
            for span in ((-1.6, 0), (-5.5, -2))
        )
        with packed(path, level=1) as write:
            write(header(()))
            for contig, length in enumerate(LENGTHS):
                pos, alleles, real = self.sites(contig)
                listed = rng.random(len(pos)) < np.where(real, 0.9, COMMON_SHARE)
                pos, alleles = pos[listed], alleles[listed]
                values = common[rng.integers(POOL, size=len(pos))]
                for row in np.flatnonzero(["," in pair for pair in alleles]):
                    values[row] = values[row].replace("=", "=0.2,")
                others = max(round(rows * length / sum(LENGTHS)) - len(pos), 0)
                pos = np.append(pos, rng.integers(1, length, others))
                tails = np.append(
                    alleles + values,
                    (_texts(SNVS)[np.arange(POOL) % 12] + rare)[rng.integers(POOL, size=others)],
                )
                order, name = np.argsort(pos), f"chr{CONTIGS[contig]}"
                write(
                    "".join(
                        [
                            f"{name}\t{p}\t.\t{t}"
                            for p, t in zip(pos[order].tolist(), tails[order], strict=True)
                        ]
                    )
                )


def _texts(values):
    return np.array(list(values), dtype=object)


@cache
def _coding_alleles(bundle, exome):
    store = FolderStore(exome.parent)
    blocks = open_vcf(store, exome.name).blocks(store)
    lines = [line for block in blocks for line in block.lines(np.arange(len(block.scan)), [0])]
    alleles = split_alleles(exome.name, lines).alleles
    return alleles[coding_territory(bundle).touches(alleles.contig, alleles.pos, alleles.end)]


@cache
def _allele_pool():
    rng = random.Random(1)

    def alleles():
        draw = rng.random()
        if draw > INDEL_SHARE:
            return rng.choice(SNVS)
        unit = "".join(rng.choices("AATTCG", k=min(int(rng.paretovariate(1.1)), 120)))
        base = rng.choice("ACGT".replace(unit[-1], ""))  # callers shift indels left
        if draw < TWO_ALTS_SHARE:
            return f"{base}{unit}\t{base},{base}{unit}{unit}"
        return rng.choice((f"{base}{unit}\t{base}", f"{base}\t{base}{unit}"))

    return _texts(alleles() for _ in range(POOL))


def _call(rng, caller, alts, columns, may_lack):
    genotype = "1/2" if alts == 2 else rng.choices(("0/1", "1/1", "0/0"), (6, 4, 4 * may_lack))[0]
    depth = max(round(rng.gauss(32, 8)), 2)
    share = {"0/1": rng.gauss(0.5, 0.08), "1/1": 1, "0/0": 0, "1/2": 0.5}[genotype]
    reads = min(max(round(depth * share), 0), depth)
    depths = ([depth - reads, reads] if alts == 1 else [0, depth - reads, reads]) + [0] * (columns - alts - 1)
    likelihoods = [
        rng.randrange(20, 1300 if caller == "gatk" else 70) for _ in range(columns * (columns + 1) // 2)
    ]
    likelihoods[{"0/0": 0, "0/1": 1, "1/1": 2, "1/2": 4}[genotype]] = 0
    quality, ad, pl = min(sorted(likelihoods)[1], 99), *(",".join(map(str, v)) for v in (depths, likelihoods))
    if caller == "gatk":
        return f"{genotype}:{ad}:{depth}:{quality}:{pl}"
    return f"{genotype}:{quality}:{depth}:{ad}:{','.join(f'{n / depth:.6g}' for n in depths[1:])}:{pl}"


def _tails(caller, samples, alts, gvcf):
    """All of a record after its ALTs."""
    rng = random.Random(alts)
    calls = [
        [_call(rng, caller, alts, 1 + alts + gvcf, lack) for _ in range(POOL // 6)] for lack in (False, True)
    ]

    def tail():
        count, share = (",".join([value] * alts) for value in rng.choice((("1", "0.5"), ("2", "1"))))
        info = (
            f"AC={count};AF={share};AN={2 * samples};BaseQRankSum={rng.gauss(0, 1.5):.3f};"
            f"DP={rng.randrange(15, 50) * samples};ExcessHet=0;"
            f"FS={rng.choice((0, round(rng.expovariate(0.3), 3)))};MLEAC={count};MLEAF={share};"
            f"MQ={rng.choice((60, 60, round(rng.uniform(30, 60), 2)))};MQRankSum=0;"
            f"QD={rng.uniform(2, 35):.2f};ReadPosRankSum={rng.gauss(0, 1):.3f};SOR={rng.uniform(0.2, 2):.3f}"
        )
        site = f"{info}\tGT:AD:DP:GQ:PL" if caller == "gatk" else ".\tGT:GQ:DP:AD:VAF:PL"
        cells = "\t".join((rng.choice(calls[0]), *rng.choices(calls[1], k=samples - 1)))
        passed = "PASS" if rng.random() < 0.97 else "LowQual"
        return f"{',<NON_REF>' * gvcf}\t{rng.uniform(30, 1500):.2f}\t{passed}\t{site}\t{cells}\n"

    return _texts(tail() for _ in range(POOL))


def _with_reference_blocks(name, pos, lines, rng):
    """One block between each variant and the next."""
    depths = rng.integers(8, 50, len(pos)).tolist()
    for line, first, last, depth in zip(
        lines, (pos + 1).tolist(), (np.roll(pos, -1) - 1).tolist(), depths, strict=True
    ):
        yield line
        if last >= first:
            call = (
                f"0/0:{depth + first % 7}:{min(3 * depth, 99)}:{depth}:0,{3 * depth},{38 * depth + last % 50}"
            )
            site = f"{name}\t{first}\t.\t{'ACGT'[first & 3]}\t<NON_REF>"
            yield f"{site}\t.\t.\tEND={last}\tGT:DP:GQ:MIN_DP:PL\t{call}\n"
