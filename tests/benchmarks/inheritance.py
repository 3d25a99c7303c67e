"""CPU time of fitting a trio's genotypes: python -m tests.benchmarks.inheritance"""

import time
from itertools import product

import numpy as np

from phenosieve.inheritance.fit import fit_genotypes
from tests.support.vcfs import FIRST, read37, record, vcf_text

TRIO = "f child dad mum 1 2\nf dad 0 0 1 1\nf mum 0 0 2 1\n"


def main():
    seed = read37(vcf_text([record(FIRST, "0/1 0/0 0/0")], ("child", "dad", "mum")), ped=TRIO)
    rng = np.random.default_rng(0)
    for size, genes in product((5_000, 500_000), (2_000, 20_000)):
        candidates = seed.candidates[np.zeros(size, dtype=int)]
        candidates.alleles.pos[:] = candidates.alleles.end[:] = rng.permutation(size) + 1
        candidates.sites.pos[:] = candidates.alleles.pos
        candidates.effects.gene[:] = rng.integers(genes, size=size)
        candidates.calls.copies[:, 1:] = rng.integers(2, size=(size, 2))
        strength = rng.random(size, dtype=np.float32).round(1)
        start = time.process_time()
        fit_genotypes(candidates, seed.plan.case, "GRCh37", strength)
        print(f"{size:,} candidates in {genes:,} genes: {1000 * (time.process_time() - start):.0f} ms")


if __name__ == "__main__":
    main()
