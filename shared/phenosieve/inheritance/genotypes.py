"""Genotypes that could explain the disease: one allele, or a pair, of one gene under one mode."""

from enum import IntEnum, IntFlag, auto

import numpy as np
from numpy.typing import NDArray

from phenosieve.columns import Columns, array_table


class Mode(IntEnum):
    AD = 0
    AR_HOM = 1
    AR_COMP_HET = 2
    AR_SINGLE = 3
    XD = 4
    XR = 5
    MT = 6


class Note(IntFlag):
    DE_NOVO = auto()
    POSSIBLE_DE_NOVO = auto()
    IN_TRANS = auto()
    PHASE_UNKNOWN = auto()
    SAME_CODON = auto()
    OPPOSITE_DELETION = auto()
    UNAFFECTED_CARRIER = auto()
    SHARED_BY_AFFECTED = auto()
    ABSENT_FROM_A_PARENT = auto()  # of a homozygote: isodisomy, an unseen deletion or a wrong call


@array_table
class Genotypes(Columns):
    """At most one row for each gene and mode."""

    gene: NDArray[np.int32]
    mode: NDArray[np.uint8]  # Mode
    first: NDArray[np.int32]  # row of the candidates; the stronger of a pair
    second: NDArray[np.int32]  # -1 unless a compound heterozygote
    notes: NDArray[np.uint16]  # Note
