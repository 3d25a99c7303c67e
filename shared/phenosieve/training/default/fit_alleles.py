"""Fits the allele model: pathogenic alleles against those of healthy people."""

import warnings
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from sklearn.exceptions import ConvergenceWarning
from sklearn.neural_network import MLPClassifier
from xopen import xopen

from phenosieve.bundle.build.priors.pathogenic import main_effects
from phenosieve.bundle.reader import Bundle
from phenosieve.columns import Columns, array_table
from phenosieve.genome import contig_index
from phenosieve.scoring.default.alleles import allele_inputs
from phenosieve.scoring.default.classes import LEARNT_CLASSES, classes_of
from phenosieve.scoring.default.facts import Facts, facts_of
from phenosieve.scoring.default.network import Matrix, Network
from phenosieve.training.cases import CausalAllele, alleles_of, fold_of
from phenosieve.training.default.variations import as_unknown_genes
from phenosieve.variants.alleles import Alleles
from phenosieve.variants.candidates import Candidates
from phenosieve.variants.effects import Effects
from phenosieve.variants.lookup import pathogenic_alleles
from phenosieve.variants.normalise import normalise

_UNITS, _EPOCHS, _DECAY = 48, 8, 0.03
_MOST_A_GENE = 40
_SHARE_OF_CASES, _SHARE_OF_EXOMES = 0.2, 0.25  # the rest is ClinVar's, and the population's
_CLINVAR_STRATA = (1, 3, 10, 40)  # other pathogenic alleles in the gene
_WITH_CLINVAR, _WITHOUT_CLINVAR, _UNKNOWN_GENE = 0.5, 0.2, 0.3


@array_table
class Labelled(Columns):
    alleles: Alleles
    effects: Effects
    weight: NDArray[np.floating]


@array_table
class AlleleExamples(Columns):
    inputs: Matrix
    is_pathogenic: NDArray[np.bool_]
    weight: NDArray[np.floating]
    fold: NDArray[np.int64]


def allele_examples(
    bundle: Bundle, common: Path, cases: Candidates, exomes: Sequence[Candidates]
) -> AlleleExamples:
    """Each allele is shown as with all knowledge, as without ClinVar, and as if its gene had no disease."""
    facts, known = facts_of(bundle), pathogenic_alleles(bundle)
    assert known is not None and facts.counts is not None
    pathogenic = _blended(
        _even_by_gene(_annotated(bundle, known.alleles)), _even_by_gene(_labelled(cases)), _SHARE_OF_CASES
    )
    healthy = _blended(
        _annotated(bundle, _common_alleles(bundle, common)),
        _labelled(Candidates.concat(exomes)),
        _SHARE_OF_EXOMES,
    )
    causes, harmless = (
        labelled[facts.has_disease[labelled.effects.gene]] for labelled in (pathogenic, healthy)
    )
    elsewhere = healthy[~facts.has_disease[healthy.effects.gene]]
    unknown = as_unknown_genes(facts, np.arange(facts.gene_count))
    views = [
        (facts, causes, _in_like_genes(harmless, causes, facts), _WITH_CLINVAR),
        (replace(facts, counts=None), causes, harmless, _WITHOUT_CLINVAR),
        (unknown, pathogenic[::2], elsewhere[::2], _UNKNOWN_GENE * 0.7),
        (replace(unknown, counts=None), pathogenic[1::2], elsewhere[1::2], _UNKNOWN_GENE * 0.3),
    ]
    folds = np.array([fold_of(bundle, gene) for gene in range(facts.gene_count)])
    return AlleleExamples.concat(
        [
            AlleleExamples(
                allele_inputs(bundle, view, labelled.alleles, labelled.effects),
                np.full(len(labelled), labelled is positives),
                labelled.weight * share / labelled.weight.sum(),
                folds[labelled.effects.gene],
            )
            for view, positives, negatives, share in views
            for labelled in (positives, negatives)
        ]
    )


def fit_alleles(examples: AlleleExamples) -> Network:
    model = MLPClassifier(
        (_UNITS,), alpha=_DECAY, batch_size=512, learning_rate_init=0.003, max_iter=_EPOCHS, random_state=0
    )
    with warnings.catch_warnings(
        action="ignore", category=ConvergenceWarning
    ):  # it is stopped early on purpose
        model.fit(
            examples.inputs,
            examples.is_pathogenic,
            (examples.weight / examples.weight.mean()).astype(np.float32),
        )
    # The output's bias becomes a unit that is always on.
    return Network(
        np.pad(model.coefs_[0], ((0, 0), (0, 1))).astype(np.float32),
        np.append(model.intercepts_[0], 1).astype(np.float32),
        np.append(model.coefs_[1], model.intercepts_[1]).astype(np.float32),
    )


def _common_alleles(bundle: Bundle, vcf: Path) -> Alleles:
    with xopen(vcf, "rt", threads=0) as lines:
        rows = (line.split("\t", 5) for line in lines if not line.startswith("#"))
        spelled = [
            CausalAllele(r[0], int(r[1]), r[3], r[4])
            for r in rows
            if contig_index(r[0]) is not None and r[4].isalpha()
        ]
    return normalise(bundle, alleles_of(spelled))


def _annotated(bundle: Bundle, alleles: Alleles) -> Labelled:
    rows, effects = main_effects(bundle, alleles)
    return Labelled(alleles[rows], effects, np.ones(len(rows)))[classes_of(effects) < LEARNT_CLASSES]


def _labelled(candidates: Candidates) -> Labelled:
    labelled = Labelled(candidates.alleles, candidates.effects, np.ones(len(candidates)))
    return labelled[classes_of(candidates.effects) < LEARNT_CLASSES]


def _even_by_gene(labelled: Labelled) -> Labelled:
    """So that a few much-tested genes do not speak for all."""
    count = np.bincount(labelled.effects.gene)[labelled.effects.gene]
    kept = np.random.default_rng(0).random(len(labelled)) < _MOST_A_GENE / count
    return replace(labelled, weight=np.minimum(count, _MOST_A_GENE) ** -0.6)[kept]


def _blended(plentiful: Labelled, typical: Labelled, share: float) -> Labelled:
    """Both, with the classes of consequence in the proportions of the typical ones."""
    many, few = classes_of(plentiful.effects), classes_of(typical.effects)
    wanted = np.bincount(few, typical.weight, LEARNT_CLASSES) / typical.weight.sum()
    found = np.bincount(many, plentiful.weight, LEARNT_CLASSES) + 30 * plentiful.weight.mean()
    return Labelled.concat(
        [
            replace(plentiful, weight=plentiful.weight * (1 - share) * (wanted / found)[many]),
            replace(typical, weight=typical.weight * share / typical.weight.sum()),
        ]
    )


def _in_like_genes(harmless: Labelled, causes: Labelled, facts: Facts) -> Labelled:
    """Weighted so that a gene's number of pathogenic alleles, which the prior counts, tells nothing here."""
    assert facts.counts is not None and facts.sites is not None
    of_harmless, of_causes = (
        np.digitize(
            facts.counts.alleles[some.effects.gene] - (facts.sites.rows_of(some.alleles) >= 0),
            _CLINVAR_STRATA,
        )
        for some in (harmless, causes)
    )
    ratio = np.bincount(of_causes, causes.weight) / np.bincount(of_harmless, harmless.weight)
    return replace(harmless, weight=harmless.weight * ratio[of_harmless])
