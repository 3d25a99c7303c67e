"""ClinGen's dosage sensitivity of each gene."""

import numpy as np
from numpy.typing import NDArray

from phenosieve.bundle.reader import Bundle
from phenosieve.columns import array_table

DOSAGE_TABLE = "priors/dosage"


@array_table
class Dosage:
    haploinsufficient: NDArray[np.bool_]
    triplosensitive: NDArray[np.bool_]


def dosage_of(bundle: Bundle) -> Dosage | None:
    return bundle.table(Dosage, DOSAGE_TABLE) if bundle.has(DOSAGE_TABLE) else None
