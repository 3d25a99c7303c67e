"""Small alleles from plain values."""

import numpy as np

from phenosieve.columns import strings
from phenosieve.variants.alleles import Alleles


def small_alleles(contig, pos, ref, alt):
    pos = np.array(pos, dtype=np.int32)
    return Alleles(
        contig=np.full(len(pos), contig, dtype=np.uint8),
        pos=pos,
        end=pos + np.fromiter(map(len, ref), np.int32, len(pos)) - 1,
        ref=strings(ref),
        alt=strings(alt),
        kind=np.zeros(len(pos), dtype=np.uint8),
    )
