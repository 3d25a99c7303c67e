"""Spares a run most of its page faults, which would take a fifth of its time."""

import numpy as np

_LARGEST_POOLED = 31 << 20


def reuse_freed_memory() -> None:
    """Has glibc serve arrays from one heap, in huge pages. Nothing is written, so no memory is used."""
    # Once it has freed a block this large, glibc keeps smaller ones for reuse instead of mapping each anew.
    np.empty(_LARGEST_POOLED, np.uint8)
    # These then come from the heap. NumPy asks for huge pages for them, and the request outlasts them.
    _ = [np.empty(_LARGEST_POOLED - (1 << 20), np.uint8) for _ in range(2)]
