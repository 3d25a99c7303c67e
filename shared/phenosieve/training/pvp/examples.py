"""The paper's examples: causative genotypes, and the three kinds of negatives."""

from dataclasses import dataclass
from functools import cached_property
from typing import Literal, Self

import numpy as np
from numpy.typing import NDArray

from phenosieve.bundle.build.labelled import LabelledVariants
from phenosieve.bundle.reader import Bundle
from phenosieve.columns import Columns, array_table
from phenosieve.genes import genes_of
from phenosieve.phenotype.diseases import Diseases, Link, diseases_of
from phenosieve.scoring.pvp.features import Inheritance, feature_rows
from phenosieve.training.pvp.patients import Patients, compare_patients, inheritance_of

Negatives = Literal["balanced", "pathogenic", "benign"]
# The share of negatives that are benign; the rest are pathogenic, but for another disease.
BENIGN_SHARE: dict[Negatives, float] = {"balanced": 0.5, "pathogenic": 0.0, "benign": 1.0}


@array_table
class Examples(Columns):
    variant: NDArray[np.int64]
    patient: NDArray[np.int64]
    homozygous: NDArray[np.bool_]
    causative: NDArray[np.bool_]


@dataclass(frozen=True)
class Cohort:
    """Labelled variants, and a patient for each of some diseases that they cause."""

    diseases: Diseases
    variants: LabelledVariants
    disease: NDArray[np.int64]  # for each patient
    patient: NDArray[np.int64]  # for each variant, the patient whose disease it causes, or -1
    patients: Patients

    @classmethod
    def of(
        cls, bundle: Bundle, variants: LabelledVariants, most_diseases: int, rng: np.random.Generator
    ) -> Self:
        diseases, caused = diseases_of(bundle), caused_diseases(bundle, variants, rng)
        chosen = np.sort(rng.permutation(np.unique(caused[caused >= 0]))[:most_diseases])
        patient = np.where(np.isin(caused, chosen), np.searchsorted(chosen, caused), -1)
        patients = compare_patients(bundle, [diseases.terms[row] for row in chosen], variants.effects.gene)
        return cls(diseases, variants, chosen, patient, patients)

    @cached_property
    def inheritance(self) -> NDArray[np.int64]:
        """For each patient."""
        return inheritance_of(self.diseases)[self.disease]

    def features(
        self, examples: Examples, model: str, pathogenicity: NDArray[np.float32]
    ) -> NDArray[np.float32]:
        """`pathogenicity` has a row for each variant."""
        variant, patient = examples.variant, examples.patient
        return feature_rows(
            inheritance=self.inheritance[patient],
            pathogenicity=pathogenicity[variant],
            similarity=self.patients.similarity(model, patient, self.variants.effects.gene[variant]),
            homozygous=examples.homozygous,
            flags=self.patients.flags[patient],
        )

    def examples(self, usable: NDArray[np.bool_], negatives: Negatives, rng: np.random.Generator) -> Examples:
        """Every causative genotype of the `usable` variants, and as many negatives."""
        positives = self._causative(np.flatnonzero(usable & (self.patient >= 0)))
        benign = np.flatnonzero(usable & ~self.variants.pathogenic)
        count = round(len(positives) * BENIGN_SHARE[negatives])
        misplaced = positives[rng.permutation(len(positives))[count:]]
        harmless, patients = np.resize(rng.permutation(benign), count), np.unique(positives.patient)
        return Examples.concat(
            [
                positives,
                self._in_other_patients(misplaced.variant, misplaced.homozygous, patients, rng),
                self._in_other_patients(
                    harmless, rng.random(count) < positives.homozygous.mean(), patients, rng
                ),
            ]
        )

    def _causative(self, variants: NDArray[np.int64]) -> Examples:
        """A homozygote of each variant, and a heterozygote too unless its disease is recessive."""
        heterozygous = variants[self.inheritance[self.patient[variants]] != Inheritance.RECESSIVE]
        variant = np.concatenate([variants, heterozygous])
        homozygous = np.arange(len(variant)) < len(variants)
        return Examples(variant, self.patient[variant], homozygous, np.ones(len(variant), dtype=bool))

    def _in_other_patients(
        self,
        variant: NDArray[np.int64],
        homozygous: NDArray[np.bool_],
        patients: NDArray[np.int64],
        rng: np.random.Generator,
    ) -> Examples:
        """Each with a random disease; a pathogenic one that draws a disease of its own gene is dropped."""
        patient = rng.choice(patients, len(variant))
        linked = self.diseases.genes.take(self.disease[patient])
        is_own = linked.reduce(
            np.logical_or, linked.values == self.variants.effects.gene[variant][linked.owners()]
        )
        examples = Examples(variant, patient, homozygous, np.zeros(len(variant), dtype=bool))
        return examples[~(is_own & self.variants.pathogenic[variant])]


def caused_diseases(
    bundle: Bundle, variants: LabelledVariants, rng: np.random.Generator
) -> NDArray[np.int64]:
    """For each pathogenic variant an OMIM disease of its gene: one that its source names, else any; or -1."""
    diseases = diseases_of(bundle)
    usable = np.strings.startswith(diseases.id, b"OMIM:") & (diseases.terms.lengths() > 0)
    of_gene: list[dict[str, int]] = [{} for _ in range(len(genes_of(bundle)))]
    for disease, gene, link in zip(
        diseases.genes.owners(), diseases.genes.values, diseases.link, strict=True
    ):
        if usable[disease] and link != Link.POLYGENIC:
            of_gene[gene][diseases.id_of(disease)] = disease
    caused, luck = np.full(len(variants), -1), rng.random(len(variants))
    for row in np.flatnonzero(variants.pathogenic).tolist():
        known = of_gene[variants.effects.gene[row]]
        choices = [known[name] for name in variants.diseases[row].split() if name in known] or [
            *known.values()
        ]
        caused[row] = choices[int(luck[row] * len(choices))] if choices else -1
    return caused


def at_most_each(group: NDArray[np.integer], most: int, rng: np.random.Generator) -> NDArray[np.bool_]:
    """Chooses up to `most` random members of each group."""
    order = np.lexsort((rng.random(len(group)), group))
    chosen = np.zeros(len(group), dtype=bool)
    chosen[order] = np.arange(len(group)) - np.searchsorted(group[order], group[order]) < most
    return chosen
