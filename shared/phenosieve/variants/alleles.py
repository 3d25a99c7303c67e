"""Alternate alleles, one a row."""

from enum import IntEnum

import numpy as np
from numpy.typing import NDArray

from phenosieve.columns import Columns, Strings, array_table


class Kind(IntEnum):
    SMALL = 0
    DELETION = 1
    DUPLICATION = 2
    INVERSION = 3
    BREAKEND = 4
    INSERTION = 5


@array_table
class Alleles(Columns):
    """Spelled as in a VCF, in upper case. A structural allele is known by its kind and span alone."""

    contig: NDArray[np.uint8]  # index into genome.CONTIGS
    pos: NDArray[np.int32]  # 1-based
    end: NDArray[np.int32]  # last reference base covered
    ref: Strings
    alt: Strings
    kind: NDArray[np.uint8]  # Kind
