"""The result's files that need no explanations, and so can be shared out among processes."""

from phenosieve.pipeline.plan import Plan, save_plan
from phenosieve.pipeline.ranking import Ranking
from phenosieve.pipeline.workspace import Workspace
from phenosieve.results.files import GATHERED_KEY, GENES_FILE, VARIANTS_FILE
from phenosieve.results.ranked_vcf import ranked_vcf
from phenosieve.results.tsv import CandidateCells, genes_tsv, variants_tsv


def keep_analysis(space: Workspace, plan: Plan) -> None:
    """What `why` and `rerank` will need."""
    if plan.vcfs:
        space.results.write(GATHERED_KEY, space.work.read(GATHERED_KEY))
    save_plan(space.results, plan)


def write_genes(space: Workspace, plan: Plan, ranking: Ranking) -> None:
    space.results.write(GENES_FILE, genes_tsv(space.open_bundle(plan.bundle_assembly), ranking.genes))


def write_variants(
    space: Workspace, plan: Plan, ranking: Ranking, cells: CandidateCells | None = None
) -> None:
    """The table and the VCF: about half of merge's work."""
    bundle, genes, variants = space.open_bundle(plan.bundle_assembly), ranking.genes, ranking.variants
    space.results.write(VARIANTS_FILE, variants_tsv(bundle, genes, variants, cells))
    headers, samples = [vcf.header for vcf in plan.vcfs], plan.case.family.samples
    for name, data in ranked_vcf(headers, samples, genes, variants).items():
        space.results.write(name, data)
