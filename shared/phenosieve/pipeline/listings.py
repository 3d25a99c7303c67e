"""The part of the merge stage that lists every variant: `variants.tsv` and the ranked VCF."""

from phenosieve.pipeline.plan import Plan
from phenosieve.pipeline.ranking import Ranking, load_ranking
from phenosieve.pipeline.workspace import Workspace
from phenosieve.results.files import VARIANTS_FILE
from phenosieve.results.ranked_vcf import ranked_vcf
from phenosieve.results.ranking import RankedGenes, RankedVariants
from phenosieve.results.tsv import variants_tsv


def write_listings(space: Workspace, plan: Plan, ranking: Ranking | None = None) -> None:
    bundle, ranking = space.open_bundle(plan.bundle_assembly), ranking or load_ranking(space, plan)
    genes, variants = ranking.genes, ranking.calling.variants if ranking.calling else None
    space.results.write(VARIANTS_FILE, variants_tsv(bundle, genes, variants))
    for name, data in (ranked_vcf() if variants is None else _ranked_vcf(plan, genes, variants)).items():
        space.results.write(name, data)


def _ranked_vcf(plan: Plan, genes: RankedGenes, variants: RankedVariants) -> dict[str, bytes]:
    of_gene = genes[variants.rank - 1]
    return ranked_vcf(
        [vcf.header for vcf in plan.vcfs],
        plan.case.family.samples,
        variants.candidates,
        variants.rank,
        of_gene.symbol.tolist(),
        of_gene.score,
        variants.contributing,
    )
