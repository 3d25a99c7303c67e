"""Agreement with VEP on MANE transcripts: python -m tests.oracles.vep GRCH38_BUNDLE

Contigs whose DNA the bundle has are reported apart from those where it has only proteins.
"""

import csv
import gzip
import re
import sys
from pathlib import Path
from urllib.parse import unquote

import numpy as np

from phenosieve.bundle.reader import Bundle
from phenosieve.genome import contig_index
from phenosieve.variants.consequences import effects_on
from phenosieve.variants.hgvs import hgvs_of
from phenosieve.variants.normalise import normalise
from phenosieve.variants.sequence import contig_dna_table
from phenosieve.variants.terms import Consequence, term_names
from phenosieve.variants.transcripts import transcripts_of
from tests.oracles.classes import class_of, report, report_differences
from tests.support.alleles import small_alleles

DATA = Path(__file__).parents[3] / "shared/data"


def vep_calls(bundle):
    """Contig, position, REF, ALT, the bundle's transcript, and VEP's c., p. and terms on its Ensembl twin."""
    models = transcripts_of(bundle)
    names = zip(models.name.tolist(), models.contig.tolist(), strict=True)
    row_of = {(name.partition(".")[0], contig): row for row, (name, contig) in enumerate(names)}
    with gzip.open(DATA / "transcripts/MANE.GRCh38.v1.5.summary.txt.gz", "rt") as lines:
        twins = {
            r["Ensembl_nuc"]: r["RefSeq_nuc"].partition(".")[0] for r in csv.DictReader(lines, delimiter="\t")
        }
    with gzip.open(DATA / "annotated/pathogenic.GRCh38.vep107.vcf.gz", "rt") as lines:
        records = [line.rstrip().split("\t") for line in lines if line[0] != "#" and "CORRECTED=" not in line]
    for chrom, pos, _, ref, alt, _, _, info in records:
        contig = contig_index(chrom)
        for call in info.partition("CSQ=")[2].split(","):
            _, feature, coding, protein, terms, *_ = call.split("|")
            if (row := row_of.get((twins.get(feature), contig))) is not None and coding:
                yield contig, int(pos), ref, alt, row, _bare(coding), _bare(protein), terms.split("&")


def _bare(description):
    return re.sub(r"[()]", "", unquote(description or "").rpartition(":")[2])


def report_classes(effects, their_terms):
    theirs = np.array([class_of(terms) for terms in their_terms])
    ours = np.array([class_of(term_names(terms)) for terms in effects.terms.tolist()])
    is_open = effects.open_terms != 0
    report("Open calls", is_open)
    report("Definite calls that contradict VEP", (ours != theirs)[~is_open])
    report_differences(zip(ours[~is_open], theirs[~is_open], strict=True))
    possible = (effects.terms | effects.open_terms)[is_open].tolist()
    classes = [{class_of(term_names(term)) for term in Consequence(terms)} for terms in possible]
    report(
        "Open calls that include VEP's", [c in own for c, own in zip(theirs[is_open], classes, strict=True)]
    )


def report_hgvs(label, ours, theirs):
    pairs = [(_bare(one), other) for one, other in zip(ours, theirs, strict=True) if other]
    stated = [(one, other) for one, other in pairs if one and ("?" not in one or one == other)]
    report(f"{label} stated", [pair in stated for pair in pairs])
    # `p.Arg97fs` is the short form of `p.Arg97ProfsTer23`.
    report(
        f"{label} equal",
        [one in (other, re.sub(r"[A-Za-z]{3}fsTer.*", "fs", other)) for one, other in stated],
    )


def main(bundle_path):
    bundle = Bundle.open(Path(bundle_path))
    every = list(vep_calls(bundle))
    for title, with_dna in (("Proteins only", False), ("With DNA", True)):
        calls = [call for call in every if bundle.has(contig_dna_table(call[0])) == with_dna]
        if not calls:
            continue
        print(f"{title}: {len(calls):,} calls")
        contig, pos, ref, alt, transcript, coding, protein, terms = zip(*calls, strict=True)
        alleles = normalise(bundle, small_alleles(contig, pos, ref, alt))
        effects = effects_on(bundle, alleles, np.array(transcript))
        report_classes(effects, terms)
        our_coding, our_protein = map(np.array, hgvs_of(bundle, alleles, effects))
        is_snv = np.array([len(one) == len(other) == 1 for one, other in zip(ref, alt, strict=True)])
        for label, rows in (("SNVs", is_snv), ("Others", ~is_snv)):
            report_hgvs(f"{label}, c.", our_coding[rows], np.array(coding)[rows])
            report_hgvs(f"{label}, p.", our_protein[rows], np.array(protein)[rows])


if __name__ == "__main__":
    main(*sys.argv[1:])
