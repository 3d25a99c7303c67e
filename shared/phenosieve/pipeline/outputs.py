"""The files that need only the ranking, and so can be written by another process."""

from phenosieve.pipeline.plan import Plan, save_plan
from phenosieve.pipeline.ranking import Ranking
from phenosieve.pipeline.workspace import Workspace
from phenosieve.results.files import GATHERED_KEY, GENES_FILE, VARIANTS_FILE
from phenosieve.results.ranked_vcf import ranked_vcf
from phenosieve.results.tsv import genes_tsv, variants_tsv


def keep_analysis(space: Workspace, plan: Plan) -> None:
    """What `why` and `rerank` will need."""
    if plan.vcfs:
        space.results.write(GATHERED_KEY, space.work.read(GATHERED_KEY))
    save_plan(space.results, plan)


def write_genes(space: Workspace, plan: Plan, ranking: Ranking) -> None:
    space.results.write(GENES_FILE, genes_tsv(space.open_bundle(plan.bundle_assembly), ranking.genes))


def write_variants(space: Workspace, plan: Plan, ranking: Ranking) -> None:
    bundle, variants = space.open_bundle(plan.bundle_assembly), ranking.variants
    space.results.write(VARIANTS_FILE, variants_tsv(bundle, ranking.genes, variants))


def write_ranked_vcf(space: Workspace, plan: Plan, ranking: Ranking) -> None:
    headers, samples = [vcf.header for vcf in plan.vcfs], plan.case.family.samples
    for name, data in ranked_vcf(headers, samples, ranking.genes, ranking.variants).items():
        space.results.write(name, data)


def write_share(space: Workspace, plan: Plan, ranking: Ranking) -> None:
    """About half of merge's work."""
    write_ranked_vcf(space, plan, ranking)
    write_genes(space, plan, ranking)
