"""The process that `csq_speed` times: python -m tests.oracles.print_effects BUNDLE SITES_ONLY_CHR19_VCF"""

import sys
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

COLUMNS = 8


def print_effects(bundle, lines, labels):
    cells = "\t".join(lines).split("\t")
    pos, ref, alt = cells[1::COLUMNS], cells[3::COLUMNS], cells[4::COLUMNS]
    rows, effects = effects_of(bundle, normalise(bundle, small_alleles(CHR19, pos, ref, alt)))
    terms = _spelled(effects.terms, lambda terms: "&".join(term_names(terms)))
    residues = _spelled(effects.residue, "\t{}\n".format)
    table = np.column_stack((strings(lines)[rows], labels[effects.transcript], terms, residues))
    sys.stdout.write("".join(table.ravel().tolist()))


def _spelled(numbers, spell):
    distinct, which = np.unique(numbers, return_inverse=True)
    return strings(map(spell, distinct.tolist()))[which]


def main(bundle_path, vcf_path):
    bundle = Bundle.open(Path(bundle_path))
    models = transcripts_of(bundle)
    labels, symbols = np.empty(len(models), dtype=object), genes_of(bundle).symbol
    for row in np.flatnonzero(models.contig == CHR19).tolist():
        labels[row] = f"\t{symbols[models.gene[row]]}\t{models.name[row]}\t"
    with Path(vcf_path).open() as vcf:
        next(line for line in vcf if line.startswith("#CHROM"))
        while block := vcf.read(1 << 19) + vcf.readline():
            print_effects(bundle, block.splitlines(), labels)


if __name__ == "__main__":
    main(*sys.argv[1:])
