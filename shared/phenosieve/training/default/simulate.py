"""Simulated patients: terms drawn by their frequencies, some made vaguer, with a few unrelated ones."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from phenosieve.bundle.build.priors.profiles import smoothed_frequencies
from phenosieve.bundle.reader import Bundle
from phenosieve.case.patient import Patient
from phenosieve.phenotype.diseases import diseases_of
from phenosieve.phenotype.ontology import ontology_of
from phenosieve.scoring.default.profiles import links_of, profiles_of
from phenosieve.training.cases import SolvedCase, fold_of, known_terms

_MADE_VAGUER, _UNRELATED = 0.15, 0.08
_SHALLOWEST_MADE_VAGUER = 6  # ancestors
_TOLD_IN_FULL = 0.15  # as when a disease is named in place of terms


@dataclass(frozen=True)
class Simulator:
    bundle: Bundle
    sizes: Sequence[int]  # how many terms real patients have
    rng: np.random.Generator

    def case(
        self,
        group: str,
        gene: int,
        terms: NDArray[np.integer],
        frequency: NDArray[np.floating],
        most: int = 0,
    ) -> SolvedCase:
        ontology, rng = ontology_of(self.bundle), self.rng
        seen = rng.random(len(terms)) < frequency
        seen[np.argmax(frequency)] |= not seen.any()
        told = [
            rng.choice(ontology.parents[term])
            if rng.random() < _MADE_VAGUER and len(ontology.ancestors[term]) >= _SHALLOWEST_MADE_VAGUER
            else term
            for term in rng.permutation(terms[seen])[: most or max(2, rng.choice(self.sizes))]
        ]
        told += list(rng.choice(diseases_of(self.bundle).terms.values, rng.binomial(len(told), _UNRELATED)))
        patient = Patient(terms=known_terms(self.bundle, [ontology.id_of(term) for term in told]))
        name = f"{group} {rng.integers(1 << 62)}"
        return SolvedCase(name, name, group, gene, fold_of(self.bundle, gene), patient)

    def from_diseases(self, count: int) -> list[SolvedCase]:
        """Patients of OMIM's diseases, as the annotations describe them."""
        diseases, links = diseases_of(self.bundle), links_of(self.bundle)
        sizes, frequencies = profiles_of(self.bundle).summaries.terms, smoothed_frequencies(diseases)
        usable = links[links.is_omim & ~links.is_risk_factor & (sizes[links.disease_profile] > 2)]
        cases = []
        for link in self.rng.choice(len(usable), count):
            span, gene = diseases.terms.span(usable.disease[link]), int(usable.gene[link])
            terms = diseases.terms.values[span]
            if self.rng.random() < _TOLD_IN_FULL:
                cases.append(self.case("simulated", gene, terms, np.full(len(terms), 0.8), most=40))
            else:
                cases.append(self.case("simulated", gene, terms, frequencies[span]))
        return cases
