"""64-bit keys of small alleles: place in the genome above, spelling below, so that keys sort by position."""

from hashlib import blake2b

import numpy as np
from numpy.typing import NDArray

from phenosieve.columns import offsets_of
from phenosieve.genome import CONTIG_LENGTHS
from phenosieve.variants.alleles import Alleles

_LONGEST = np.max(list(CONTIG_LENGTHS.values()), axis=0)
_CONTIG_START = offsets_of(_LONGEST + 2)
_BASE_CODE = np.full(256, 4, dtype=np.uint32)
_BASE_CODE[list(b"ACGTacgt")] = [0, 1, 2, 3] * 2
_DIGITS = str.maketrans("ACGT", "0123")
_SPELLED_BASES = 11  # of REF and ALT together: 22 bits, below two lengths of 4 bits
_HASHED = 1 << 31


def place_keys(contig: NDArray[np.integer], pos: NDArray[np.integer]) -> NDArray[np.uint64]:
    """The lowest key of each position."""
    place = _CONTIG_START[contig] + np.clip(pos, 0, _LONGEST[contig] + 1)
    return np.asarray(place.astype(np.uint64) << np.uint64(32))


def snv_keys(
    contig: NDArray[np.integer], pos: NDArray[np.integer], alt: NDArray[np.uint8]
) -> NDArray[np.uint64]:
    """`alt` holds ASCII letters."""
    return place_keys(contig, pos) | _BASE_CODE[alt]


def allele_keys(alleles: Alleles) -> NDArray[np.uint64]:
    """Of normalised alleles. A long allele's key is a hash, which `digests` confirms."""
    spellings = map(_spelling, alleles.ref.tolist(), alleles.alt.tolist())
    return place_keys(alleles.contig, alleles.pos) | np.fromiter(spellings, np.uint32, len(alleles))


def is_hashed(keys: NDArray[np.uint64]) -> NDArray[np.bool_]:
    return (keys & np.uint64(_HASHED)) != 0


def digests(alleles: Alleles) -> NDArray[np.uint64]:
    hashes = (_hash(ref, alt) >> 32 for ref, alt in zip(alleles.ref, alleles.alt, strict=True))
    return np.fromiter(hashes, np.uint64, len(alleles))


def _spelling(ref: str, alt: str) -> int:
    if len(ref) == len(alt) == 1:
        return "ACGT".find(alt) % 5
    bases = ref + alt
    if 0 < len(bases) <= _SPELLED_BASES and not bases.strip("ACGT"):
        return len(ref) << 26 | len(alt) << 22 | int(bases.translate(_DIGITS), 4)
    return _HASHED | _hash(ref, alt) % _HASHED


def _hash(ref: str, alt: str) -> int:
    return int.from_bytes(blake2b(f"{ref}>{alt}".encode(), digest_size=12).digest())
