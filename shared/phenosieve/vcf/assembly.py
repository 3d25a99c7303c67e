"""What a VCF shows of the assembly that it was called on, without a bundle."""

import re
from collections import Counter
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from phenosieve.genome import ASSEMBLIES, CONTIG_LENGTHS, MT, Assembly, contig_index
from phenosieve.npy import unpack_arrays
from phenosieve.store import Store
from phenosieve.vcf.block import Scan
from phenosieve.vcf.file import VcfFile
from phenosieve.vcf.header import Header
from phenosieve.vcf.lines import contig_code
from phenosieve.vcf.packing import file_error

# Common coding SNVs of 1000 Genomes, as `landmark_keys`; infra/landmarks.py writes it.
LANDMARKS_FILE = Path(__file__).with_name("landmarks.npy")
_ENOUGH_LANDMARKS, _LEAD = 5, 10  # an assembly needs this many, and this many times the other's
_BLOCKS_SEARCHED = 16
_SAMPLED_RECORDS = 4000
_FOREIGN_LENGTHS = 3
_OTHER_CHROMOSOME_1 = {247249719: "NCBI36 (hg18)", 248387328: "T2T-CHM13"}
_NAMES: dict[Assembly, str] = {
    "GRCh37": r"grch37|hg19|\bb37|hs37|g1k_v37",
    "GRCh38": r"grch38|hg38|hs38|assembly38",
}


class Signs(NamedTuple):
    shown: Assembly | None  # beyond doubt
    proof: str
    named: Assembly | None  # by the header's reference, which is a hint only
    lines: list[bytes]  # some of the first records, with the first sample

    @property
    def only_mitochondrial(self) -> bool:
        """Then either assembly serves, as both have rCRS. A full sample may be just the file's start."""
        contigs = {contig_code(line.split(maxsplit=1)[0]) for line in self.lines}
        return contigs <= {MT} and len(self.lines) < _SAMPLED_RECORDS


def signs_of_assembly(store: Store, file: VcfFile) -> Signs:
    by_lengths = _by_lengths(file)
    landmarks: Counter[Assembly] = Counter()
    lines: list[bytes] = []
    by_landmarks = None
    for _, block in zip(range(_BLOCKS_SEARCHED), file.blocks(store), strict=False):
        landmarks.update(_landmarks_in(block.scan))
        by_landmarks = _leader(landmarks)
        wanted = 1 + (0 if by_landmarks or by_lengths else _SAMPLED_RECORDS)
        rows = np.flatnonzero((block.scan.alts > 0) & (block.scan.contig <= MT) & (block.scan.pos < 1 << 30))
        lines += block.lines(rows[: max(wanted - len(lines), 0)], [0] if file.samples else [])
        if by_landmarks or by_lengths:
            break
    if by_lengths and by_landmarks and by_lengths != by_landmarks:
        raise file_error(
            file.key,
            f"has the contig lengths of {by_lengths} in its header, but its variants look like "
            f"{by_landmarks}. Correct the header.",
        )
    proof = "its contig lengths" if by_lengths else "the places of its common variants"
    return Signs(by_lengths or by_landmarks, proof, _named_in(file.header), lines)


def contig_lengths(header: Header) -> dict[int, int]:
    declared = (
        (contig_index(name), fields.get("length", "")) for name, fields in header.declared("contig").items()
    )
    return {
        contig: int(length)
        for contig, length in declared
        if contig is not None and re.fullmatch("[0-9]{1,12}", length)
    }


def landmark_keys(scan: Scan) -> NDArray[np.int64]:
    return np.compress(scan.snv != 0, scan.contig.astype(np.int64) << 48 | scan.pos << 8 | scan.snv)


def _by_lengths(file: VcfFile) -> Assembly | None:
    lengths = {contig: length for contig, length in contig_lengths(file.header).items() if contig != MT}
    fitting = [name for name in ASSEMBLIES if any(CONTIG_LENGTHS[name][c] == n for c, n in lengths.items())]
    if len(fitting) > 1:
        raise file_error(file.key, "mixes contig lengths of GRCh37 and GRCh38 in its header.")
    other = _OTHER_CHROMOSOME_1.get(lengths.get(0, 0))
    if other or (not fitting and len(set(lengths.values())) >= _FOREIGN_LENGTHS):
        what = other or "another assembly or species"
        raise file_error(file.key, f"is on {what}, by its contig lengths. Lift it over to GRCh38 or GRCh37.")
    return fitting[0] if fitting else None


def _named_in(header: Header) -> Assembly | None:
    lines = re.findall(r"^##(?:reference|assembly)=.*|assembly=\w+", header.meta, re.MULTILINE)
    named = [name for name, pattern in _NAMES.items() if re.search(pattern, " ".join(lines).lower())]
    return named[0] if len(named) == 1 else None


@cache
def _landmarks() -> dict[str, NDArray[np.int64]]:
    return unpack_arrays(LANDMARKS_FILE.read_bytes())


def _landmarks_in(scan: Scan) -> dict[Assembly, int]:
    keys = landmark_keys(scan)

    def count(known: NDArray[np.int64]) -> int:
        return int(np.count_nonzero(known.take(np.searchsorted(known, keys), mode="clip") == keys))

    return {name: count(_landmarks()[name]) for name in ASSEMBLIES}


def _leader(landmarks: Counter[Assembly]) -> Assembly | None:
    (leader, most), (_, fewest) = landmarks.most_common()
    return leader if most >= max(_ENOUGH_LANDMARKS, _LEAD * fewest) else None
