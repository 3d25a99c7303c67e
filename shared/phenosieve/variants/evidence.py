"""What databases say of an allele."""

from enum import IntEnum

import numpy as np
from numpy.typing import NDArray

from phenosieve.columns import Columns, array_table

PREDICTORS = ("cadd", "dann", "gwava", "revel", "alphamissense", "spliceai")


class ClinVarClass(IntEnum):
    NONE = 0
    BENIGN = 1
    LIKELY_BENIGN = 2
    UNCERTAIN = 3
    CONFLICTING = 4
    OTHER = 5
    LIKELY_PATHOGENIC = 6
    PATHOGENIC = 7


@array_table
class Evidence(Columns):
    frequency: NDArray[np.float32]  # highest among populations without a bottleneck; NaN when not listed
    clinvar: NDArray[np.uint8]  # ClinVarClass
    clinvar_stars: NDArray[np.int8]  # -1 when the release gives no review status
    clinvar_id: NDArray[np.int32]  # variation id, 0 when unknown
    frequency_exempt: NDArray[np.bool_]  # known pathogenic, and trusted above the frequency ceilings
    predictions: NDArray[np.float32]  # [rows, PREDICTORS]; NaN when not scored
