"""The process that `csq_speed` times: python -m tests.oracles.print_effects BUNDLE SITES_ONLY_CHR19_VCF"""

import sys
from functools import cache
from pathlib import Path

import numpy as np

from phenosieve.bundle.reader import Bundle
from phenosieve.columns import strings
from phenosieve.genes import genes_of
from phenosieve.variants.consequences import effects_of
from phenosieve.variants.normalise import normalise
from phenosieve.variants.terms import term_names
from phenosieve.variants.transcripts import transcripts_of
from tests.oracles.chr19 import CHR19
from tests.support.alleles import small_alleles

SITE = np.dtype("i4,O,O")
RESIDUE_CELLS = strings(f"\t{residue}\n" for residue in range(16_000))  # MUC16 is the longest here


def print_effects(bundle, lines, labels):
    pos, ref, alt = np.loadtxt(lines, SITE, delimiter="\t", usecols=(1, 3, 4), unpack=True, ndmin=1)
    rows, effects = effects_of(bundle, normalise(bundle, small_alleles(CHR19, pos, ref, alt)))
    pieces = [""] * (4 * len(rows))
    pieces[0::4] = strings(lines)[rows].tolist()
    pieces[1::4] = labels[effects.transcript].tolist()
    pieces[2::4] = map(joined_names, effects.terms.tolist())
    pieces[3::4] = RESIDUE_CELLS[effects.residue].tolist()
    sys.stdout.write("".join(pieces))


@cache
def joined_names(terms):
    return "&".join(term_names(terms))


def main(bundle_path, vcf_path):
    bundle = Bundle.open(Path(bundle_path))
    models = transcripts_of(bundle)
    labels, symbols = np.empty(len(models), dtype=object), genes_of(bundle).symbol
    for row in np.flatnonzero(models.contig == CHR19).tolist():
        labels[row] = f"\t{symbols[models.gene[row]]}\t{models.name[row]}\t"
    with Path(vcf_path).open() as vcf:
        next(line for line in vcf if line.startswith("#CHROM"))
        while block := vcf.read(1 << 19) + vcf.readline():
            print_effects(bundle, block[:-1].split("\n"), labels)


if __name__ == "__main__":
    main(*sys.argv[1:])
