"""What the score stage left, put in order."""

import numpy as np
from numpy.typing import NDArray

from phenosieve.bundle.reader import Bundle
from phenosieve.columns import array_table, strings
from phenosieve.genes import genes_of
from phenosieve.inheritance.fit import Fit
from phenosieve.inheritance.genotypes import Mode
from phenosieve.pipeline.gather import Gathered, load_gathered
from phenosieve.pipeline.plan import Plan
from phenosieve.pipeline.score import Scored, load_fit, load_scored
from phenosieve.pipeline.workspace import Workspace
from phenosieve.results.ranking import RankedGenes, RankedVariants, best_of_each_gene, rank_variants, untied


@array_table
class Calling:
    """The part of a ranking that needs a VCF."""

    gathered: Gathered
    fit: Fit
    variants: RankedVariants


@array_table
class Ranking:
    scored: Scored
    best: NDArray[np.int64]  # for each ranked gene, the row of its best hypothesis
    genes: RankedGenes
    calling: Calling | None

    @property
    def variants(self) -> RankedVariants | None:
        return self.calling.variants if self.calling else None


def load_ranking(space: Workspace, plan: Plan, gathered: Gathered | None = None) -> Ranking:
    bundle, scored = space.open_bundle(plan.bundle_assembly), load_scored(space)
    best = best_of_each_gene(scored.gene, scored.scores.score, scored.scores.tie_break)
    if not plan.vcfs:
        return Ranking(scored, best, _ranked_genes(bundle, scored, best, [""] * len(best)), None)
    gathered, fit = gathered or load_gathered(space.work), load_fit(space)
    genotypes, names = fit.genotypes[best], {mode.value: mode.name for mode in Mode}
    genes = _ranked_genes(bundle, scored, best, [names[mode] for mode in genotypes.mode.tolist()])
    variants = rank_variants(gathered.candidates, fit.fits, fit.hemizygous, genotypes)
    return Ranking(scored, best, genes, Calling(gathered, fit, variants))


def _ranked_genes(bundle: Bundle, scored: Scored, best: NDArray[np.int64], modes: list[str]) -> RankedGenes:
    gene, scores = scored.gene[best], scored.scores[best]
    symbols = strings(genes_of(bundle).symbol.take(gene))
    return RankedGenes(gene, symbols, untied(scores.score), strings(modes), scores.disease)
