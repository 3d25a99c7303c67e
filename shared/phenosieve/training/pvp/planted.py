"""Synthetic patients: a held-out pathogenic variant among others, and its rank."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from phenosieve.bundle.reader import Bundle
from phenosieve.phenotype.information import BundleICTables
from phenosieve.phenotype.ontology import ontology_of
from phenosieve.phenotype.phenomenet import (
    PHENOMENET,
    Profiles,
    in_phenomenet,
    patient_lineages,
    resnik_average,
)
from phenosieve.scoring.forest import filled
from phenosieve.scoring.pvp.features import SIMILARITY_COLUMN, Inheritance
from phenosieve.training.pvp.examples import Cohort, Examples
from phenosieve.training.pvp.patients import compare_patients

_DROPPED = 1 / 3
_CASES_AT_ONCE = 50


@dataclass(frozen=True)
class Cases:
    """A row for each case; its planted variant is in column 0."""

    cohort: Cohort
    patient: NDArray[np.int64]
    variant: NDArray[np.int64]
    homozygous: NDArray[np.bool_]

    @classmethod
    def of(
        cls,
        cohort: Cohort,
        planted: NDArray[np.int64],
        background: NDArray[np.int64],
        homozygous: NDArray[np.bool_],
        rng: np.random.Generator,
    ) -> Self:
        """`background` and its `homozygous` are [cases, variants]."""
        patient = cohort.patient[planted]
        is_homozygous = (cohort.inheritance[patient] == Inheritance.RECESSIVE) | (
            rng.random(len(planted)) < 0.5
        )
        return cls(
            cohort,
            patient,
            np.column_stack([planted, background]),
            np.column_stack([is_homozygous, homozygous]),
        )

    def __len__(self) -> int:
        return len(self.patient)

    @property
    def terms(self) -> list[NDArray[np.int32]]:
        return [self.cohort.diseases.terms[disease] for disease in self.cohort.disease[self.patient]]

    def ranks(self, forest: Any, model: str, pathogenicity: NDArray[np.float32]) -> NDArray[np.int64]:
        """By the forest's vote, then by similarity."""
        batches = np.array_split(np.arange(len(self)), 1 + len(self) // _CASES_AT_ONCE)
        return np.concatenate([self._ranks(batch, forest, model, pathogenicity) for batch in batches])

    def _ranks(
        self, cases: NDArray[np.int64], forest: Any, model: str, pathogenicity: NDArray[np.float32]
    ) -> NDArray[np.int64]:
        variant = self.variant[cases]
        patient = np.repeat(self.patient[cases], variant.shape[1])
        examples = Examples(
            variant.ravel(), patient, self.homozygous[cases].ravel(), np.zeros(variant.size, bool)
        )
        features = filled(self.cohort.features(examples, model, pathogenicity))
        votes = forest.predict_proba(features)[:, 1]
        return ranks_of_first(
            votes.reshape(variant.shape), features[:, SIMILARITY_COLUMN].reshape(variant.shape)
        )

    def with_terms(self, bundle: Bundle, terms: Sequence[NDArray[np.int32]]) -> Self:
        patients = compare_patients(bundle, terms, self.cohort.patients.genes)
        cohort = replace(self.cohort, disease=self.cohort.disease[self.patient], patients=patients)
        return replace(self, cohort=cohort, patient=np.arange(len(self)))


def ranks_of_first(score: NDArray[np.floating], tie_break: NDArray[np.floating]) -> NDArray[np.int64]:
    """In each row, the rank of column 0. A tie takes the worst rank."""
    tied = (score == score[:, :1]) & (tie_break >= tie_break[:, :1])
    return np.asarray(np.count_nonzero((score > score[:, :1]) | tied, axis=1))


def with_terms_dropped(bundle: Bundle, cases: Cases, rng: np.random.Generator) -> Cases:
    """Each term goes with probability 1/3, the last one too."""
    return cases.with_terms(bundle, [terms[rng.random(len(terms)) >= _DROPPED] for terms in cases.terms])


def with_second_disease(bundle: Bundle, cases: Cases, rng: np.random.Generator) -> Cases:
    others = (
        cases.cohort.diseases.terms[disease] for disease in rng.choice(cases.cohort.disease, len(cases))
    )
    return cases.with_terms(bundle, [np.union1d(*pair) for pair in zip(cases.terms, others, strict=True)])


def with_rival_variant(bundle: Bundle, cases: Cases) -> Cases:
    """Adds to each case the planted variant of the case with the most similar other disease."""
    cohort, phenomenet = cases.cohort, ontology_of(bundle, PHENOMENET)
    profiles = Profiles.of(
        phenomenet, in_phenomenet(bundle, cohort.diseases.terms.take(cohort.disease[cases.patient]))
    )
    nearest = []
    for patient, terms in zip(cases.patient, cases.terms, strict=True):
        similarity = resnik_average(
            phenomenet, patient_lineages(bundle, BundleICTables(bundle), terms), profiles
        )
        nearest.append(np.argmax(np.where(cases.patient == patient, -1, similarity)))
    return replace(
        cases,
        variant=np.column_stack([cases.variant, cases.variant[nearest, 0]]),
        homozygous=np.column_stack([cases.homozygous, cases.homozygous[nearest, 0]]),
    )
