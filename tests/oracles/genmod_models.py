"""Compares the modes of inheritance with genmod's on two real trios, with variants planted.

python -m tests.oracles.genmod_models GENMOD GRCH37_BUNDLE GRCH38_BUNDLE ../shared/data

Both get the same alleles, genes and calls: the pipeline's candidates, with no frequency ceiling.
genmod reads GT alone, so they are compared with depth and quality hidden, and again as the product runs.
"""

import subprocess
import sys
import tempfile
from collections import Counter
from dataclasses import replace
from itertools import product
from pathlib import Path

import numpy as np

from phenosieve.bundle.reader import Bundle
from phenosieve.case.request import CaseRequest
from phenosieve.genome import CONTIGS, X
from phenosieve.inheritance.fit import fit_genotypes
from phenosieve.inheritance.genotypes import Mode
from phenosieve.inheritance.states import Loci
from phenosieve.pipeline.annotate import annotate
from phenosieve.pipeline.gather import gather
from phenosieve.pipeline.split import split
from phenosieve.pipeline.workspace import Workspace
from phenosieve.store import FolderStore
from phenosieve.variants.candidates import Candidates

ASHKENAZI = "f\tHG002\tHG003\tHG004\t1\t2\nf\tHG003\t0\t0\t1\t1\nf\tHG004\t0\t0\t2\t1\n"
CEU = "f\tNA12878x2_80\tNA12891_14\tNA12892_18\t2\t2\nf\tNA12891_14\t0\t0\t1\t1\nf\tNA12892_18\t0\t0\t2\t1\n"
TRIOS = (
    ("Ashkenazi-trio.GRCh37.chr1-2.bcsq.vcf.gz", ASHKENAZI),
    ("Ashkenazi-trio.GRCh37.chr22_X.vcf.gz", ASHKENAZI),
    ("CEU-trio.GRCh38.chr1-3_22.vcf.gz", CEU),
)
NO_CEILINGS = {"max_frequency_dominant": 1, "max_frequency_recessive": 1}
# Copies in child, father and mother: every single call, and every pair of heterozygous ones.
CALLS = list(product((1, 2), (0, 1, 2), (0, 1, 2)))
PLANTED = [[call] for call in CALLS] + [list(pair) for pair in product(CALLS[:9], repeat=2)]
MODELS = {"AD": [Mode.AD], "AR_hom": [Mode.AR_HOM], "AR_comp": [Mode.AR_COMP_HET], "X": [Mode.XD, Mode.XR]}


def read_trio(vcf, ped, bundle, folder):
    work = FolderStore(folder)
    space = Workspace(FolderStore(vcf.parent), work, work, lambda _: bundle)
    request = CaseRequest(vcf=[str(vcf.absolute())], hpo=["HP:0001250"], ped=ped, **NO_CEILINGS)
    plan = split(space, request, chunks=1)
    annotate(space, plan, 0)
    return plan.case, gather(space, plan).candidates


def with_planted(real, assembly):
    """Each pattern gets a gene of its own, on real sites. genmod knows no pseudoautosomal region."""
    loci = Loci.of(assembly, real.alleles)
    real = real[(real.alleles.contig < X) | loci.x]
    patterns = [(number, call) for number, pattern in enumerate(PLANTED) for call in pattern]
    planted = real[np.flatnonzero(real.alleles.contig < X)[np.zeros(len(patterns), dtype=int)]]
    planted.alleles.pos[:] = planted.alleles.end[:] = planted.sites.pos[:] = np.arange(len(patterns)) + 1
    planted.effects.gene[:] = [100_000 + number for number, _ in patterns]
    calls = planted.calls
    calls.copies[:], calls.ploidy[:], calls.missing[:] = [call for _, call in patterns], 2, 0
    calls.haplotype[:] = -1
    return Candidates.concat([without_depth(planted), real])


