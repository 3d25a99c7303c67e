"""What ClinVar's pathogenic alleles say of a gene and of a residue. An allele is never its own evidence."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from phenosieve.bundle.reader import Bundle
from phenosieve.columns import Columns, Ragged, array_table, distinct
from phenosieve.variants.alleles import Alleles
from phenosieve.variants.effects import Effects
from phenosieve.variants.keys import allele_keys

PATHOGENIC_SITES_TABLE = "priors/pathogenic"
# Counts are scaled to the release that the model was trained with; a much smaller one tells nothing of genes.
_TRAINED_ALLELES, _FEWEST_ALLELES = 72_000, 10_000


def residue_keys(effects: Effects) -> NDArray[np.int64]:
    """The protein's length stands for the isoform, so that numberings are never mixed."""
    return (
        effects.gene.astype(np.int64) << 36 | effects.protein_length.astype(np.int64) << 18 | effects.residue
    )


@array_table
class Substitutions(Columns):
    """Pathogenic missense alleles, in the order of their residues."""

    residue: NDArray[np.int64]  # residue_keys
    amino_acid: NDArray[np.uint8]
    allele: NDArray[np.uint64]  # allele_keys
    stars: NDArray[np.int8]


@array_table
class PathogenicCounts:
    alleles: NDArray[np.int32]  # for each gene
    missense: NDArray[np.int32]
    truncating: NDArray[np.int32]
    by_disease: NDArray[np.int32]
    scale: NDArray[np.float32]  # one number; 0 when the counts are too few to use

    @staticmethod
    def scale_for(alleles: int) -> NDArray[np.float32]:
        return np.array([_TRAINED_ALLELES / alleles if alleles >= _FEWEST_ALLELES else 0], dtype=np.float32)


@array_table
class PathogenicSites:
    allele: NDArray[np.uint64]  # allele_keys, sorted
    gene: NDArray[np.int32]  # along `allele`, as are the next three
    is_missense: NDArray[np.bool_]
    is_truncating: NDArray[np.bool_]
    diseases: Ragged
    substitutions: Substitutions
    counts: PathogenicCounts

    def rows_of(self, alleles: Alleles) -> NDArray[np.intp]:
        """-1 for an allele that is not listed."""
        keys = allele_keys(alleles)
        rows = np.minimum(np.searchsorted(self.allele, keys), len(self.allele) - 1)
        return np.where(self.allele[rows] == keys, rows, -1)

    def less(self, counts: PathogenicCounts, rows: NDArray[np.intp]) -> PathogenicCounts:
        rows = distinct(rows[rows >= 0])

        def fewer(totals: NDArray[np.int32], own: NDArray[np.int32]) -> NDArray[np.int32]:
            return totals - np.bincount(own, minlength=len(totals)).astype(np.int32)

        return replace(
            counts,
            alleles=fewer(counts.alleles, self.gene[rows]),
            missense=fewer(counts.missense, self.gene[rows[self.is_missense[rows]]]),
            truncating=fewer(counts.truncating, self.gene[rows[self.is_truncating[rows]]]),
            by_disease=fewer(counts.by_disease, self.diseases.take(rows).values),
        )

    def missense_near(self, effects: Effects, reaches: Sequence[int]) -> NDArray[np.intp]:
        """[reaches, effects]: the pathogenic missense alleles within so many residues, itself included."""
        keys, listed = residue_keys(effects), self.substitutions.residue
        rows = np.flatnonzero(effects.residue > 0)
        rows = rows[np.argsort(keys[rows])]  # which makes the searches several times quicker
        near = np.zeros((len(reaches), len(effects)), dtype=np.intp)
        for counts, reach in zip(near, reaches, strict=True):
            counts[rows] = listed.searchsorted(keys[rows] + reach, "right") - listed.searchsorted(
                keys[rows] - reach
            )
        return near


def pathogenic_sites_of(bundle: Bundle) -> PathogenicSites | None:
    if not bundle.has(PATHOGENIC_SITES_TABLE):
        return None
    return bundle.table(PathogenicSites, PATHOGENIC_SITES_TABLE)
