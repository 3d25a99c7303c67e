"""Whether a premature stop codon escapes nonsense-mediated decay."""

import numpy as np
from numpy.typing import NDArray

from phenosieve.bundle.reader import Bundle
from phenosieve.variants.codons import BASES_OF_STATE, STOPS, codons_from
from phenosieve.variants.sequence import codons_of
from phenosieve.variants.transcripts import Integers, transcripts_of

_MARGIN = 50  # decay needs a splice junction more than this many bases past the stop codon
_STRIDE = 12  # codons; a shifted frame has a stop about every twenty


def escapes_decay(
    bundle: Bundle, transcript: Integers, coding: Integers, growth: Integers
) -> NDArray[np.bool_]:
    """For a stop at the base `coding`, or a frameshift that ends there and adds `growth` bases.

    Where the sequence leaves a frameshift's stop open, the earliest possible one counts.
    """
    models, codons = transcripts_of(bundle), codons_of(bundle)
    last_junction = models.exon_before[models.exon_offsets[transcript + 1] - 1]
    safe_from = last_junction - _MARGIN - models.leader_length[transcript]
    horizon = np.minimum(safe_from, models.coding_length[transcript] - 2)
    escapes = coding // 3 * 3 + 3 >= safe_from
    rows = np.flatnonzero(~escapes & (growth % 3 != 0))
    at = coding[rows] + -(coding[rows] + growth[rows]) % 3  # where the new frame's next codon starts
    while len(rows):
        states = codons.state.take(
            (codons.start[transcript[rows]] + at // 3)[:, None] + np.arange(_STRIDE + 1), mode="clip"
        )
        bases = BASES_OF_STATE.take(states, axis=0).reshape(len(rows), -1)
        shifted = np.where(at[:, None] % 3 == 1, bases[:, 1:-2], bases[:, 2:-1])
        may_stop = (codons_from(shifted.ravel()) & STOPS[0] != 0).reshape(-1, _STRIDE)
        found = may_stop.any(axis=1)
        at = at + 3 * np.where(found, may_stop.argmax(axis=1), _STRIDE)
        escapes[rows] = at + 3 >= safe_from[rows]
        reading = ~found & (at < horizon[rows])
        rows, at = rows[reading], at[reading]
    return escapes