def without_depth(candidates):
    calls = candidates.calls
    hidden = {name: np.full_like(getattr(calls, name), -1) for name in ("depth", "alt_depth", "quality")}
    hidden |= {"haplotype": np.full_like(calls.haplotype, -1), "fraction": calls.fraction * np.nan}
    return replace(candidates, calls=replace(calls, **hidden))


def genotype(calls, row, sample):
    if calls.missing[row, sample] or calls.ploidy[row, sample] < 1:
        return "./1" if calls.copies[row, sample] > 0 else "./."
    copies = calls.copies[row, sample]
    return "1/1" if copies == calls.ploidy[row, sample] else "0/1" if copies else "0/0"


def genmod_models(genmod, candidates, samples, ped, folder):
    """Each row gets a position of its own, in the order of the genes, so that no gene is split."""
    lines = [
        "##fileformat=VCFv4.2",
        '##INFO=<ID=Annotation,Number=.,Type=String,Description="Gene">',
        "\t".join(["#CHROM", "POS", "ID", "REF", "ALT", "QUAL", "FILTER", "INFO", "FORMAT", *samples]),
    ]
    contig, gene = candidates.alleles.contig, candidates.effects.gene
    for pos, row in enumerate(np.lexsort((gene, contig)), 1):
        calls = "\t".join(genotype(candidates.calls, row, sample) for sample in range(len(samples)))
        lines.append(
            f"{CONTIGS[contig[row]]}\t{pos}\t{row}\tA\tC\t99\tPASS\tAnnotation=G{gene[row]}\tGT\t{calls}"
        )
    (folder / "in.vcf").write_text("\n".join(lines) + "\n")
    (folder / "in.ped").write_text(ped)
    command = [
        genmod,
        "models",
        folder / "in.vcf",
        "-f",
        folder / "in.ped",
        "-p",
        "1",
        "-o",
        folder / "out.vcf",
    ]
    subprocess.run(command, check=True, capture_output=True)
    models = {}
    for line in (folder / "out.vcf").read_text().splitlines():
        if not line.startswith("#"):
            cells = line.split("\t")
            models[int(cells[2])] = cells[7].partition("GeneticModels=f:")[2].partition(";")[0].split("|")
    assert len(models) == len(candidates)
    return models


def compare(candidates, case, assembly, theirs):
    """Counts rows by model and by who accepts them; where the two differ, by the trio's calls too."""
    fit = fit_genotypes(candidates, case, assembly, np.zeros(len(candidates), dtype=np.float32))
    for row, (name, modes) in product(range(len(candidates)), MODELS.items()):
        ours = any(fit.modes[row] >> mode & 1 for mode in modes)
        genmod = any(model.startswith(name) for model in theirs[row])
        if ours or genmod:
            calls = " ".join(genotype(candidates.calls, row, sample) for sample in range(3))
            where = "X" if candidates.alleles.contig[row] == X else "autosome"
            side = "both" if ours == genmod else "phenosieve only" if ours else "genmod only"
            yield name, side, "" if ours == genmod else f"{where} {calls}"


def main(genmod, bundle37, bundle38, data):
    counts = {"GT alone": Counter(), "with depth and quality": Counter()}
    rows = 0
    for name, ped in TRIOS:
        bundle = Bundle.open(bundle37 if "GRCh37" in name else bundle38)
        assembly = bundle.info.assembly
        with tempfile.TemporaryDirectory() as folder:
            case, real = read_trio(data / "families" / name, ped, bundle, Path(folder))
            candidates = with_planted(real, assembly)
            theirs = genmod_models(genmod, candidates, case.family.samples, ped, Path(folder))
        rows += len(candidates)
        counts["GT alone"].update(compare(without_depth(candidates), case, assembly, theirs))
        counts["with depth and quality"].update(compare(candidates, case, assembly, theirs))
    for title, counted in counts.items():
        print(f"{title}: {rows} rows, {len(TRIOS) * sum(map(len, PLANTED))} of them planted")
        for key, count in sorted(counted.items()):
            print("", *key, count, sep="\t")


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
