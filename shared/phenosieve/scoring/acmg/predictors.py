"""ClinGen's calibrations, which put the predictors on one scale of ACMG points."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from phenosieve.variants.evidence import PREDICTORS, Evidence

# Tavtigian et al. 2020: very strong evidence is odds of 350, and is worth eight points.
LOG_ODDS_PER_POINT = float(np.log(350) / 8)


class Calibration(NamedTuple):
    predictor: str
    label: str
    benign: tuple[float, ...]  # a score at or under each of these loses a point
    pathogenic: tuple[float, ...]  # a score at or over each of these gains a point

    def scores(self, evidence: Evidence) -> NDArray[np.float32]:
        return evidence.predictions[:, PREDICTORS.index(self.predictor)]

    def points(self, evidence: Evidence) -> NDArray[np.float32]:
        """NaN where the allele has no score."""
        scores = self.scores(evidence).copy()  # contiguous, which is quicker to compare
        gained = (scores >= np.array(self.pathogenic, dtype=np.float32)[:, None]).sum(axis=0)
        lost = (scores <= np.array(self.benign, dtype=np.float32)[:, None]).sum(axis=0)
        return np.where(np.isnan(scores), np.nan, gained - lost).astype(np.float32)


# Pejaver et al. 2022 (REVEL, CADD), Bergquist et al. 2025 (AlphaMissense), Walker et al. 2023 (SpliceAI).
REVEL = Calibration("revel", "REVEL", (0.290, 0.183, 0.016, 0.016), (0.644, 0.773, 0.932, 0.932))
ALPHAMISSENSE = Calibration(
    "alphamissense", "AlphaMissense", (0.169, 0.099, 0.070), (0.792, 0.906, 0.972, 0.990)
)
CADD = Calibration("cadd", "CADD", (22.7, 17.3, 0.15, 0.15), (25.3, 28.1))
SPLICEAI = Calibration("spliceai", "SpliceAI", (0.1,), (0.2,))

# ClinGen asks for one missense predictor, chosen beforehand: the first of these that has a score.
MISSENSE_PREDICTORS = (REVEL, ALPHAMISSENSE, CADD)


def missense_points(evidence: Evidence) -> NDArray[np.float32]:
    """NaN where no predictor has a score."""
    points = np.full(len(evidence), np.nan, dtype=np.float32)
    for calibration in MISSENSE_PREDICTORS:
        points = np.where(np.isnan(points), calibration.points(evidence), points)
    return points
