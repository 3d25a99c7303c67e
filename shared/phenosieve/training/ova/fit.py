"""Fits OVA's forest on the bundle's own diseases."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray
from sklearn.ensemble import RandomForestClassifier
from sklearn.model_selection import GroupKFold, cross_val_predict

from phenosieve.bundle.reader import Bundle
from phenosieve.bundle.writer import BundleWriter
from phenosieve.phenotype.diseases import Diseases, diseases_of
from phenosieve.scoring.forest import filled
from phenosieve.scoring.ova.model import FOREST_FILE, has_ova_tables
from phenosieve.training.export import export_forest
from phenosieve.training.ova import trials
from phenosieve.training.ova.trials import Hide, Trial

TREES = 600
FEATURES_A_SPLIT = 6
LEAF_ROWS = 40
PATIENTS = 1000
_RIVALS = 8
_FOLDS = 10
_TREES_A_FOLD = 20
_MOST_PHENOTYPES = 20
# Were every true gene's links hidden, the forest would learn that a gene with a disease is never the answer.
_HIDING = (Hide.GENE, Hide.GENE, Hide.LINK, Hide.NOTHING)


@dataclass(frozen=True)
class TrainingRows:
    features: NDArray[np.float32]  # filled
    causal: NDArray[np.bool_]
    patient: NDArray[np.int64]


def training_rows(bundle: Bundle, pool: NDArray[np.integer], patients: int = PATIENTS) -> TrainingRows:
    """Both the true genes and their rivals come from `pool`."""
    diseases, rng = diseases_of(bundle), np.random.default_rng(0)
    eligible = trials.mendelian_links(diseases) & np.isin(diseases.genes.values, pool)
    made = []
    for number, (gene, disease) in enumerate(trials.one_link_a_gene(diseases, eligible, patients, rng)):
        hide, rivals = _HIDING[number % len(_HIDING)], trials.draw_rivals(pool, gene, _RIVALS, rng)
        made.append(Trial(gene, disease, _patient(diseases, disease, hide, rng), rivals, hide))
    blocks = list(trials.run_trials(bundle, made, 2 * trials.BATCH))
    causal = np.concatenate([np.arange(len(block)) == 0 for block in blocks])
    return TrainingRows(filled(np.concatenate(blocks)), causal, np.cumsum(causal))


def _patient(diseases: Diseases, disease: int, hide: Hide, rng: np.random.Generator) -> NDArray[np.int32]:
    """From a textbook case to a few signs with some that do not belong."""
    terms = diseases.terms[disease]
    if hide is not Hide.NOTHING and rng.random() < 0.5:
        return trials.blurred(diseases, terms, _MOST_PHENOTYPES, 0, rng)
    return trials.blurred(diseases, terms, int(rng.integers(2, 9)), int(rng.integers(0, 4)), rng)


def _forest(trees: int, leaf_rows: int) -> Any:
    return RandomForestClassifier(
        trees,
        max_features=FEATURES_A_SPLIT,
        min_samples_leaf=leaf_rows,
        class_weight="balanced",
        random_state=0,
    )


def well_classified(rows: TrainingRows) -> NDArray[np.bool_]:
    """The rows that a forest fitted on the other nine tenths of the patients labels rightly."""
    forest, folds = _forest(_TREES_A_FOLD, LEAF_ROWS), GroupKFold(_FOLDS)
    predicted = cross_val_predict(forest, rows.features, rows.causal, groups=rows.patient, cv=folds)
    return np.asarray(predicted == rows.causal)


def fit_forest(rows: TrainingRows, kept: NDArray[np.bool_], leaf_rows: int = LEAF_ROWS) -> Any:
    return _forest(TREES, leaf_rows).fit(rows.features[kept], rows.causal[kept])


def add_models(bundle: Bundle, writer: BundleWriter) -> None:
    """Does nothing for a bundle without OVA's tables."""
    if has_ova_tables(bundle):
        rows = training_rows(bundle, trials.annotated_genes(bundle))
        export_forest(fit_forest(rows, well_classified(rows)), rows.features, writer.path(FOREST_FILE))
