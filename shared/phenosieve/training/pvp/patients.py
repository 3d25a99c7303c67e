"""Made-up patients: a disease's phenotypes, compared with the genes of the labelled variants."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from phenosieve.bundle.reader import Bundle
from phenosieve.phenotype.diseases import DiseaseMode, Diseases
from phenosieve.phenotype.information import BundleICTables
from phenosieve.phenotype.ontology import ontology_of
from phenosieve.phenotype.phenomenet import PHENOMENET, patient_lineages, similarities_to
from phenosieve.progress import tracked
from phenosieve.scoring.pvp.features import MODELS, Inheritance, high_level_flags


@dataclass(frozen=True)
class Patients:
    genes: NDArray[np.int32]  # sorted
    similarities: dict[str, NDArray[np.float32]]  # for each model, [patients, genes]
    flags: NDArray[np.bool_]  # [patients, HIGH_LEVEL]

    def similarity(
        self, model: str, patient: NDArray[np.integer] | int, gene: NDArray[np.integer]
    ) -> NDArray[np.float32]:
        return np.asarray(self.similarities[model][patient, np.searchsorted(self.genes, gene)])


def compare_patients(
    bundle: Bundle, term_sets: Sequence[NDArray[np.int32]], genes: NDArray[np.integer]
) -> Patients:
    """Each set is one patient's HPO terms. Only the similarities of `genes` are kept."""
    kept = np.flatnonzero(np.bincount(genes)).astype(np.int32)
    similarities = {model: np.empty((len(term_sets), len(kept)), dtype=np.float32) for model in MODELS}
    flags = []
    for number, terms in enumerate(tracked(term_sets, "Comparing diseases with genes")):
        patient = patient_lineages(bundle, BundleICTables(bundle), terms)
        by_species = similarities_to(bundle, patient)
        for model, species in MODELS.items():
            similarities[model][number] = by_species.best(species)[kept]
        flags.append(high_level_flags(ontology_of(bundle, PHENOMENET), patient))
    return Patients(kept, similarities, np.array(flags))


def inheritance_of(diseases: Diseases) -> NDArray[np.int64]:
    """A disease that is both dominant and recessive is `OTHER`, as is one of no stated mode."""
    autosomal = diseases.modes & (DiseaseMode.DOMINANT | DiseaseMode.RECESSIVE)
    rules = {
        Inheritance.X_LINKED: diseases.modes & (DiseaseMode.X_DOMINANT | DiseaseMode.X_RECESSIVE) > 0,
        Inheritance.DOMINANT: autosomal == DiseaseMode.DOMINANT,
        Inheritance.RECESSIVE: autosomal == DiseaseMode.RECESSIVE,
    }
    return np.select(list(rules.values()), [int(mode) for mode in rules], int(Inheritance.OTHER))
