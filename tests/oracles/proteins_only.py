"""What proteins alone settle: python -m tests.oracles.proteins_only BUNDLE_WITH_CHR19_DNA

Compares the starter, which has no DNA, with that bundle, on random coding SNVs of MANE Select transcripts.
"""

import sys
from pathlib import Path

import numpy as np

from phenosieve.bundle.reader import Bundle
from phenosieve.bundle.starter import starter_path
from phenosieve.variants.codons import RESIDUE_OF_STATE
from phenosieve.variants.consequences import effects_on
from phenosieve.variants.effects import TranscriptRole
from phenosieve.variants.sequence import codons_of
from phenosieve.variants.transcripts import transcripts_of
from tests.oracles.chr19 import random_alleles
from tests.oracles.classes import report


def report_coverage(bundle):
    models, codons = transcripts_of(bundle), codons_of(bundle)
    rows = np.flatnonzero((models.role == TranscriptRole.MANE_SELECT) & (models.coding_length > 0))
    proteins = zip(codons.start[rows], models.protein_length(rows), strict=True)
    known = np.array([(RESIDUE_OF_STATE[codons.state[start:][:n]] != 0).mean() for start, n in proteins])
    report(f"{bundle.info.assembly}: MANE Select proteins known whole", known == 1)
    report(f"{bundle.info.assembly}: known for less than a tenth", known < 0.1)


def main(bundle_path):
    with_dna, starter = Bundle.open(Path(bundle_path)), Bundle.open(starter_path("GRCh38"))
    report_coverage(starter)
    report_coverage(Bundle.open(starter_path("GRCh37")))
    alleles, transcripts = random_alleles(with_dna, 300_000, seed=3, indel_share=0)
    exact = effects_on(with_dna, alleles, transcripts)
    rows = np.flatnonzero((exact.role == TranscriptRole.MANE_SELECT) & (exact.residue > 0))
    row_of = {name: row for row, name in enumerate(transcripts_of(starter).name.tolist())}
    names = transcripts_of(with_dna).name.tolist()
    found = effects_on(starter, alleles[rows], np.array([row_of[names[row]] for row in transcripts[rows]]))
    is_open = found.open_terms != 0
    report("Open", is_open)
    report("Definite and wrong", (found.terms != exact.terms[rows])[~is_open])


if __name__ == "__main__":
    main(*sys.argv[1:])
