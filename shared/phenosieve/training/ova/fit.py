"""Fits OVA's forest on the bundle's own diseases."""

from dataclasses import dataclass
from functools import partial
from itertools import chain
from pathlib import Path
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray
from sklearn.ensemble import RandomForestClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GroupKFold, cross_val_predict

from phenosieve.bundle.reader import Bundle
from phenosieve.bundle.writer import BundleWriter
from phenosieve.columns import Columns, array_table
from phenosieve.phenotype.diseases import Diseases, diseases_of
from phenosieve.scoring.forest import Forest, filled
from phenosieve.scoring.ova.forest import FOREST_FILE, POOLING_TABLE, OvaForest, Pooling
from phenosieve.scoring.ova.model import has_ova_tables
from phenosieve.training.export import export_forest
from phenosieve.training.ova import trials
from phenosieve.training.ova.trials import Hide, Trial
from phenosieve.workers import core_count, on_all_cores

TREES = 600
FEATURES_A_SPLIT = 6
LEAF_ROWS = 30
# The paper drops a row at a simple majority, which takes a fifth of the true genes: the hard ones.
MOST_WRONG_VOTES = 0.8
PATIENTS = 800
_POOLING_FREEDOM = 0.1
_ROWS_CHECKED = 1000
_RIVALS = 24
_FOREST_RIVALS = 8  # more of them help the regression, and only slow the forest
_BATCH = 200
_FOLDS = 10
_TREES_A_FOLD = 20
_MOST_PHENOTYPES = 20
# Were every true gene's links hidden, the forest would learn that a gene with a disease is never the answer.
_HIDING = (Hide.GENE, Hide.GENE, Hide.LINK, Hide.NOTHING)


@array_table
class TrainingRows(Columns):
    features: NDArray[np.float32]
    place: NDArray[np.int64]  # 0 for a patient's true gene, then its rivals
    patient: NDArray[np.int64]
    is_new_gene: NDArray[np.bool_]  # whether the patient's true gene has lost all its links

    @property
    def causal(self) -> NDArray[np.bool_]:
        return np.asarray(self.place == 0)


def training_rows(bundle: Bundle, pool: NDArray[np.integer], patients: int = PATIENTS) -> TrainingRows:
    """Both the true genes and their rivals come from `pool`."""
    diseases, rng = diseases_of(bundle), np.random.default_rng(0)
    eligible = trials.mendelian_links(diseases) & np.isin(diseases.genes.values, pool)
    made = []
    for number, (gene, disease) in enumerate(trials.one_link_a_gene(diseases, eligible, patients, rng)):
        hide, rivals = _HIDING[number % len(_HIDING)], trials.draw_rivals(pool, gene, _RIVALS, rng)
        made.append(Trial(gene, disease, _patient(diseases, disease, hide, rng), rivals, hide))
    batches = [made[start : start + _BATCH] for start in range(0, len(made), _BATCH)]
    blocks = list(chain(*on_all_cores(partial(trials.run_trials, bundle), batches)))
    place = np.concatenate([np.arange(len(block)) for block in blocks])
    patient, is_new_gene = np.cumsum(place == 0) - 1, np.array([trial.hide is Hide.GENE for trial in made])
    return TrainingRows(np.concatenate(blocks), place, patient, is_new_gene[patient])


def _patient(diseases: Diseases, disease: int, hide: Hide, rng: np.random.Generator) -> NDArray[np.int32]:
    """From a textbook case to a few signs with some that do not belong."""
    terms = diseases.terms[disease]
    if hide is not Hide.NOTHING and rng.random() < 0.5:
        return trials.blurred(diseases, terms, _MOST_PHENOTYPES, 0, rng)
    return trials.blurred(diseases, terms, int(rng.integers(2, 9)), int(rng.integers(0, 4)), rng)


def _pooling(rows: TrainingRows) -> Pooling:
    spread = np.nan_to_num(rows.features).std(axis=0)
    scale = np.where(spread > 0, spread, np.float32(1))
    unweighted = Pooling(scale, np.zeros_like(scale), np.zeros(1, dtype=np.float32))
    model = LogisticRegression(C=_POOLING_FREEDOM, class_weight="balanced", max_iter=1000)
    model.fit(unweighted.scaled(rows.features), rows.causal)
    return Pooling(scale, model.coef_[0].astype(np.float32), model.intercept_.astype(np.float32))


def _forest(trees: int, leaf_rows: int) -> Any:
    return RandomForestClassifier(
        trees,
        max_features=FEATURES_A_SPLIT,
        min_samples_leaf=leaf_rows,
        class_weight="balanced",
        random_state=0,
    )


def _wrong_votes(rows: TrainingRows, inputs: NDArray[np.float32]) -> NDArray[np.float64]:
    """For each row, the share of votes against its label when a tenth of the patients is held out."""
    forest, folds = _forest(_TREES_A_FOLD, LEAF_ROWS), GroupKFold(_FOLDS)
    votes = cross_val_predict(
        forest, inputs, rows.causal, groups=rows.patient, cv=folds, method="predict_proba"
    )
    return np.asarray(np.abs(votes[:, 1] - rows.causal))


@dataclass(frozen=True)
class Fitting:
    """What forests of any leaf size and any cut for misclassified rows have in common."""

    pooling: Pooling
    inputs: NDArray[np.float32]
    causal: NDArray[np.bool_]
    wrong_votes: NDArray[np.float64]

    @classmethod
    def of(cls, rows: TrainingRows) -> Self:
        pooling, fewer = _pooling(rows), rows[rows.place <= _FOREST_RIVALS]
        inputs = filled(pooling.inputs(fewer.features))
        return cls(pooling, inputs, fewer.causal, _wrong_votes(fewer, inputs))

    def forest(self, path: Path, leaf_rows: int, most_wrong: float) -> OvaForest:
        """Fitted without the misclassified rows, and saved at `path`."""
        kept = self.wrong_votes <= most_wrong
        forest = _forest(TREES, leaf_rows).set_params(n_jobs=core_count())
        forest.fit(self.inputs[kept], self.causal[kept])
        export_forest(forest, self.inputs[:_ROWS_CHECKED], path)
        return OvaForest(self.pooling, Forest(path))


def add_models(bundle: Bundle, writer: BundleWriter) -> None:
    """Does nothing for a bundle without OVA's tables."""
    if has_ova_tables(bundle):
        fitting = Fitting.of(training_rows(bundle, trials.annotated_genes(bundle)))
        fitted = fitting.forest(writer.path(FOREST_FILE), LEAF_ROWS, MOST_WRONG_VOTES)
        writer.put(POOLING_TABLE, fitted.pooling)
