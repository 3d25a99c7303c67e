"""Whether a premature stop codon escapes nonsense-mediated decay."""

import numpy as np
from numpy.typing import NDArray

from phenosieve.bundle.reader import Bundle
from phenosieve.variants.codons import BASES_OF_LETTER, CODONS_OF_STATE, codons_from
from phenosieve.variants.sequence import codons_of
from phenosieve.variants.transcripts import Integers, transcripts_of

_MARGIN = 50  # decay needs a splice junction more than this many bases past the stop codon
_STRIDE = 24  # codons; a shifted frame has a stop about every twenty

# A shifted stop lies across two codons: TA|A, TA|G or TG|A one base in, T|AA, T|AG or T|GA two bases in.
_SPLIT_STOPS = [(stop[:cut], stop[cut:]) for cut in (2, 1) for stop in ("TAA", "TAG", "TGA")]
_ONE_IN, _TWO_IN = np.uint8(0b000111), np.uint8(0b111000)


def _states_allowing(patterns: list[str]) -> NDArray[np.uint8]:
    """For each state, a bit for each pattern that one of its codons fits."""
    codons = codons_from(BASES_OF_LETTER[list("".join(patterns).encode())])
    return np.packbits(CODONS_OF_STATE[:, None] & codons != 0, axis=1, bitorder="little")[:, 0]


_BEGINS_STOP = _states_allowing([head.rjust(3, "N") for head, _ in _SPLIT_STOPS])
_ENDS_STOP = _states_allowing([tail.ljust(3, "N") for _, tail in _SPLIT_STOPS])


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
    frame = np.where(-growth % 3 == 1, _ONE_IN, _TWO_IN)
    while len(rows):
        first = codons.start[transcript[rows]] + at // 3
        states = codons.state.take(first[:, None] + np.arange(_STRIDE + 1), mode="clip")
        may_stop = _BEGINS_STOP.take(states[:, :-1]) & _ENDS_STOP.take(states[:, 1:]) & frame[rows, None] > 0
        found = may_stop.any(axis=1)
        at = at + 3 * np.where(found, may_stop.argmax(axis=1), _STRIDE)
        escapes[rows] = at + 3 >= safe_from[rows]
        reading = ~found & (at < horizon[rows])
        rows, at = rows[reading], at[reading]
    return escapes
