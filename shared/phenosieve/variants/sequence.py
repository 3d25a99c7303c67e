"""The sequence that a bundle knows: the genome's DNA if it was given, and each transcript's codons."""

import numpy as np
from numpy.typing import NDArray

from phenosieve.bundle.reader import Bundle
from phenosieve.columns import array_table
from phenosieve.genome import CONTIGS
from phenosieve.variants.alleles import Alleles, Kind
from phenosieve.variants.codons import ANY_BASE, BASES_OF_LETTER, BASES_OF_STATE, COMPLEMENT, Bases
from phenosieve.variants.placement import place
from phenosieve.variants.transcripts import Integers, is_principal, on_axis, territories_of, transcripts_of

CODONS_TABLE = "codons"
DNA_FOLDER = "dna"
# A copy of the DNA around exons, so that an exome does not fetch whole chromosomes.
EXONIC_DNA_TABLE = f"{DNA_FOLDER}/exonic"


@array_table
class Codons:
    start: NDArray[np.int64]  # for each transcript; those with one coding sequence share it
    state: NDArray[np.uint8]  # see `variants.codons`


@array_table
class Dna:
    """Runs of known bases."""

    first: NDArray[np.int64]  # on_axis(contig, position)
    last: NDArray[np.int64]
    offset: NDArray[np.int64]  # of the run's first base in `packed`
    packed: NDArray[np.uint8]  # four bases a byte, lowest bits first

    def at(self, axis: NDArray[np.int64]) -> Bases:
        if not len(self.first):
            return np.full(len(axis), ANY_BASE, dtype=np.uint8)
        run = np.searchsorted(self.first, axis, side="right") - 1
        known = (run >= 0) & (axis <= self.last[run])
        index = np.where(known, self.offset[run] + axis - self.first[run], 0)
        return np.where(known, 1 << (self.packed[index >> 2] >> 2 * (index & 3) & 3), ANY_BASE).astype(
            np.uint8
        )


def contig_dna_table(contig: int) -> str:
    return f"{DNA_FOLDER}/{CONTIGS[contig]}"


def codons_of(bundle: Bundle) -> Codons:
    return bundle.table(Codons, CODONS_TABLE)


def exonic_dna_at(bundle: Bundle, contig: Integers, pos: Integers) -> Bases:
    if not bundle.has(EXONIC_DNA_TABLE):
        return np.full(len(pos), ANY_BASE, dtype=np.uint8)
    return bundle.table(Dna, EXONIC_DNA_TABLE).at(on_axis(contig, pos))


def dna_at(bundle: Bundle, contig: Integers, pos: Integers) -> Bases:
    """The genome's bases; `ANY_BASE` where the bundle has none."""
    bases = exonic_dna_at(bundle, contig, pos)
    unknown = bases == ANY_BASE
    for index in np.flatnonzero(np.bincount(contig[unknown])).tolist():
        if bundle.has(contig_dna_table(index)):
            rows = unknown & (contig == index)
            bases[rows] = bundle.table(Dna, contig_dna_table(index)).at(on_axis(index, pos[rows]))
    return bases


def coded_bases_at(bundle: Bundle, transcript: Integers, pos: Integers) -> Bases:
    """The bases that each transcript's codons allow at a position, on the forward strand."""
    models, codons = transcripts_of(bundle), codons_of(bundle)
    placed = place(models, transcript, pos, pos)
    rows = np.flatnonzero(placed.within_coding_exon)
    index, within = np.divmod(placed.coding_from[rows], 3)
    found = BASES_OF_STATE[codons.state[codons.start[transcript[rows]] + index], within]
    bases = np.full(len(pos), ANY_BASE, dtype=np.uint8)
    bases[rows] = np.where(models.strand[transcript[rows]] > 0, found, COMPLEMENT[found])
    return bases


def possible_bases_at(bundle: Bundle, contig: Integers, pos: Integers) -> Bases:
    """What the DNA around exons, or else the principal transcripts' codons, allow on the forward strand."""
    bases, models = exonic_dna_at(bundle, contig, pos), transcripts_of(bundle)
    unknown = np.flatnonzero(bases == ANY_BASE)
    rows, transcript = territories_of(bundle).overlapping(contig[unknown], pos[unknown], pos[unknown])
    usable = is_principal(models.role[transcript]) & (models.contig[transcript] == contig[unknown[rows]])
    rows = unknown[rows[usable]]
    np.bitwise_and.at(bases, rows, coded_bases_at(bundle, transcript[usable], pos[rows]))
    return bases


def ref_agreement(bundle: Bundle, alleles: Alleles) -> tuple[int, int]:
    """How many first REF bases match the bundle's sequence, and how many do not, where it fixes the base.

    Under the wrong assembly about three in four disagree.
    """
    small = alleles[alleles.kind == Kind.SMALL.value]
    given = BASES_OF_LETTER[small.ref.astype("S1").view(np.uint8)]
    known = possible_bases_at(bundle, small.contig, small.pos)
    telling = (np.bitwise_count(known) == 1) & (given != ANY_BASE)
    agree = int(np.count_nonzero(telling & (known == given)))
    return agree, int(np.count_nonzero(telling)) - agree
