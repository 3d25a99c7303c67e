"""The two human assemblies and their contigs."""

from typing import Literal

import numpy as np
from numpy.typing import NDArray

Assembly = Literal["GRCh37", "GRCh38"]
ASSEMBLIES: tuple[Assembly, ...] = ("GRCh37", "GRCh38")

# Arrays name a contig by its index here.
CONTIGS = (*(str(number) for number in range(1, 23)), "X", "Y", "MT")
X, Y, MT = 22, 23, 24

CONTIG_LENGTHS: dict[Assembly, tuple[int, ...]] = {
    "GRCh37": (
        249250621, 243199373, 198022430, 191154276, 180915260, 171115067, 159138663, 146364022, 141213431,
        135534747, 135006516, 133851895, 115169878, 107349540, 102531392, 90354753, 81195210, 78077248,
        59128983, 63025520, 48129895, 51304566, 155270560, 59373566, 16569,
    ),
    "GRCh38": (
        248956422, 242193529, 198295559, 190214555, 181538259, 170805979, 159345973, 145138636, 138394717,
        133797422, 135086622, 133275309, 114364328, 107043718, 101991189, 90338345, 83257441, 80373285,
        58617616, 64444167, 46709983, 50818468, 156040895, 57227415, 16569,
    ),
}  # fmt: skip

# Contig, first and last position.
_PSEUDOAUTOSOMAL: dict[Assembly, tuple[tuple[int, int, int], ...]] = {
    "GRCh37": ((X, 60001, 2699520), (X, 154931044, 155260560), (Y, 10001, 2649520), (Y, 59034050, 59363566)),
    "GRCh38": ((X, 10001, 2781479), (X, 155701383, 156030895), (Y, 10001, 2781479), (Y, 56887903, 57217415)),
}

_INDEX_OF_NAME = {
    **{name: index for index, name in enumerate(CONTIGS)},
    **{f"NC_{index + 1:06}": index for index in range(MT)},
    **{"23": X, "24": Y, "M": MT, "NC_012920": MT},
}


def contig_index(name: str) -> int | None:
    """Read `7`, `chr7` or `NC_000007.14`; None for an unplaced, alternate or unknown contig."""
    plain = name.upper().removeprefix("CHR")
    return _INDEX_OF_NAME.get(plain.partition(".")[0] if plain.startswith("NC_") else plain)


def is_pseudoautosomal(
    assembly: Assembly, contig: NDArray[np.integer], pos: NDArray[np.integer]
) -> NDArray[np.bool_]:
    inside = np.zeros(len(pos), dtype=bool)
    for region_contig, first, last in _PSEUDOAUTOSOMAL[assembly]:
        inside |= (contig == region_contig) & (pos >= first) & (pos <= last)
    return inside
