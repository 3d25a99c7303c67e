"""Fits the boosted trees, and the calibration of their log odds."""

from typing import Any

import numpy as np
from numpy.typing import NDArray
from sklearn.ensemble import HistGradientBoostingClassifier
from sklearn.linear_model import LogisticRegression

from phenosieve.phenotype.phenomenet import MODEL_ORGANISMS
from phenosieve.scoring.default.features import FEATURES, GENOTYPE, PATIENT, PHENOTYPE, TOLERANCE
from phenosieve.scoring.default.judge import ALLELE
from phenosieve.scoring.default.network import Calibration, Matrix
from phenosieve.scoring.default.rules import LogOdds
from phenosieve.scoring.forest import filled
from phenosieve.scoring.ova.signals import SIGNALS
from phenosieve.training.default.rows import Rows

Weight = NDArray[np.floating]

_RISING = (*PHENOTYPE, "allele", "missense_z", *MODEL_ORGANISMS, *SIGNALS)
_FALLING = ("misfit", "loeuf", "other_alleles")
# A branch keeps to one of these, as the patient's terms and the exome's variants are independent witnesses.
_INTERACTING = (
    (*PHENOTYPE, *PATIENT, "has_disease"),
    (*GENOTYPE, "misfit", "allele"),
    (*GENOTYPE, *TOLERANCE),
    (*MODEL_ORGANISMS, *SIGNALS),
)
_TREES, _DEPTH, _LEARNING_RATE, _SHRINKAGE = 300, 3, 0.08, 100.0
_CAUSE_WEIGHT = 30.0
_LEVELS = 200
_ALLELE_PERCENTILES = (3, 85)  # among causes
SOLVABLE_SHARE = 0.5  # of exomes, which the score is calibrated for


def fit_forest(rows: Rows, case_weight: Weight) -> Any:
    weight = _row_weights(rows, case_weight) * np.where(rows.is_causal, _CAUSE_WEIGHT, 1)
    forest = HistGradientBoostingClassifier(
        learning_rate=_LEARNING_RATE,
        max_iter=_TREES,
        max_depth=_DEPTH,
        min_samples_leaf=200,
        l2_regularization=_SHRINKAGE,
        monotonic_cst=[(name in _RISING) - (name in _FALLING) for name in FEATURES],
        interaction_cst=[{FEATURES.index(name) for name in group} for group in _INTERACTING],
        early_stopping=False,
        random_state=0,
    )
    return forest.fit(_in_levels(filled(rows.features)), rows.is_causal, weight)


def uncalibrated(rows: Rows) -> Calibration:
    lowest, highest = np.percentile(rows.features[rows.is_causal, ALLELE], _ALLELE_PERCENTILES)
    return Calibration(*(np.array([value], dtype=np.float32) for value in (lowest, highest, 1, 0)))


def calibrated(calibration: Calibration, rows: Rows, log_odds: LogOdds, case_weight: Weight) -> Calibration:
    """`log_odds` come from forests that never saw the rows' genes. Unsolved exomes add only rivals."""
    weight = _row_weights(rows, case_weight) * np.where(rows.is_causal, SOLVABLE_SHARE, 1)
    line = LogisticRegression(C=np.inf).fit(log_odds[:, None], rows.is_causal, weight)
    slope, intercept = line.coef_[0].astype(np.float32), line.intercept_.astype(np.float32)
    return Calibration(calibration.lowest_allele, calibration.highest_allele, slope, intercept)


def _row_weights(rows: Rows, case_weight: Weight) -> Weight:
    return np.asarray(rows.stands_for * case_weight[rows.case])


def _in_levels(features: Matrix) -> Matrix:
    """Binned here by row, since bins by weight would be spent on the many genotypes that stand no chance."""
    binned = np.empty_like(features)
    for into, column in zip(binned.T, features.T, strict=True):
        sample = column[::7]
        sample = sample[sample != 0] if np.count_nonzero(sample) else sample
        levels = np.unique(np.append(np.quantile(sample, np.linspace(0, 1, _LEVELS), method="nearest"), [0]))
        into[:] = levels[np.searchsorted((levels[1:] + levels[:-1]) / 2, column)]
    return binned
