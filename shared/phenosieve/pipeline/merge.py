"""The merge stage: ranks, explains, and writes the result."""

from dataclasses import dataclass, field
from datetime import UTC, datetime

import numpy as np
from numpy.typing import NDArray

from phenosieve import __version__
from phenosieve.bundle.reader import Bundle
from phenosieve.columns import distinct, strings, unpack
from phenosieve.genes import genes_of
from phenosieve.inheritance.checks import family_warnings
from phenosieve.inheritance.genotypes import Mode
from phenosieve.inheritance.unfitting import unfitting_pathogenic_warnings
from phenosieve.pipeline.gather import Gathered
from phenosieve.pipeline.plan import Plan, save_plan
from phenosieve.pipeline.score import Scored, load_fit, load_scored
from phenosieve.pipeline.similarity import load_similarities
from phenosieve.pipeline.workspace import Workspace
from phenosieve.results.explain import gene_results, with_variants
from phenosieve.results.files import GATHERED_KEY, GENES_FILE, REPORT_FILE, RESULT_FILE, VARIANTS_FILE
from phenosieve.results.model import BundleSummary, Counts, GeneResult, Result
from phenosieve.results.ranked_vcf import ranked_vcf
from phenosieve.results.ranking import RankedGenes, RankedVariants, best_of_each_gene, rank_variants, untied
from phenosieve.results.report import render_report, report_template
from phenosieve.results.tsv import genes_tsv, variants_tsv
from phenosieve.schema import build_validators
from phenosieve.scoring.acmg import classify
from phenosieve.scoring.model import Hypotheses, Scores, load_model
from phenosieve.variants.reasons import Reason

STARTER = "starter"
_STARTER_NOTE = (
    "The starter bundle knows few allele frequencies. "
    "For the full one, run: phenosieve bundle build full --assembly {assembly}"
)


@dataclass(frozen=True)
class _Findings:
    genes: RankedGenes
    explained: list[GeneResult]
    variants: RankedVariants | None = None
    counts: Counts = field(default_factory=Counts)
    warnings: list[str] = field(default_factory=list)
    files: dict[str, bytes] = field(default_factory=ranked_vcf)


def merge(space: Workspace, plan: Plan) -> Result:
    bundle, scored = space.open_bundle(plan.bundle_assembly), load_scored(space)
    best = best_of_each_gene(scored.gene, scored.scores.score, scored.scores.tie_break)
    findings = (_with_vcf if plan.vcfs else _by_phenotype_alone)(space, plan, bundle, scored, best)
    result = _result(bundle, plan, findings)
    files = {
        **findings.files,
        GENES_FILE: genes_tsv(bundle, findings.genes),
        VARIANTS_FILE: variants_tsv(bundle, findings.genes, findings.variants),
        REPORT_FILE: render_report(result),
    }
    for name, data in files.items():
        space.results.write(name, data)
    save_plan(space.results, plan)
    # Last: it marks the rest whole.
    space.results.write(RESULT_FILE, result.model_dump_json(indent=1).encode())
    return result


def prepare_merge() -> None:
    """The part of the stage's work that need not wait for the chunks."""
    build_validators(Result)
    report_template()


def _by_phenotype_alone(
    space: Workspace, plan: Plan, bundle: Bundle, scored: Scored, best: NDArray[np.int64]
) -> _Findings:
    genes = _ranked_genes(bundle, scored, best, [""] * len(best))
    top = best[: plan.case.options.top]
    return _Findings(genes, _explained(space, plan, genes, Hypotheses(scored.gene[top]), scored.scores[top]))


def _with_vcf(
    space: Workspace, plan: Plan, bundle: Bundle, scored: Scored, best: NDArray[np.int64]
) -> _Findings:
    packed = space.work.read(GATHERED_KEY)
    case, gathered, fit = plan.case, unpack(Gathered, packed), load_fit(space)
    genotypes, top = fit.genotypes[best], best[: case.options.top]
    genes = _ranked_genes(bundle, scored, best, [Mode(mode).name for mode in genotypes.mode.tolist()])
    variants = rank_variants(gathered.candidates, fit.fits, fit.hemizygous, genotypes)
    leading = Hypotheses(scored.gene[top], fit.genotypes[top], gathered.candidates)
    classes = classify(bundle, case, leading, scored.scores.disease[top])
    explained = _explained(space, plan, genes, leading, scored.scores[top])
    of_gene = genes[variants.rank - 1]
    files = ranked_vcf(
        [vcf.header for vcf in plan.vcfs],
        case.family.samples,
        variants.candidates,
        variants.rank,
        of_gene.symbol.tolist(),
        of_gene.score,
        variants.contributing,
    )
    return _Findings(
        genes,
        with_variants(bundle, explained, genotypes.notes.tolist(), variants, case.family.samples, classes),
        variants,
        _counts(gathered, variants),
        [
            *gathered.warnings,
            *family_warnings(gathered.tally, case),
            *unfitting_pathogenic_warnings(bundle, case, gathered.candidates, fit.fits),
        ],
        {**files, GATHERED_KEY: packed},
    )


def _ranked_genes(bundle: Bundle, scored: Scored, best: NDArray[np.int64], modes: list[str]) -> RankedGenes:
    gene, scores, symbol = scored.gene[best], scored.scores[best], genes_of(bundle).symbol
    return RankedGenes(
        gene, strings(symbol[row] for row in gene), untied(scores.score), strings(modes), scores.disease
    )


def _explained(
    space: Workspace, plan: Plan, genes: RankedGenes, top: Hypotheses, scores: Scores
) -> list[GeneResult]:
    bundle = space.open_bundle(plan.bundle_assembly)
    model = load_model(plan.case.options.model, bundle)
    explanations = model.explain(plan.case, load_similarities(space), top, scores)
    return gene_results(bundle, genes[: len(scores)], explanations, model.strong_score)


def _counts(gathered: Gathered, variants: RankedVariants) -> Counts:
    """The gathered counts, less the alleles that fit no mode of inheritance in any of their genes."""
    counts, allele = gathered.counts, gathered.allele[variants.row]
    kept = len(distinct(allele))
    removed = {**counts.removed, Reason.INHERITANCE: counts.candidates - kept}
    return counts.model_copy(
        update={
            "candidates": kept,
            "removed": {reason: removed[reason] for reason in Reason if removed.get(reason)},
            "open_consequences": len(distinct(allele[variants.candidates.effects.open_terms != 0])),
        }
    )


def _result(bundle: Bundle, plan: Plan, findings: _Findings) -> Result:
    case, info = plan.case, bundle.info
    model = load_model(case.options.model, bundle)
    warnings = [*case.warnings, *plan.warnings, *findings.warnings]
    if plan.vcfs and info.name == STARTER:
        warnings.append(_STARTER_NOTE.format(assembly=info.assembly))
    return Result(
        program_version=__version__,
        created=datetime.now(UTC).replace(microsecond=0),
        case_id=case.id,
        inputs=[key.rpartition("/")[2] for key in plan.request.vcf],
        assembly=plan.assembly,
        patient=case.patient,
        family=case.family,
        options=case.options,
        bundle=BundleSummary(
            name=info.name, version=info.version, evidence=info.evidence, sources=info.sources
        ),
        model_version=model.version,
        strong_candidate=None if model.strong_score is None else any(g.strong for g in findings.explained),
        counts=findings.counts,
        genes_ranked=len(findings.genes),
        genes=findings.explained,
        warnings=list(dict.fromkeys(warnings)),
    )
