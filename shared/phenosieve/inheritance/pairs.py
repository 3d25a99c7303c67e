"""Whether two alleles of a gene can be a compound heterozygote. Only proof rejects a pair."""

from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from phenosieve.columns import array_table
from phenosieve.inheritance.genotypes import Note
from phenosieve.inheritance.relatives import PROBAND
from phenosieve.inheritance.segregation import Notes, Segregation, noted
from phenosieve.inheritance.states import Mask, anyone, everyone, member
from phenosieve.variants.alleles import Kind
from phenosieve.variants.candidates import Candidates

Index = NDArray[np.intp]

SAME_EVENT_OVERLAP = 0.8  # of the longer of two structural calls


@array_table
class PairRules:
    """Each rule takes two arrays of candidate rows, side by side."""

    candidates: Candidates
    segregation: Segregation

    def allow(self, one: Index, other: Index) -> Mask:
        together = self._same_parent(one, other) | self._phased(one, other, alike=True)
        in_cis = together & ~self._each_parent(one, other)
        two_alleles: Mask = (one != other) & ~self._one_event(one, other)
        return two_alleles & ~in_cis & self.segregate(one, other)

    def segregate(self, one: Index, other: Index) -> Mask:
        """No healthy relative has both alleles, and each ill one has both or two copies of either."""
        states, relatives = self.segregation.states, self.segregation.relatives
        healthy = anyone(states.surely_carries[one] & states.surely_carries[other], relatives.unaffected)
        lacks, short = states.surely_lacks, self._short_of_two
        unexplained = anyone((lacks[one] & short[other]) | (lacks[other] & short[one]), relatives.affected)
        return ~(healthy & self.segregation.penetrant[one]) & ~unexplained

    def notes(self, one: Index, other: Index, opposite_deletion: Mask) -> Notes:
        states, relatives = self.segregation.states, self.segregation.relatives
        effects, origin = self.candidates.effects, self.segregation.origin
        in_trans = opposite_deletion | self._each_parent(one, other) | self._same_site(one, other)
        in_trans |= self._phased(one, other, alike=False)
        same_codon = (effects.residue[one] == effects.residue[other]) & (effects.residue[one] > 0)
        same_codon &= effects.transcript[one] == effects.transcript[other]
        both = states.carries[one] & states.carries[other]
        healthy = anyone(both | states.full[one] | states.full[other], relatives.unaffected)
        return (
            noted(Note.IN_TRANS, in_trans)
            | noted(Note.PHASE_UNKNOWN, ~in_trans)
            | noted(Note.SAME_CODON, same_codon & ~in_trans)
            | noted(Note.OPPOSITE_DELETION, opposite_deletion)
            | noted(Note.UNAFFECTED_CARRIER, healthy)
            | noted(Note.SHARED_BY_AFFECTED, everyone(both, relatives.affected))
            | origin[one]
            | origin[other]
        )

    def traits(self, rows: Index) -> list[NDArray[np.integer]]:
        """All that `allow` reads of a row: two rows of a gene alike in these have the same partners."""
        states, candidates = self.segregation.states, self.candidates
        proofs = self._short_of_two.view(np.uint8) + 2 * states.surely_lacks + 4 * states.surely_carries
        structural = candidates.alleles.kind[rows] != Kind.SMALL
        return [
            *proofs[rows, 1:].T,
            candidates.calls.haplotype[rows, PROBAND],
            candidates.calls.phase_set[rows, PROBAND],
            candidates.sites.source[rows],
            np.where(structural, rows, -1),
        ]

    @cached_property
    def _short_of_two(self) -> Mask:
        return self.segregation.states.surely_lacks | self.segregation.states.surely_heterozygous

    @cached_property
    def _parent(self) -> NDArray[np.int8]:
        """1 for an allele that came from the father alone, -1 from the mother alone, else 0."""
        states, relatives = self.segregation.states, self.segregation.relatives

        def only(giver: int | None, other: int | None) -> NDArray[np.int8]:
            return (member(states.surely_carries, giver) & member(states.surely_lacks, other)).astype(np.int8)

        return only(relatives.father, relatives.mother) - only(relatives.mother, relatives.father)

    def _same_parent(self, one: Index, other: Index) -> Mask:
        return np.asarray(self._parent[one] * self._parent[other] > 0)

    def _each_parent(self, one: Index, other: Index) -> Mask:
        return np.asarray(self._parent[one] * self._parent[other] < 0)

    def _phased(self, one: Index, other: Index, alike: bool) -> Mask:
        calls, source = self.candidates.calls, self.candidates.sites.source
        haplotype, phase_set = calls.haplotype[:, PROBAND], calls.phase_set[:, PROBAND]
        known = (haplotype[one] >= 0) & (haplotype[other] >= 0)
        comparable = known & (phase_set[one] == phase_set[other]) & (source[one] == source[other])
        return np.asarray(comparable & ((haplotype[one] == haplotype[other]) == alike))

    def _same_site(self, one: Index, other: Index) -> Mask:
        """The two alleles of a `1/2` call, in one record or split into two."""
        sites = self.candidates.sites
        same_place = (sites.pos[one] == sites.pos[other]) & (sites.source[one] == sites.source[other])
        return np.asarray(same_place & (sites.ref[one] == sites.ref[other]))

    def _one_event(self, one: Index, other: Index) -> Mask:
        """The ends of one rearrangement, or two callers' accounts of one structural variant."""
        alleles = self.candidates.alleles
        kind, pos, end = alleles.kind, alleles.pos, alleles.end
        structural = (kind[one] != Kind.SMALL) & (kind[other] != Kind.SMALL)
        if not structural.any():
            return np.asarray(structural)
        shared = np.minimum(end[one], end[other]) - np.maximum(pos[one], pos[other]) + 1
        longer = np.maximum(end[one] - pos[one], end[other] - pos[other]) + 1
        alike = (kind[one] == kind[other]) & (shared >= SAME_EVENT_OVERLAP * longer)
        breakends = (kind[one] == Kind.BREAKEND) & (kind[other] == Kind.BREAKEND)
        return np.asarray(structural & (alike | breakends))
