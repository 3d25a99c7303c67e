"""What the protein's sequence says of a change in it."""

from mmap import PAGESIZE

import numpy as np
from numpy.typing import NDArray

from phenosieve.bundle.reader import Bundle
from phenosieve.scoring.default.network import Inputs
from phenosieve.variants.codons import RESIDUE_OF_STATE
from phenosieve.variants.effects import Effects
from phenosieve.variants.sequence import codons_of
from phenosieve.variants.transcripts import transcripts_of

# Hydropathy (Kyte and Doolittle 1982), volume in cubic angstroms (Zamyatnin 1972) and charge.
_AMINO_ACIDS = {
    "A": (1.8, 88.6, 0), "C": (2.5, 108.5, 0), "D": (-3.5, 111.1, -1), "E": (-3.5, 138.4, -1),
    "F": (2.8, 189.9, 0), "G": (-0.4, 60.1, 0), "H": (-3.2, 153.2, 0), "I": (4.5, 166.7, 0),
    "K": (-3.9, 168.6, 1), "L": (3.8, 166.7, 0), "M": (1.9, 162.9, 0), "N": (-3.5, 114.1, 0),
    "P": (-1.6, 112.7, 0), "Q": (-3.5, 143.8, 0), "R": (-4.5, 173.4, 1), "S": (-0.8, 89.0, 0),
    "T": (-0.7, 116.1, 0), "V": (4.2, 140.0, 0), "W": (-0.9, 227.8, 0), "Y": (-1.3, 193.6, 0),
}  # fmt: skip
_LETTERS = [ord(letter) for letter in _AMINO_ACIDS]
_UNKNOWN = len(_LETTERS)
_INDEX = np.full(256, _UNKNOWN)
_INDEX[_LETTERS] = np.arange(_UNKNOWN)
_ONE_HOT = np.eye(_UNKNOWN + 1, _UNKNOWN, dtype=np.float32)
_PROPERTIES = _ONE_HOT @ ((np.array(list(_AMINO_ACIDS.values())) - (0, 140, 0)) / (3, 40, 1)).astype(
    np.float32
)
_REACH = 20
_OFFSETS = np.arange(-_REACH, _REACH + 1, dtype=np.int32)
_INDEX_OF_STATE = _INDEX[RESIDUE_OF_STATE].astype(np.uint8)


def substitution_inputs(effects: Effects, is_missense: NDArray[np.bool_]) -> Inputs:
    ref, alt = _INDEX[effects.ref_amino_acid], np.where(is_missense, _INDEX[effects.alt_amino_acid], _UNKNOWN)
    change = (_PROPERTIES.take(alt, axis=0) - _PROPERTIES.take(ref, axis=0)) * (alt != _UNKNOWN)[:, None]
    return _ONE_HOT.take(ref, axis=0), _ONE_HOT.take(alt, axis=0), change, np.abs(change)


def surroundings(bundle: Bundle, effects: Effects) -> Inputs:
    """The residues around the change: a folded domain reads differently from a disordered stretch."""
    window = _windows(bundle, effects)
    counts = np.zeros((len(effects), _UNKNOWN + 1), dtype=np.uint8)
    cells, first_cells = counts.ravel(), np.arange(len(effects)) * (_UNKNOWN + 1)
    for residues in window:
        cells[first_cells + residues] += 1
    composition = counts[:, :_UNKNOWN] / np.maximum(len(_OFFSETS) - counts[:, _UNKNOWN:], 1)
    close = (np.abs(_OFFSETS) <= 4) & (_OFFSETS != 0)
    every_third = (_OFFSETS % 3 == 0) & (_OFFSETS != 0)  # collagen's glycines
    return (
        4 * composition,
        _PROPERTIES.take(window[close], axis=0).mean(axis=0),
        4 * (composition**2).sum(axis=1),
        ((window[every_third] == window[_REACH]) & (window[_REACH] != _UNKNOWN)).mean(axis=0),
    )


def page_in_sequences(bundle: Bundle) -> None:
    """An exome's changes are spread over most of the table's pages."""
    transcripts_of(bundle)
    codons_of(bundle).state[::PAGESIZE].sum()


def _windows(bundle: Bundle, effects: Effects) -> NDArray[np.uint8]:
    """[_OFFSETS, effects]: the residue at each distance from the change."""
    codons = codons_of(bundle)
    start, centre = codons.start[effects.transcript], effects.residue - 1
    length = transcripts_of(bundle).protein_length(effects.transcript) * (effects.residue > 0)
    window = np.empty((len(_OFFSETS), len(effects)), dtype=np.uint8)
    for residues, offset in zip(window, _OFFSETS, strict=True):
        place = centre + offset
        _INDEX_OF_STATE.take(codons.state.take(start + place, mode="clip"), out=residues)
        residues[(place < 0) | (place >= length)] = _UNKNOWN
    return window
