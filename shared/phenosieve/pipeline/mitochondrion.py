"""Keeps calls on hg19's mitochondrion, whose positions are up to two off rCRS's, from being annotated."""

import re

import numpy as np
from numpy.typing import NDArray

from phenosieve.bundle.reader import Bundle
from phenosieve.genome import CONTIG_LENGTHS, MT, Assembly
from phenosieve.pipeline.ledger import Total
from phenosieve.variants.sequence import ref_agreement
from phenosieve.vcf.assembly import contig_lengths
from phenosieve.vcf.header import Header
from phenosieve.vcf.records import SplitAlleles

_HG19_LENGTH = CONTIG_LENGTHS["GRCh37"][MT] + 2
_UCSC_REFERENCE = re.compile(r"^##reference=.*ucsc\W+hg19", re.MULTILINE | re.IGNORECASE)
_ENOUGH_WRONG_BASES = 2


def is_declared_other(header: Header) -> bool:
    if length := contig_lengths(header).get(MT):
        return length == _HG19_LENGTH
    return bool(_UCSC_REFERENCE.search(header.meta))


def is_in_doubt(assembly: Assembly, header: Header) -> bool:
    """Then only the REF bases can tell."""
    return assembly == "GRCh37" and MT not in contig_lengths(header)


def right_and_wrong_bases(bundle: Bundle, split: SplitAlleles) -> tuple[int, int]:
    rows = np.flatnonzero((split.alleles.contig == MT) & (split.fault == 0))
    return ref_agreement(bundle, split.alleles[rows]) if len(rows) else (0, 0)


def bases_refute_rcrs(totals: NDArray[np.int64]) -> bool:
    return bool(totals[Total.WRONG_MT_BASES] >= max(_ENOUGH_WRONG_BASES, totals[Total.RIGHT_MT_BASES]))
