"""Adds the criteria up to a suggested class."""

import numpy as np
from numpy.typing import NDArray

from phenosieve.bundle.reader import Bundle
from phenosieve.case.patient import Case
from phenosieve.results.model import Classification, Criterion
from phenosieve.scoring.model import Hypotheses

_CLASSES = (
    (10, "pathogenic"),
    (6, "likely pathogenic"),
    (0, "uncertain significance"),
    (-6, "likely benign"),
)
_CODES = ("PVS1", "PS1", "PS2", "PM2", "PM3", "PM4", "PM5", "PP3", "BA1", "BS1", "BP4", "BP7")


def classify(
    bundle: Bundle, case: Case, hypotheses: Hypotheses, diseases: NDArray[np.int32]
) -> dict[int, Classification]:
    """By candidate row, for each allele of the genotypes; `diseases` runs along the hypotheses."""
    if hypotheses.genotypes is None:
        return {}
    rows = np.concatenate((hypotheses.genotypes.first, hypotheses.genotypes.second))
    criteria = [Criterion(code=code, status="not assessed") for code in _CODES]
    return {row: classification(criteria) for row in rows[rows >= 0].tolist()}


def classification(criteria: list[Criterion]) -> Classification:
    points = sum(criterion.points for criterion in criteria)
    name = next((name for least, name in _CLASSES if points >= least), "benign")
    return Classification(suggested_class=name, points=points, criteria=criteria)
