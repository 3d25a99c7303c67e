"""What each call shows, and what it proves. Only proof rules a genotype out."""

from typing import Self

import numpy as np
from numpy.typing import NDArray

from phenosieve.columns import Columns, array_table
from phenosieve.genome import MT, Assembly, X, Y, is_pseudoautosomal
from phenosieve.variants.alleles import Alleles
from phenosieve.variants.candidates import Calls

Mask = NDArray[np.bool_]

# A call on a single chromosome has half the reads, and needs fewer.
SOUND_DEPTH, SOUND_HAPLOID_DEPTH = 10, 6
SOUND_QUALITY, SOUND_HAPLOID_QUALITY = 20, 10
STRAY_READS = 2  # from this many, reads with the allele cast doubt on a reference call
CARRIER_READS = 3
HOMOPLASMIC_FRACTION = 0.95
HETEROZYGOUS_FRACTION = (0.15, 0.85)  # below it lies mosaicism, above it a miscalled homozygote


@array_table
class Loci(Columns):
    """The pseudoautosomal regions count as autosomal."""

    autosomal: Mask
    x: Mask
    y: Mask
    mitochondrial: Mask

    @classmethod
    def of(cls, assembly: Assembly, alleles: Alleles) -> Self:
        contig = alleles.contig
        # A structural variant that reaches out of a pseudoautosomal region is sex-linked.
        shared = is_pseudoautosomal(assembly, contig, alleles.pos)
        shared &= is_pseudoautosomal(assembly, contig, alleles.end)
        return cls((contig < X) | shared, (contig == X) & ~shared, (contig == Y) & ~shared, contig == MT)


@array_table
class States(Columns):
    """Each is [rows, samples]. `full` means on every copy: homozygous, hemizygous or homoplasmic."""

    genotyped: Mask  # the record has a column for the sample, even if only `./.`
    carries: Mask
    full: Mask
    hemizygous: Mask
    mosaic: Mask
    surely_carries: Mask
    surely_lacks: Mask
    surely_full: Mask
    surely_heterozygous: Mask

    @classmethod
    def of(cls, calls: Calls, loci: Loci, male: Mask) -> Self:
        one_copy = (loci.x[:, None] & male) | loci.y[:, None] | (calls.ploidy == 1)
        complete = (calls.ploidy > 0) & (calls.missing <= 0)
        sound = _is_sound(calls, one_copy)
        carries = calls.copies > 0
        called = calls.ploidy - np.where(one_copy, np.maximum(calls.missing, 0), 0)
        mitochondrial = loci.mitochondrial[:, None]
        mosaic = (calls.fraction < HETEROZYGOUS_FRACTION[0]) & ~mitochondrial
        miscalled = calls.fraction > HETEROZYGOUS_FRACTION[1]
        # Callers write `0/1` for a few stray reads on a male's X, and `0/1` or `1` for any heteroplasmy.
        full = carries & ((calls.copies == called) | (one_copy & miscalled))
        measured = mitochondrial & ~np.isnan(calls.fraction)
        full = np.where(measured, carries & (calls.fraction >= HOMOPLASMIC_FRACTION), full)
        seen = np.where(calls.alt_depth < 0, sound, calls.alt_depth >= CARRIER_READS)
        return cls(
            genotyped=calls.ploidy > 0,
            carries=carries,
            full=full,
            hemizygous=full & one_copy & ~mitochondrial,
            mosaic=mosaic,
            surely_carries=carries & seen & ~mosaic,
            surely_lacks=(calls.copies == 0) & complete & sound & (calls.alt_depth < STRAY_READS),
            surely_full=full & sound,
            surely_heterozygous=carries & ~full & complete & sound & ~miscalled,
        )


def _is_sound(calls: Calls, one_copy: Mask) -> Mask:
    """A depth or quality that the file does not give counts against nobody."""

    def reaches(values: NDArray[np.integer], diploid: int, haploid: int) -> Mask:
        return (values < 0) | (values >= diploid) | (one_copy & (values >= haploid))

    deep = reaches(calls.depth, SOUND_DEPTH, SOUND_HAPLOID_DEPTH)
    return deep & reaches(calls.quality, SOUND_QUALITY, SOUND_HAPLOID_QUALITY)


def anyone(state: Mask, columns: list[int]) -> Mask:
    return np.asarray(state[:, columns].any(axis=1))


def everyone(state: Mask, columns: list[int]) -> Mask:
    """False when there is nobody."""
    return np.asarray(state[:, columns].all(axis=1)) & bool(columns)


def member(state: Mask, column: int | None) -> Mask:
    """False for a relative without a sample."""
    return np.zeros(len(state), dtype=bool) if column is None else state[:, column]
