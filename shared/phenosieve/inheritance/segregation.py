"""The rules of each mode of inheritance, for one allele at a time."""

from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from phenosieve.columns import array_table
from phenosieve.inheritance.genotypes import Mode, Note
from phenosieve.inheritance.relatives import PROBAND, Relatives
from phenosieve.inheritance.states import Loci, Mask, States, anyone, everyone, member

Notes = NDArray[np.uint16]


def noted(note: Note, where: Mask) -> Notes:
    return where * np.uint16(note)


@array_table
class Segregation:
    """Each rule gives a mask over the candidates. None rests on the proband's stated sex."""

    loci: Loci
    states: States
    relatives: Relatives
    penetrant: Mask  # whether an unaffected relative with the genotype rules it out

    @cached_property
    def full(self) -> Mask:
        return self.states.full[:, PROBAND]

    def dominant(self) -> Mask:
        """Heterozygous, or on Y. A homozygote counts too where one copy makes a relative ill."""
        single = (self.loci.autosomal & ~self.full) | self.loci.y
        double = self.loci.autosomal & self.full & self._affected(self.states.surely_heterozygous)
        single &= ~self._unaffected(self.states.surely_carries)
        double &= ~self._unaffected(self.states.surely_full)
        return (single | double) & ~self._affected(self.states.surely_lacks)

    def homozygous(self) -> Mask:
        """A parent without the allele vetoes nothing: isodisomy and unseen deletions look like that."""
        return self.loci.autosomal & self._recessive()

    def x_recessive(self) -> Mask:
        return self.loci.x & self._recessive()

    def x_dominant(self) -> Mask:
        """Healthy women may carry it, since they can silence that X."""
        return self.loci.x & self._carried_by_the_affected()

    def lone_recessive(self) -> Mask:
        return self.loci.autosomal & ~self.full & self._carried_by_the_affected()

    def mitochondrial(self) -> Mask:
        """Healthy carriers are usual, and a heteroplasmic allele can vanish from a relative's blood."""
        outside = [column for column in self.relatives.affected if column not in self.relatives.maternal_line]
        lacks = self.states.surely_lacks
        return self.loci.mitochondrial & ~anyone(lacks, outside) & ~(self.full & self._affected(lacks))

    def inherited(self) -> Mask:
        return self._a_parent(self.states.carries & ~self.states.mosaic)

    @cached_property
    def origin(self) -> Notes:
        """De novo is claimed only when each parent who could have passed the allele on surely lacks it."""
        certain = self._all_parents(self.states.surely_lacks)
        possible = self._all_parents(self.states.genotyped) & ~certain & ~self.inherited()
        return noted(Note.DE_NOVO, certain) | noted(Note.POSSIBLE_DE_NOVO, possible)

    def notes(self, mode: Mode, rows: NDArray[np.intp]) -> Notes:
        states, relatives = self.states[rows], self.relatives
        has_genotype = states.full if mode in (Mode.AR_HOM, Mode.XR) else states.carries
        notes = noted(Note.SHARED_BY_AFFECTED, everyone(has_genotype, relatives.affected))
        if mode != Mode.AR_SINGLE:  # whose carriers are meant to be healthy
            notes |= noted(Note.UNAFFECTED_CARRIER, anyone(has_genotype, relatives.unaffected))
        if mode == Mode.AR_HOM:
            lacking = self._a_parent(self.states.surely_lacks)[rows]
            return notes | noted(Note.ABSENT_FROM_A_PARENT, lacking)
        return notes | self.origin[rows]

    def _recessive(self) -> Mask:
        short = self._affected(self.states.surely_lacks | self.states.surely_heterozygous)
        return self.full & ~short & ~self._unaffected(self.states.surely_full)

    def _carried_by_the_affected(self) -> Mask:
        return ~self._affected(self.states.surely_lacks) & ~self._unaffected(self.states.surely_full)

    def _affected(self, state: Mask) -> Mask:
        return anyone(state, self.relatives.affected)

    def _unaffected(self, state: Mask) -> Mask:
        return anyone(state, self.relatives.unaffected) & self.penetrant

    @cached_property
    def _from_father(self) -> Mask:
        return ~self.loci.mitochondrial & ~(self.loci.x & self.states.hemizygous[:, PROBAND])

    def _a_parent(self, state: Mask) -> Mask:
        father, mother = member(state, self.relatives.father), member(state, self.relatives.mother)
        return (father & self._from_father) | (mother & ~self.loci.y)

    def _all_parents(self, state: Mask) -> Mask:
        father, mother = member(state, self.relatives.father), member(state, self.relatives.mother)
        return (father | ~self._from_father) & (mother | self.loci.y)
