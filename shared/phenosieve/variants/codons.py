"""The genetic codes, and sets of bases and codons for sequence that is only partly known.

A set of bases is four bits (A, C, G, T). A set of codons is 64 bits, in alphabetical order.
A bundle keeps one byte for each codon of a transcript, a *state*, which stands for a set: 0-63 for a known
codon, 64 and up for any codon of one residue, and 128 more under the mitochondrial code.
"""

import numpy as np
from numpy.typing import NDArray

Bases = NDArray[np.uint8]
CodonSets = NDArray[np.uint64]

ANY_BASE = 15
RESIDUES = "ACDEFGHIKLMNPQRSTVWY*UX"
STOP, SELENOCYSTEINE, UNKNOWN = (64 + RESIDUES.index(residue) for residue in "*UX")
MITOCHONDRIAL = 128

BASES_OF_LETTER = np.full(256, ANY_BASE, dtype=np.uint8)
BASES_OF_LETTER[list(b"ACGT")] = 1, 2, 4, 8
LETTER_OF_BASES = np.frombuffer(b"NACNGNNNTNNNNNNN", dtype=np.uint8)
COMPLEMENT = np.array([int(f"{bases:04b}"[::-1], 2) for bases in range(16)], dtype=np.uint8)


def codon_number(codon: str) -> int:
    return int(codon.translate(str.maketrans("ACGT", "0123")), 4)


# [code, codon]: NCBI's translation tables 1 and 2.
TRANSLATION = np.frombuffer(
    b"KNKNTTTTRSRSIIMIQHQHPPPPRRRRLLLLEDEDAAAAGGGGVVVV*Y*YSSSS*CWCLFLF"
    b"KNKNTTTT*S*SMIMIQHQHPPPPRRRRLLLLEDEDAAAAGGGGVVVV*Y*YSSSSWCWCLFLF",
    dtype=np.uint8,
).reshape(2, 64)
CODON_BASES = (1 << (np.arange(64) >> np.array([[4], [2], [0]]) & 3)).astype(np.uint8)  # [place, codon]


def as_sets(members: NDArray[np.bool_]) -> CodonSets:
    """Fold a last axis of 64 flags."""
    return np.packbits(np.ascontiguousarray(members), axis=-1, bitorder="little").view("<u8")[..., 0]


def set_of(*codons: str) -> int:
    return sum(1 << codon_number(codon) for codon in codons)


# [place, set of bases]: the codons with one of those bases there.
WITH_BASES = as_sets(CODON_BASES[:, None, :] & np.arange(16)[:, None] != 0)
# [code, ASCII letter]
CODONS_OF_RESIDUE = as_sets(TRANSLATION[:, None, :] == np.arange(128)[:, None])
STOPS = CODONS_OF_RESIDUE[:, ord("*")]
STARTS = np.array([set_of("ATG"), set_of("ATG", "ATA", "ATT", "ATC", "GTG")], dtype=np.uint64)


def _states() -> tuple[CodonSets, NDArray[np.uint8]]:
    sets, residues = np.zeros((2, 128), dtype=np.uint64), np.zeros((2, 128), dtype=np.uint8)
    letters = list(RESIDUES[:-1].encode())
    sets[:, :64], residues[:, :64] = as_sets(np.eye(64, dtype=bool)), TRANSLATION
    sets[:, 64:UNKNOWN], residues[:, 64:UNKNOWN] = CODONS_OF_RESIDUE[:, letters], letters
    sets[:, SELENOCYSTEINE], sets[:, UNKNOWN] = set_of("TGA"), ~STOPS
    return sets.ravel(), residues.ravel()


CODONS_OF_STATE, RESIDUE_OF_STATE = _states()  # the residue is 0 when unknown


def bases_of(codons: CodonSets) -> Bases:
    """For each set of codons, the sets of bases at its three places."""
    found = np.zeros((3, len(codons)), dtype=np.uint8)
    for base in (1, 2, 4, 8):
        found |= (codons & WITH_BASES[:, base, None] != 0) * np.uint8(base)
    return found.T.ravel()


BASES_OF_STATE = bases_of(CODONS_OF_STATE).reshape(-1, 3)


def codons_from(bases: Bases) -> CodonSets:
    """Read sets of bases three at a time."""
    codons: CodonSets = WITH_BASES[0, bases[0::3]] & WITH_BASES[1, bases[1::3]] & WITH_BASES[2, bases[2::3]]
    return codons


def first_codon(codons: CodonSets) -> NDArray[np.uint8]:
    return np.bitwise_count(~codons & (codons - np.uint64(1))) & np.uint8(63)


def residue_of(codons: CodonSets, code: NDArray[np.integer] | int) -> NDArray[np.uint8]:
    """The ASCII letter that all codons of a set stand for, or 0."""
    residue = TRANSLATION[code, first_codon(codons)]
    return np.where(codons & ~CODONS_OF_RESIDUE[code, residue] == 0, residue, np.uint8(0))
