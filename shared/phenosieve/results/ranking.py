"""Puts the genes in order, each with its best genotype."""

import numpy as np
from numpy.typing import NDArray

from phenosieve.columns import Columns, Strings, array_table, strings
from phenosieve.genome import MT
from phenosieve.inheritance.genotypes import Genotypes
from phenosieve.inheritance.states import HOMOPLASMIC_FRACTION
from phenosieve.results.model import Genotype, Zygosity
from phenosieve.variants.candidates import Candidates

SCORE_DIGITS = 10
_STEP = 1e-8  # relative: the least that shows in SCORE_DIGITS, with room for rounding
_FLOOR = 1e-12
_GENOTYPES = strings(("missing", "ref", "hemi", "hom", "het"))
_ZYGOSITIES = strings(name if name in ("hom", "hemi") else "het" for name in _GENOTYPES)


@array_table
class RankedGenes(Columns):
    """Best first."""

    gene: NDArray[np.int32]
    symbol: Strings
    score: NDArray[np.float64]
    inheritance: Strings  # empty without a VCF
    disease: NDArray[np.int32]  # -1 when the gene has none


@array_table
class RankedVariants(Columns):
    """By their genes' ranks; within a gene, those that contribute come first."""

    candidates: Candidates
    row: NDArray[np.int64]  # among the candidates as gathered
    rank: NDArray[np.int64]  # of the gene, from 1
    contributing: NDArray[np.bool_]
    hemizygous: NDArray[np.bool_]  # [rows, samples]

    def zygosities(self) -> list[Zygosity]:
        """The proband's. A call that names no allele, as of some CNV callers, counts as one copy."""
        names: list[Zygosity] = _ZYGOSITIES.take(self._states(0)).tolist()
        return names

    def genotypes(self, sample: int) -> list[Genotype]:
        names: list[Genotype] = _GENOTYPES.take(self._states(sample)).tolist()
        return names

    def _states(self, sample: int) -> NDArray[np.int64]:
        """Places in `_GENOTYPES`."""
        calls = self.candidates.calls
        copies, ploidy, missing = calls.copies[:, sample], calls.ploidy[:, sample], calls.missing[:, sample]
        # On the mitochondrion the share of reads decides: Mutect2 writes 0/1 for homoplasmy too.
        fraction = calls.fraction[:, sample]
        measured = (self.candidates.alleles.contig == MT) & ~np.isnan(fraction)
        tests = [
            (copies <= 0) & ((missing != 0) | (ploidy <= 0)),
            copies <= 0,
            self.hemizygous[:, sample],
            np.where(measured, fraction >= HOMOPLASMIC_FRACTION, copies == ploidy),
        ]
        return np.select(tests, list(range(len(tests))), len(tests))


def best_of_each_gene(
    gene: NDArray[np.int32], score: NDArray[np.float32], tie_break: NDArray[np.float32]
) -> NDArray[np.int64]:
    """The row of each gene's best hypothesis, best gene first. What is still tied goes by symbol."""
    order = np.lexsort((gene, -tie_break, -score))
    return order[np.sort(np.unique(gene[order], return_index=True)[1])]


def untied(scores: NDArray[np.float32]) -> NDArray[np.float64]:
    """Falling scores made strictly so in their last digits, so that sorting by score keeps the ranks."""
    slope = np.arange(len(scores)) * _STEP
    logs = np.log(np.maximum(scores.astype(np.float64), _FLOOR))
    return np.asarray(np.exp(np.minimum.accumulate(logs + slope) - slope))


def rank_variants(
    candidates: Candidates, fits: NDArray[np.bool_], hemizygous: NDArray[np.bool_], best: Genotypes
) -> RankedVariants:
    """`best` has each ranked gene's genotype, best gene first."""
    gene = candidates.effects.gene
    rank_of_gene = np.zeros(int(gene.max(initial=0)) + 1, dtype=np.int64)
    rank_of_gene[best.gene] = np.arange(1, len(best) + 1)
    rank = rank_of_gene[gene]
    contributing = np.zeros(len(candidates), dtype=bool)
    contributing[best.first] = contributing[best.second[best.second >= 0]] = True
    rows = np.flatnonzero(fits & (rank > 0))
    rows = rows[np.lexsort((~contributing[rows], rank[rows]))]
    return RankedVariants(candidates[rows], rows, rank[rows], contributing[rows], hemizygous[rows])
