"""The score stage: gathers the chunks, applies inheritance, and runs the model."""

import numpy as np
from numpy.typing import NDArray

from phenosieve.bundle.reader import Bundle
from phenosieve.case.patient import Case
from phenosieve.columns import array_table, distinct
from phenosieve.inheritance.checks import with_genetic_sex
from phenosieve.inheritance.disease_modes import may_be_inherited_as
from phenosieve.inheritance.fit import Fit, fit_genotypes
from phenosieve.inheritance.traits import gene_traits
from phenosieve.npy import pack, unpack
from phenosieve.pipeline.gather import Gathered, gather, load_gathered, save_gathered
from phenosieve.pipeline.plan import Plan
from phenosieve.pipeline.similarity import load_similarities
from phenosieve.pipeline.workspace import Workspace
from phenosieve.results.files import GATHERED_KEY
from phenosieve.scoring.model import Hypotheses, Model, Scores, load_model
from phenosieve.variants.transcripts import genes_in

_SCORES_KEY = "scores.npy"
_FIT_KEY = "fit.npy"


@array_table
class Scored:
    gene: NDArray[np.int32]
    scores: Scores


def score(space: Workspace, plan: Plan, gathered: Gathered | None = None) -> Gathered | None:
    """A merge in the same process may be given what this returns, to spare it the reading.

    A caller that brings `gathered` sees to it that it is saved.
    """
    bundle, case = space.open_bundle(plan.bundle_assembly), plan.case
    model = load_model(case.options.model, bundle)
    if gathered := (gathered or gathered_once(space, plan)) if plan.vcfs else None:
        candidates, sexed = gathered.candidates, with_genetic_sex(gathered.tally, case)
        strength = model.allele_strength(candidates)
        fit = fit_genotypes(candidates, sexed, bundle.info.assembly, strength, gene_traits(bundle))
        space.work.write(_FIT_KEY, pack(fit))
        hypotheses = Hypotheses(fit.genotypes.gene, fit.genotypes, candidates)
    else:
        genes = _genes_asked_for(bundle, case, model)
        hypotheses = Hypotheses(genes[may_be_inherited_as(bundle, case.options.inheritance)[genes]])
    scores = model.score(case, load_similarities(space), hypotheses)
    space.work.write(_SCORES_KEY, pack(Scored(hypotheses.gene, scores)))
    return gathered


def prepare_score(space: Workspace, plan: Plan) -> None:
    """The part of the stage's work that need not wait for the chunks."""
    bundle = space.open_bundle(plan.bundle_assembly)
    gene_traits(bundle)
    load_model(plan.case.options.model, bundle).prepare(plan.case, load_similarities(space))


def load_scored(space: Workspace) -> Scored:
    return unpack(Scored, space.work.read(_SCORES_KEY))


def load_fit(space: Workspace) -> Fit:
    return unpack(Fit, space.work.read(_FIT_KEY))


def gathered_once(space: Workspace, plan: Plan) -> Gathered:
    if space.work.exists(GATHERED_KEY):  # a re-ranking brings its candidates with it
        return load_gathered(space.work)
    gathered = gather(space, plan)
    save_gathered(space.work, gathered)
    return gathered


def _genes_asked_for(bundle: Bundle, case: Case, model: Model) -> NDArray[np.int32]:
    if not case.intervals:
        return distinct(np.array(case.panel, dtype=np.int32)) if case.panel else model.rankable_genes()
    inside = distinct(np.concatenate([genes_in(bundle, i.contig, i.first, i.last) for i in case.intervals]))
    return (np.intersect1d(inside, case.panel) if case.panel else inside).astype(np.int32)
