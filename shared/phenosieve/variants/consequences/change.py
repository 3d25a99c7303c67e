"""A change to a protein, as far as the known sequence settles it."""

import numpy as np
from numpy.typing import NDArray

from phenosieve.columns import array_table
from phenosieve.variants.consequences.flags import Terms, when
from phenosieve.variants.terms import Consequence


@array_table
class ProteinChanges:
    certain: Terms
    possible: Terms  # holds the certain ones too
    may_stop: NDArray[np.bool_]  # at the edit itself, rather than further on in a shifted frame
    residue: NDArray[np.integer]
    ref: NDArray[np.uint8]  # ASCII; 0 when unknown
    alt: NDArray[np.uint8]

    @property
    def terms(self) -> Terms:
        return self.certain | when(self.certain == 0, Consequence.coding_sequence_variant)

    @property
    def open_terms(self) -> Terms:
        return np.where(self.possible == self.certain, np.uint32(0), self.possible)
