"""Arrays of consequence terms."""

import numpy as np
from numpy.typing import NDArray

from phenosieve.variants.terms import Consequence

Terms = NDArray[np.uint32]


def when(condition: NDArray[np.bool_], term: Consequence) -> Terms:
    return condition * np.uint32(term)


def has(terms: Terms, any_of: Consequence) -> NDArray[np.bool_]:
    return (terms & np.uint32(any_of)).astype(bool)


def worst(terms: Terms) -> NDArray[np.uint8]:
    """The bit number of the most severe term."""
    return np.bitwise_count(~terms & (terms - np.uint32(1)))
