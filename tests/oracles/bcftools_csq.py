"""Agreement with `bcftools csq`: python -m tests.oracles.bcftools_csq BUNDLE_WITH_CHR19_DNA [SEED]"""

import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np

from phenosieve.bundle.reader import Bundle
from phenosieve.variants.consequences import effects_on
from phenosieve.variants.terms import term_names
from phenosieve.variants.transcripts import transcripts_of
from tests.oracles.chr19 import csq_command, random_alleles, write_vcf
from tests.oracles.classes import class_of, report, report_differences


def apart(models, rows):
    """Sets of transcripts that do not overlap: bcftools is silent on one's intron inside another's exon."""
    sets = []
    for row in sorted(rows, key=lambda row: models.first[row]):
        free = next((own for own in sets if models.last[own[-1]] + 200 < models.first[row]), None)
        sets.append([row]) if free is None else free.append(row)
    return sets


def bcftools_terms(models, alleles, transcripts):
    terms = [[] for _ in transcripts]
    with tempfile.TemporaryDirectory() as name:
        vcf = Path(name, "in.vcf")
        for chosen in apart(models, set(transcripts.tolist())):
            rows = np.flatnonzero(np.isin(transcripts, chosen))
            write_vcf(vcf, alleles[rows])
            command = [*csq_command(models, chosen, vcf.parent), str(vcf)]
            output = subprocess.run(command, check=True, capture_output=True, text=True).stdout
            records = (line.split("\t") for line in output.splitlines() if not line.startswith("#"))
            for row, cells in zip(rows, records, strict=True):
                for call in (text.split("|") for text in cells[7].removeprefix("BCSQ=").split(",")):
                    if call[1:2] == [str(transcripts[row])]:
                        terms[row] += call[0].lstrip("*").split("&")
    return terms


def main(bundle_path, seed=1):
    bundle = Bundle.open(Path(bundle_path))
    alleles, transcripts = random_alleles(bundle, 110_000, int(seed))
    effects = effects_on(bundle, alleles, transcripts)
    ours = np.array([class_of(term_names(terms)) for terms in effects.terms.tolist()])
    theirs = np.array(list(map(class_of, bcftools_terms(transcripts_of(bundle), alleles, transcripts))))
    is_snv = np.array([len(ref) == len(alt) for ref, alt in zip(alleles.ref, alleles.alt, strict=True)])
    coding = effects.protein_length > 0
    report("All", ours == theirs)
    for label, rows in (
        ("Coding transcripts, SNVs", coding & is_snv),
        ("Coding transcripts, indels", coding & ~is_snv),
        ("Non-coding transcripts", ~coding),
    ):
        report(label, (ours == theirs)[rows])
        report_differences(zip(ours[rows], theirs[rows], strict=True))


if __name__ == "__main__":
    main(*sys.argv[1:])
