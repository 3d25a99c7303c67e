"""A low-rank view of the annotations, in which terms that occur together point the same way."""

import numpy as np
from numpy.typing import NDArray

from phenosieve.columns import Ragged
from phenosieve.phenotype.ontology import Ontology

RANK = 96
_COMMONEST_TERMS = 3000
_POWER_ITERATIONS = 3


def cooccurrence_vectors(
    ontology: Ontology,
    holders: Ragged,
    weight: NDArray[np.floating],
    ic: NDArray[np.float32],
    first_gene_profile: int,
    profile_count: int,
) -> tuple[NDArray[np.float32], NDArray[np.float32]]:
    """Unit vectors for the profiles and for the terms. `weight` runs along `holders.values`."""
    profile_vectors = _project(_common_terms(holders, weight, profile_count), first_gene_profile)
    # A term points to the diseases that have it, and a rare one borrows from its nearest ancestors.
    own = np.zeros((len(ontology), profile_vectors.shape[1]), dtype=np.float32)
    for term in np.flatnonzero(holders.lengths()):
        profiles, weights = holders[term], weight[holders.span(term)] + 1e-3
        own[term] = (
            weights.astype(np.float32) @ profile_vectors[profiles] / (weights.sum() + weights.mean() * 2)
        )
    above = ontology.ancestors
    nearness = np.exp(0.7 * (ic[above.values] - ic[above.owners()]))
    term_vectors = np.stack(
        [above.reduce(np.add, column[above.values] * nearness) for column in own.T], axis=1
    )
    return profile_vectors, _unit(term_vectors)


def _common_terms(holders: Ragged, weight: NDArray[np.floating], profile_count: int) -> NDArray[np.float32]:
    """[profiles, the commonest terms], each profile of unit length."""
    useful = holders.lengths() * (holders.reduce(np.maximum, weight) > 0)
    terms = np.argsort(-useful, kind="stable")[:_COMMONEST_TERMS]
    matrix = np.zeros((len(terms), profile_count), dtype=np.float32)
    for row, term in zip(matrix, terms, strict=True):
        row[holders[term]] = weight[holders.span(term)]
    return _unit(matrix.T)


def _project(matrix: NDArray[np.float32], disease_count: int) -> NDArray[np.float32]:
    """Onto the diseases' first principal components, found by subspace iteration."""
    mean = matrix[:disease_count].mean(axis=0)
    centred = matrix[:disease_count] - mean
    basis = np.random.default_rng(0).standard_normal((matrix.shape[1], RANK), dtype=np.float32)
    for _ in range(_POWER_ITERATIONS):
        basis = np.linalg.qr(centred.T @ (centred @ basis))[0]
    return _unit((matrix @ basis - mean @ basis) * matrix.any(axis=1, keepdims=True))


def _unit(vectors: NDArray[np.float32]) -> NDArray[np.float32]:
    vectors /= np.maximum(np.sqrt(np.einsum("ij,ij->i", vectors, vectors)), 1e-9)[:, None]
    return vectors
