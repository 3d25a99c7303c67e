"""64-bit keys of small alleles: place in the genome above, spelling below, so that keys sort by position."""

import numpy as np
from numpy.typing import NDArray

from phenosieve.columns import Strings, array_table, offsets_of, spans
from phenosieve.genome import CONTIG_LENGTHS
from phenosieve.variants.alleles import Alleles

_LONGEST = np.max(list(CONTIG_LENGTHS.values()), axis=0)
_CONTIG_START = offsets_of(_LONGEST + 2)
_BASE_CODE = np.full(256, 4, dtype=np.uint32)
_BASE_CODE[list(b"ACGTacgt")] = [0, 1, 2, 3] * 2
LAST_SNV_SPELLING = 4
_SPELLED_BASES = 11  # of REF and ALT together: 22 bits, below two lengths of 4 bits
_HASHED = 1 << 31
_KEY_SEED, _DIGEST_SEED = 1 << 62, 1 << 63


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
    ref, alt = _Bases.of(alleles.ref), _Bases.of(alleles.alt)
    keys = snv_keys(alleles.contig, alleles.pos, alt.letters[alt.start])
    rows = np.flatnonzero((ref.length != 1) | (alt.length != 1))
    if len(rows):
        keys[rows] = place_keys(alleles.contig[rows], alleles.pos[rows]) | _spelling(
            ref.take(rows), alt.take(rows)
        )
    return keys


def is_hashed(keys: NDArray[np.uint64]) -> NDArray[np.bool_]:
    return (keys & np.uint64(_HASHED)).astype(bool)


def digests(alleles: Alleles) -> NDArray[np.uint64]:
    return _hash(_Bases.of(alleles.ref), _Bases.of(alleles.alt), _DIGEST_SEED)


@array_table
class _Bases:
    """Strings end to end, each closed by a newline."""

    letters: NDArray[np.uint8]
    start: NDArray[np.int64]
    length: NDArray[np.int64]

    @classmethod
    def of(cls, texts: Strings) -> "_Bases":
        letters = np.frombuffer("\n".join([*texts.tolist(), ""]).encode(), np.uint8)
        ends = np.flatnonzero(letters == ord("\n"))
        length = np.diff(ends, prepend=-1) - 1
        return cls(letters, ends - length, length)

    def take(self, rows: NDArray[np.int64]) -> "_Bases":
        length = self.length[rows]
        return _Bases(self.letters[spans(self.start[rows], length + 1)], offsets_of(length + 1)[:-1], length)

    def remaining(self) -> NDArray[np.uint64]:
        """For each letter, how many of its string are left, itself included."""
        return (np.repeat(self.start + self.length, self.length + 1) - np.arange(len(self.letters))).view(
            np.uint64
        )

    def summed(self, of_letters: NDArray[np.integer]) -> NDArray[np.uint64]:
        return np.asarray(np.add.reduceat(of_letters, self.start), dtype=np.uint64)


def _spelling(ref: _Bases, alt: _Bases) -> NDArray[np.uint64]:
    """Two lengths and two bits a base where they fit; otherwise a hash."""
    (ref_bits, ref_others), (alt_bits, alt_others) = _packed(ref), _packed(alt)
    ref_length, alt_length = ref.length.view(np.uint64), alt.length.view(np.uint64)
    spelling = ref_length << 26 | alt_length << 22 | ref_bits << 2 * alt_length | alt_bits
    total = ref.length + alt.length
    long = np.flatnonzero((total > _SPELLED_BASES) | (total == 0) | ref_others | alt_others)
    spelling[long] = _hash(ref.take(long), alt.take(long), _KEY_SEED) >> 33 | _HASHED
    return np.asarray(spelling)


def _packed(bases: _Bases) -> tuple[NDArray[np.uint64], NDArray[np.bool_]]:
    """Each string in two bits a base, and whether it has a letter that is no base."""
    codes = _BASE_CODE.take(bases.letters).astype(np.uint64)
    return bases.summed((codes & 3) << 2 * bases.remaining()) >> np.uint64(2), bases.summed(codes >> 2) > 1


def _hash(ref: _Bases, alt: _Bases, seed: int) -> NDArray[np.uint64]:
    of_ref, of_alt = (
        b.summed(_mixed((b.remaining() << 8 | b.letters) + np.uint64(seed))) for b in (ref, alt)
    )
    return _mixed(_mixed(of_ref) + of_alt)


def _mixed(values: NDArray[np.uint64]) -> NDArray[np.uint64]:
    """SplitMix64's finaliser: every bit of the result depends on every bit given."""
    values = (values ^ values >> 30) * np.uint64(0xBF58476D1CE4E5B9)
    values = (values ^ values >> 27) * np.uint64(0x94D049BB133111EB)
    return np.asarray(values ^ values >> 31, dtype=np.uint64)
