"""Spans on one axis."""

import numpy as np
from numpy.typing import NDArray


def merged(first: NDArray[np.int64], last: NDArray[np.int64]) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
    """Sorted, with those that overlap or touch made one."""
    order = np.argsort(first)
    first, reach = first[order], np.maximum.accumulate(last[order])
    opens = np.ones(len(first), dtype=bool)
    opens[1:] = first[1:] > reach[:-1] + 1
    return first[opens], reach[np.roll(opens, -1)]
