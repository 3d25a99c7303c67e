"""What the annotate stage hands on: the alleles that passed, one row for each gene that they touch."""

from dataclasses import replace
from enum import IntFlag, auto
from typing import Self

import numpy as np
from numpy.typing import NDArray

from phenosieve.columns import Columns, Strings, array_table
from phenosieve.excerpts import Excerpts
from phenosieve.variants.alleles import Alleles
from phenosieve.variants.effects import Effects
from phenosieve.variants.evidence import Evidence


class Flag(IntFlag):
    LOW_GENOTYPE_QUALITY = auto()
    LOW_DEPTH = auto()
    SKEWED_BALANCE = auto()
    FAILED_FILTER = auto()
    PARTLY_MISSING_GENOTYPE = auto()
    RESCUED_FROM_CONSEQUENCE = auto()
    RESCUED_FROM_FREQUENCY = auto()


WEAK_CALL = (
    Flag.LOW_GENOTYPE_QUALITY
    | Flag.LOW_DEPTH
    | Flag.SKEWED_BALANCE
    | Flag.FAILED_FILTER
    | Flag.PARTLY_MISSING_GENOTYPE
)


@array_table
class Sites(Columns):
    """An allele as the input spelled it."""

    chrom: Strings
    pos: NDArray[np.int32]
    ref: Strings
    alt: Strings
    source: NDArray[np.uint8]  # which of the case's VCFs
    line: Excerpts  # the whole record as VCF text, cut to the family's samples
    alt_number: NDArray[np.int16]  # 1 for the record's first ALT


@array_table
class Calls(Columns):
    """Each is [rows, samples], along `Family.samples`: the proband is column 0. -1 stands for not given."""

    copies: NDArray[np.int8]  # of this allele
    ploidy: NDArray[np.int8]  # alleles in the call, missing ones included
    missing: NDArray[np.int8]  # alleles written as `.`
    depth: NDArray[np.int32]
    alt_depth: NDArray[np.int32]
    quality: NDArray[np.int16]  # GQ
    haplotype: NDArray[np.int8]  # 0 or 1 for a phased heterozygote
    phase_set: NDArray[np.int32]  # PS; 0 when phased without one
    fraction: NDArray[np.float32]  # share of reads with the allele (heteroplasmy); NaN when not given


@array_table
class Candidates(Columns):
    alleles: Alleles  # normalised
    sites: Sites
    calls: Calls
    effects: Effects
    evidence: Evidence
    flags: NDArray[np.uint16]  # Flag

    def with_own_text(self) -> Self:
        """So that the records that they were chosen from can be freed."""
        return replace(self, sites=replace(self.sites, line=self.sites.line.alone()))
