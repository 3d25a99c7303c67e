"""The part of the genome that is ranked by default."""

import numpy as np
from numpy.typing import NDArray

from phenosieve.bundle.reader import Bundle
from phenosieve.columns import array_table

REGIONS_TABLE = "regions"


@array_table
class Regions:
    contig: NDArray[np.uint8]
    first: NDArray[np.int32]
    last: NDArray[np.int32]
    ranked_gene: NDArray[np.bool_]  # [genes]


def coding_regions(bundle: Bundle) -> tuple[NDArray[np.uint8], NDArray[np.int32], NDArray[np.int32]]:
    """Contig, first and last position, sorted and merged.

    They hold coding exons, splice regions, exons of small or disease-linked RNA genes, and the mitochondrion.
    """
    regions = bundle.table(Regions, REGIONS_TABLE)
    return regions.contig, regions.first, regions.last


def ranked_genes(bundle: Bundle) -> NDArray[np.bool_]:
    """For each gene, whether `coding_regions` covers it: not so for most long RNAs and pseudogenes."""
    return bundle.table(Regions, REGIONS_TABLE).ranked_gene
