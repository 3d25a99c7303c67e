"""How many solved cases, one a paper, lose their gene to a default filter when planted in HG002.

python -m tests.oracles.lost_genes GRCH38_BUNDLE ../shared/data
"""

import sys
from pathlib import Path

from phenosieve.bundle.reader import Bundle
from phenosieve.case.options import Options
from phenosieve.genes import genes_of
from phenosieve.inheritance.fit import fit_genotypes
from phenosieve.inheritance.traits import gene_traits
from phenosieve.scoring.model import load_model
from phenosieve.training.cases import read_solved_cases, some_of_each_paper
from phenosieve.training.planting import Planter, as_case, read_exome


def losses(cases, bundle, exome_path, options):
    """A gene is kept only through a planted allele, never through one of the background's own."""
    planter, exome = Planter.of(cases, bundle, options), read_exome(exome_path, bundle, options)
    model = load_model("default", bundle)
    for case in cases:
        planted = len(planter.alleles(case))
        candidates = planter.plant(case, exome[exome.effects.gene == case.gene])
        causal = candidates.effects.gene[:planted] == case.gene
        if not causal.any():
            yield case, "filtered before inheritance"
            continue
        strength = model.allele_strength(candidates)
        fit = fit_genotypes(candidates, as_case(case, options), "GRCh38", strength, gene_traits(bundle))
        if not fit.fits[:planted][causal].any():
            yield case, "fits no mode"


def main(bundle_path, data):
    bundle = Bundle.open(bundle_path)
    solved = read_solved_cases(data / "cases/phenopacket-store.jsonl.xz", bundle)
    cases = some_of_each_paper([case for case in solved if case.alleles])
    for blind in (True, False):
        exome = data / "exomes/HG002.GRCh38.deepvariant.vcf.gz"
        lost = list(losses(cases, bundle, exome, Options(blind_clinvar=blind)))
        print(f"blind_clinvar={blind}: {len(lost)} of {len(cases)} lost ({len(lost) / len(cases):.1%})")
        for case, stage in lost:
            alleles = ", ".join(
                f"{a.chrom}:{a.pos} {a.ref:.12}>{a.alt:.12} {a.zygosity}" for a in case.alleles
            )
            print(f"  {case.id}\t{genes_of(bundle).symbol[case.gene]}\t{stage}\t{alleles}")


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
