"""Whether the genotypes bear out each sample's stated sex and parents."""

from collections.abc import Iterator
from dataclasses import fields
from typing import Self

import numpy as np
from numpy.typing import NDArray

from phenosieve.case.patient import Case, Sex
from phenosieve.columns import array_table
from phenosieve.genome import Assembly
from phenosieve.inheritance.relatives import PROBAND
from phenosieve.inheritance.states import Loci, Mask, States
from phenosieve.variants.alleles import Alleles, Kind
from phenosieve.variants.candidates import Calls

MIN_X_SITES = 50  # a male exome has up to 20 false heterozygotes
MALE_HETEROZYGOSITY, FEMALE_HETEROZYGOSITY = 0.2, 0.35  # at most and at least; between them, no call
MIN_SHARED_SITES = 100
PARENT_LACKS = 0.015  # of a child's homozygous alleles, at most
SAME_PERSON = 0.9  # of the heterozygous calls shared, at least


@array_table
class Tally:
    """Counts of sound calls of small variants. Those of [samples, samples] are autosomal."""

    x_heterozygous: NDArray[np.int64]  # [samples], outside the pseudoautosomal regions
    x_full: NDArray[np.int64]
    homozygous: NDArray[np.int64]  # [i, j]: i is homozygous and j is called
    homozygous_unshared: NDArray[np.int64]  # ... and j lacks the allele
    heterozygous: NDArray[np.int64]  # [i, j]: i is heterozygous and j is called
    heterozygous_shared: NDArray[np.int64]  # ... and j is heterozygous too

    def __add__(self, other: Self) -> Self:
        return type(self)(*(getattr(self, f.name) + getattr(other, f.name) for f in fields(self)))


def tally(assembly: Assembly, alleles: Alleles, calls: Calls) -> Tally:
    """Give it the alleles before the frequency filter: common ones tell most."""
    loci = Loci.of(assembly, alleles)
    states = States.of(calls, loci, male=np.zeros(calls.copies.shape[1], dtype=bool))
    small = alleles.kind == Kind.SMALL
    x, autosomal = small & loci.x, small & loci.autosomal
    heterozygous = states.surely_heterozygous & ~states.mosaic
    called = states.surely_lacks | heterozygous | states.surely_full

    def together(one: Mask, other: Mask) -> NDArray[np.int64]:
        return np.asarray(one[autosomal].T.astype(float) @ other[autosomal].astype(float), dtype=np.int64)

    return Tally(
        x_heterozygous=heterozygous[x].sum(axis=0),
        x_full=states.surely_full[x].sum(axis=0),
        homozygous=together(states.surely_full, called),
        homozygous_unshared=together(states.surely_full, states.surely_lacks),
        heterozygous=together(heterozygous, called),
        heterozygous_shared=together(heterozygous, heterozygous),
    )


def genetic_sex(counts: Tally, sample: int) -> Sex:
    heterozygous = int(counts.x_heterozygous[sample])
    sites = heterozygous + int(counts.x_full[sample])
    if sites < MIN_X_SITES or MALE_HETEROZYGOSITY < heterozygous / sites < FEMALE_HETEROZYGOSITY:
        return "unknown"
    return "male" if heterozygous / sites <= MALE_HETEROZYGOSITY else "female"


def with_genetic_sex(counts: Tally, case: Case) -> Case:
    """Gives members of unstated sex the one that their X shows, so that a male's `1/1` is hemizygous."""
    sexes = {name: genetic_sex(counts, column) for column, name in enumerate(case.family.samples)}
    people = [
        person.model_copy(update={"sex": sexes.get(person.name, "unknown")})
        if person.sex == "unknown"
        else person
        for person in case.family.people
    ]
    return case.model_copy(update={"family": case.family.model_copy(update={"people": people})})


def family_warnings(counts: Tally, case: Case) -> list[str]:
    return [*_sex_warnings(counts, case), *_parent_warnings(counts, case), *_twin_warnings(counts, case)]


def _sex_warnings(counts: Tally, case: Case) -> Iterator[str]:
    stated = {person.name: person.sex for person in case.family.people}
    for column, name in enumerate(case.family.samples):
        sex, seen = stated.get(name, "unknown"), genetic_sex(counts, column)
        if "unknown" not in (sex, seen) and sex != seen:
            heterozygous = counts.x_heterozygous[column]
            yield (
                f"The sex of {name} is given as {sex}, but the genotypes look {seen}: {heterozygous} of "
                f"{heterozygous + counts.x_full[column]} variants on X are heterozygous. "
                "Check for a sample swap. No variant was removed for this."
            )


def _parent_warnings(counts: Tally, case: Case) -> Iterator[str]:
    column = {name: number for number, name in enumerate(case.family.samples)}
    for child in case.family.people:
        for role, parent in (("father", child.father), ("mother", child.mother)):
            if child.name not in column or parent not in column:
                continue
            pair = column[child.name], column[parent]
            sites, unshared = counts.homozygous[pair], counts.homozygous_unshared[pair]
            if sites >= MIN_SHARED_SITES and unshared > PARENT_LACKS * sites:
                yield (
                    f"The genotypes contradict the stated parentage: {parent}, given as the {role} of "
                    f"{child.name}, lacks {unshared} of the {sites} alleles for which {child.name} is "
                    "homozygous. Check the pedigree: de novo calls and segregation depend on it."
                )


def _twin_warnings(counts: Tally, case: Case) -> Iterator[str]:
    samples = case.family.samples
    sites, shared = counts.heterozygous[PROBAND], counts.heterozygous_shared[PROBAND]
    for column in np.flatnonzero((sites >= MIN_SHARED_SITES) & (shared >= SAME_PERSON * sites)):
        if column != PROBAND:
            yield (
                f"{samples[PROBAND]} and {samples[column]} have nearly the same genotypes: "
                "they are identical twins or one person. Check the pedigree."
            )
