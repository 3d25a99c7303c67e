"""The search for pairs takes short cuts; trying every pair must give the same answer."""

from itertools import combinations

import numpy as np
import pytest

from phenosieve.inheritance.fit import fit_genotypes
from phenosieve.inheritance.genotypes import Mode
from tests.support.vcfs import FIRST, read37, record, vcf_text

TRIO = "f child dad mum 1 2\nf dad 0 0 1 1\nf mum 0 0 2 1\n"
SIZE, GENES = 300, 40


@pytest.mark.parametrize("seed", range(3))
def test_the_best_pair_is_that_of_an_exhaustive_search_in_any_row_order(starter37, seed):
    rng = np.random.default_rng(seed)
    trio = read37(vcf_text([record(FIRST, "0/1 0/0 0/0")], ("child", "dad", "mum")), ped=TRIO)
    candidates = trio.candidates[np.zeros(SIZE, dtype=int)]
    pos, gene, calls = candidates.alleles.pos, candidates.effects.gene, candidates.calls
    pos[:] = candidates.alleles.end[:] = candidates.sites.pos[:] = rng.permutation(SIZE) + 1
    gene[:] = rng.integers(GENES, size=SIZE)
    calls.copies[:, 1:] = rng.random((SIZE, 2)) < (0.9, 0.2)
    calls.haplotype[:, 0], calls.phase_set[:, 0] = rng.integers(-1, 2, SIZE), rng.integers(2, size=SIZE)
    strength = rng.integers(4, size=SIZE).astype(np.float32) / 4

    def allowed(a, b):
        parents, haplotype, phase_set = calls.copies[[a, b], 1:], calls.haplotype[:, 0], calls.phase_set[:, 0]
        if (parents.sum(axis=0) == 2).any():
            return False
        in_cis = haplotype[a] == haplotype[b] >= 0 and phase_set[a] == phase_set[b]
        return parents.any(axis=1).all() or not in_cis

    def best_pairs(order):
        fit = fit_genotypes(candidates[order], trio.plan.case, "GRCh37", strength[order])
        best = fit.genotypes[fit.genotypes.mode == Mode.AR_COMP_HET]
        paired = set(order[(fit.modes >> Mode.AR_COMP_HET) & 1 == 1])
        return list(zip(order[best.first], order[best.second], strict=True)), paired

    every = [(a, b) for a, b in combinations(range(SIZE), 2) if gene[a] == gene[b] and allowed(a, b)]
    by_strength = sorted((strength[a] + strength[b], gene[a]) for a, b in every)
    best, paired = best_pairs(np.arange(SIZE))
    assert paired == {row for pair in every for row in pair}
    assert {gene[a]: strength[a] + strength[b] for a, b in best} == {g: total for total, g in by_strength}
    assert best_pairs(rng.permutation(SIZE)) == (best, paired)
