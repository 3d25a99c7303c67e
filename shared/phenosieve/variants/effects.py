"""What an allele does to one gene."""

from enum import IntEnum

import numpy as np
from numpy.typing import NDArray

from phenosieve.columns import Columns, array_table


class TranscriptRole(IntEnum):
    MANE_SELECT = 0
    MANE_PLUS_CLINICAL = 1
    FALLBACK = 2  # stands in for MANE Select where a gene has none
    OTHER = 3  # reported only where the consequence is worse than on those above


@array_table
class Effects(Columns):
    gene: NDArray[np.int32]
    transcript: NDArray[np.int32]  # row of the bundle's transcripts
    role: NDArray[np.uint8]  # TranscriptRole
    terms: NDArray[np.uint32]  # Consequence
    open_terms: NDArray[np.uint32]  # the possible terms where the known sequence leaves it open, else 0
    residue: NDArray[np.int32]  # first one changed, 1-based; 0 outside the coding sequence
    protein_length: NDArray[np.int32]  # 0 for a non-coding transcript
    ref_amino_acid: NDArray[np.uint8]  # ASCII letter or `*`; 0 when unknown
    alt_amino_acid: NDArray[np.uint8]
    splice_distance: NDArray[
        np.int32
    ]  # to the nearest splice junction: positive in introns, negative in exons
    escapes_decay: NDArray[np.bool_]  # a premature stop that nonsense-mediated decay should miss
