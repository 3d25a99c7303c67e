"""The files that the merge stage writes beside `result.json`. Each can be written by another process."""

from phenosieve.pipeline.plan import Plan, save_plan
from phenosieve.pipeline.ranking import Ranking
from phenosieve.pipeline.workspace import Workspace
from phenosieve.results.files import GATHERED_KEY, GENES_FILE, REPORT_FILE, VARIANTS_FILE
from phenosieve.results.model import Result
from phenosieve.results.ranked_vcf import ranked_vcf
from phenosieve.results.tsv import genes_tsv, variants_tsv


def keep_analysis(space: Workspace, plan: Plan) -> None:
    """What `why` and `rerank` will need."""
    if plan.vcfs:
        space.results.write(GATHERED_KEY, space.work.read(GATHERED_KEY))
    save_plan(space.results, plan)


def write_tables(space: Workspace, plan: Plan, ranking: Ranking) -> None:
    bundle, calling = space.open_bundle(plan.bundle_assembly), ranking.calling
    space.results.write(GENES_FILE, genes_tsv(bundle, ranking.genes))
    space.results.write(
        VARIANTS_FILE, variants_tsv(bundle, ranking.genes, calling.variants if calling else None)
    )


def write_ranked_vcf(space: Workspace, plan: Plan, ranking: Ranking) -> None:
    variants = ranking.calling.variants if ranking.calling else None
    headers, samples = [vcf.header for vcf in plan.vcfs], plan.case.family.samples
    for name, data in ranked_vcf(headers, samples, ranking.genes, variants).items():
        space.results.write(name, data)


def write_report(space: Workspace, result: Result) -> None:
    from phenosieve.results.report import render_report  # Jinja loads only in the process that renders

    space.results.write(REPORT_FILE, render_report(result))
