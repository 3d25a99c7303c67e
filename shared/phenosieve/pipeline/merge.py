"""The merge stage: ranks, explains, and writes the result."""

from datetime import UTC, datetime
from typing import NamedTuple

from phenosieve import __version__
from phenosieve.bundle.reader import Bundle
from phenosieve.columns import distinct
from phenosieve.inheritance.checks import family_warnings
from phenosieve.inheritance.unfitting import unfitting_pathogenic_warnings
from phenosieve.pipeline.gather import Gathered
from phenosieve.pipeline.outputs import keep_analysis, write_share, write_variants
from phenosieve.pipeline.plan import Plan
from phenosieve.pipeline.ranking import Ranking, load_ranking
from phenosieve.pipeline.scribe import Scribe
from phenosieve.pipeline.similarity import load_similarities
from phenosieve.pipeline.workspace import Workspace
from phenosieve.results.explain import gene_results, with_variants
from phenosieve.results.files import REPORT_FILE, RESULT_FILE
from phenosieve.results.model import BundleSummary, Counts, GeneResult, Result
from phenosieve.results.ranking import RankedGenes, RankedVariants
from phenosieve.results.report import render_report
from phenosieve.scoring.acmg import classify
from phenosieve.scoring.model import Hypotheses, Scores, load_model
from phenosieve.variants.reasons import Reason

STARTER = "starter"
_STARTER_NOTE = (
    "The starter bundle knows few allele frequencies. "
    "For the full one, run: phenosieve bundle build full --assembly {assembly}"
)


class _Findings(NamedTuple):
    explained: list[GeneResult]
    counts: Counts
    warnings: list[str]


def merge(
    space: Workspace, plan: Plan, gathered: Gathered | None = None, scribe: Scribe | None = None
) -> Result:
    if scribe:
        scribe.begin_share()
    bundle, ranking = space.open_bundle(plan.bundle_assembly), load_ranking(space, plan, gathered)
    result = _result(bundle, plan, len(ranking.genes), _findings(space, plan, bundle, ranking))
    space.results.write(REPORT_FILE, render_report(result))
    write_variants(space, plan, ranking)
    document = result.model_dump_json(indent=1).encode()
    if scribe:
        scribe.finish()
    else:
        keep_analysis(space, plan)
        write_share(space, plan, ranking)
    space.results.write(RESULT_FILE, document)  # last: it marks the rest whole
    return result


def _findings(space: Workspace, plan: Plan, bundle: Bundle, ranking: Ranking) -> _Findings:
    case, top = plan.case, ranking.best[: plan.case.options.top]
    gene, scores = ranking.scored.gene[top], ranking.scored.scores[top]
    if ranking.calling is None:
        return _Findings(_explained(space, plan, ranking.genes, Hypotheses(gene), scores), Counts(), [])
    gathered, fit, variants = ranking.calling.gathered, ranking.calling.fit, ranking.calling.variants
    genotypes = fit.genotypes[top]
    leading = Hypotheses(gene, genotypes, gathered.candidates)
    classes = classify(bundle, case, leading, scores.disease)
    explained = _explained(space, plan, ranking.genes, leading, scores)
    return _Findings(
        with_variants(bundle, explained, genotypes.notes.tolist(), variants, case.family.samples, classes),
        _counts(gathered, variants),
        [
            *gathered.warnings,
            *family_warnings(gathered.tally, case),
            *unfitting_pathogenic_warnings(bundle, case, gathered.candidates, fit.fits),
        ],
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


def _result(bundle: Bundle, plan: Plan, genes_ranked: int, findings: _Findings) -> Result:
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
        genes_ranked=genes_ranked,
        genes=findings.explained,
        warnings=list(dict.fromkeys(warnings)),
    )
