"""ClinGen's dosage sensitivity of each gene."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from phenosieve.bundle.reader import Bundle

DOSAGE_TABLE = "priors/dosage"


@dataclass(frozen=True)
class Dosage:
    haploinsufficient: NDArray[np.bool_]
    triplosensitive: NDArray[np.bool_]


def dosage_of(bundle: Bundle) -> Dosage | None:
    return bundle.table(Dosage, DOSAGE_TABLE) if bundle.has(DOSAGE_TABLE) else None
