"""What is known of genes before the patient is seen."""

from dataclasses import replace
from functools import cached_property
from typing import Self

import numpy as np
from numpy.typing import NDArray

from phenosieve.bundle.reader import Bundle
from phenosieve.columns import array_table
from phenosieve.errors import InputError
from phenosieve.genes import Constraint, constraint_of, genes_of
from phenosieve.phenotype.diseases import DiseaseMode, diseases_of
from phenosieve.scoring.default.pathogenic import PathogenicCounts, PathogenicSites, pathogenic_sites_of
from phenosieve.scoring.default.profiles import LINKS_TABLE, Links, links_of
from phenosieve.variants.alleles import Alleles

_ONE_COPY_MODES = DiseaseMode.DOMINANT | DiseaseMode.X_DOMINANT | DiseaseMode.X_RECESSIVE


@array_table
class Facts:
    links: Links
    constraint: Constraint  # all NaN when the bundle has none
    sites: PathogenicSites | None
    counts: PathogenicCounts | None  # None when ClinVar is absent, or too small to tell genes apart
    is_described: NDArray[np.bool_]  # for each disease: whether it has phenotypes

    @property
    def gene_count(self) -> int:
        return len(self.constraint.pli)

    @cached_property
    def modes(self) -> NDArray[np.uint16]:
        """For each gene, the DiseaseMode of all its diseases."""
        return self._any_of(self.links.modes)

    @cached_property
    def mechanisms(self) -> NDArray[np.uint16]:
        """For each gene, the bits of all its diseases' Mechanism."""
        return self._any_of(self.links.mechanism.astype(np.uint16))

    @cached_property
    def has_disease(self) -> NDArray[np.bool_]:
        return np.bincount(self.links.gene, minlength=self.gene_count) > 0

    @cached_property
    def acts_alone(self) -> NDArray[np.bool_]:
        """For each gene: whether one faulty copy of it causes a disease of OMIM's."""
        links = self.links
        alone = np.where(links.is_omim & ~links.is_contiguous, links.modes, np.uint16(0))
        return (self._any_of(alone) & np.uint16(_ONE_COPY_MODES)).astype(bool)

    def without(self, alleles: Alleles) -> Self:
        """As if ClinVar did not hold these alleles."""
        if not self.sites or not self.counts:
            return self
        return replace(self, counts=self.sites.less(self.counts, self.sites.rows_of(alleles)))

    def _any_of(self, flags: NDArray[np.uint16]) -> NDArray[np.uint16]:
        by_gene = np.zeros(self.gene_count, dtype=np.uint16)
        starts = np.flatnonzero(np.diff(self.links.gene, prepend=-1))
        by_gene[self.links.gene[starts]] = np.bitwise_or.reduceat(flags, starts)
        return by_gene


def facts_of(bundle: Bundle) -> Facts:
    def gathered() -> Facts:
        if not bundle.has(LINKS_TABLE):
            raise InputError("The bundle lacks the default model's tables: build it again.", field="bundle")
        unknown = np.full(len(genes_of(bundle)), np.nan, dtype=np.float32)
        constraint = constraint_of(bundle) or Constraint(*[unknown] * len(Constraint.__annotations__))
        sites = pathogenic_sites_of(bundle)
        counts = sites.counts if sites and sites.counts.scale[0] else None
        return Facts(links_of(bundle), constraint, sites, counts, diseases_of(bundle).terms.lengths() > 0)

    return bundle.remember(Facts, gathered)
