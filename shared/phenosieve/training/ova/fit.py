"""Fits OVA's forest on the bundle's own diseases."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray
from sklearn.ensemble import RandomForestClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GroupKFold, cross_val_predict

from phenosieve.bundle.reader import Bundle
from phenosieve.bundle.writer import BundleWriter
from phenosieve.phenotype.diseases import Diseases, diseases_of
from phenosieve.scoring.forest import Forest, filled
from phenosieve.scoring.ova.forest import FOREST_FILE, POOLING_TABLE, OvaForest, Pooling
from phenosieve.scoring.ova.model import has_ova_tables
from phenosieve.training.export import export_forest
from phenosieve.training.ova import trials
from phenosieve.training.ova.trials import Hide, Trial

TREES = 600
FEATURES_A_SPLIT = 6
LEAF_ROWS = 30
# The paper drops a row at a simple majority, which takes a fifth of the true genes: the hard ones.
MOST_WRONG_VOTES = 0.8
PATIENTS = 800
_POOLING_FREEDOM = 0.02
_ROWS_CHECKED = 1000
_RIVALS = 8
_BATCH = 200
_FOLDS = 10
_TREES_A_FOLD = 20
_MOST_PHENOTYPES = 20
# Were every true gene's links hidden, the forest would learn that a gene with a disease is never the answer.
_HIDING = (Hide.GENE, Hide.GENE, Hide.LINK, Hide.NOTHING)


@dataclass(frozen=True)
class TrainingRows:
    features: NDArray[np.float32]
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
    batches = (made[start : start + _BATCH] for start in range(0, len(made), _BATCH))
    blocks = [rows for batch in batches for rows in trials.run_trials(bundle, batch)]
    causal = np.concatenate([np.arange(len(block)) == 0 for block in blocks])
    return TrainingRows(np.concatenate(blocks), causal, np.cumsum(causal))


def _patient(diseases: Diseases, disease: int, hide: Hide, rng: np.random.Generator) -> NDArray[np.int32]:
    """From a textbook case to a few signs with some that do not belong."""
    terms = diseases.terms[disease]
    if hide is not Hide.NOTHING and rng.random() < 0.5:
        return trials.blurred(diseases, terms, _MOST_PHENOTYPES, 0, rng)
    return trials.blurred(diseases, terms, int(rng.integers(2, 9)), int(rng.integers(0, 4)), rng)


def _with_pooling(rows: TrainingRows) -> tuple[Pooling, NDArray[np.float32]]:
    """A logistic regression's weights, and the forest's inputs."""
    spread = np.nan_to_num(rows.features).std(axis=0)
    unweighted = Pooling(np.where(spread > 0, spread, np.float32(1)), np.zeros_like(spread))
    model = LogisticRegression(C=_POOLING_FREEDOM, class_weight="balanced", max_iter=1000)
    weight = model.fit(unweighted.scaled(rows.features), rows.causal).coef_[0]
    pooling = Pooling(unweighted.scale, weight.astype(np.float32))
    return pooling, filled(pooling.inputs(rows.features))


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
        pooling, inputs = _with_pooling(rows)
        return cls(pooling, inputs, rows.causal, _wrong_votes(rows, inputs))

    def forest(self, path: Path, leaf_rows: int, most_wrong: float) -> OvaForest:
        """Fitted without the misclassified rows, and saved at `path`."""
        kept = self.wrong_votes <= most_wrong
        forest = _forest(TREES, leaf_rows).fit(self.inputs[kept], self.causal[kept])
        export_forest(forest, self.inputs[:_ROWS_CHECKED], path)
        return OvaForest(self.pooling, Forest(path))


def add_models(bundle: Bundle, writer: BundleWriter) -> None:
    """Does nothing for a bundle without OVA's tables."""
    if has_ova_tables(bundle):
        fitting = Fitting.of(training_rows(bundle, trials.annotated_genes(bundle)))
        fitted = fitting.forest(writer.path(FOREST_FILE), LEAF_ROWS, MOST_WRONG_VOTES)
        writer.put(POOLING_TABLE, fitted.pooling)
