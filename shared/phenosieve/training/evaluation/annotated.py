"""The PVP paper's tests, in which a disease's own annotation, disturbed, stands for the patient."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from phenosieve.bundle.reader import Bundle
from phenosieve.case.patient import Patient
from phenosieve.phenotype.diseases import diseases_of
from phenosieve.phenotype.ontology import ontology_of
from phenosieve.training.cases import SolvedCase, known_terms

THIRD_DROPPED, TWO_DISEASES = "a third of the terms dropped", "a second disease added"


def annotated_cases(cases: Sequence[SolvedCase], bundle: Bundle) -> Iterator[SolvedCase]:
    """Two for each diagnosis, with the alleles of one of its cases."""
    diseases, ontology, rng = diseases_of(bundle), ontology_of(bundle), np.random.default_rng(0)
    described = diseases.terms.lengths() > 0
    others = np.flatnonzero(
        described & (diseases.genes.lengths() > 0) & np.strings.startswith(diseases.id, b"OMIM")
    )
    for case in {case.disease: case for case in cases if case.alleles}.values():
        disease = diseases.find(case.disease)
        if disease is None or not described[disease] or case.gene not in diseases.genes[disease]:
            continue
        terms = diseases.terms[disease]
        disturbed = {
            THIRD_DROPPED: rng.permutation(terms)[len(terms) // 3 :],
            TWO_DISEASES: np.union1d(terms, diseases.terms[rng.choice(others)]),
        }
        for group, rows in disturbed.items():
            patient = Patient(
                terms=known_terms(bundle, list(map(ontology.id_of, rows))), sex=case.patient.sex
            )
            yield replace(case, group=group, patient=patient)
