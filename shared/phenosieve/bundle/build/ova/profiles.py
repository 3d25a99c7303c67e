"""Compiles one domain's annotations into gene profiles and vectors."""

from collections.abc import Mapping

import numpy as np
from numpy.typing import NDArray

from phenosieve.bundle.build.ova.enrichment import enriched_terms
from phenosieve.columns import Ragged
from phenosieve.phenotype.ontology import Ontology
from phenosieve.phenotype.profiles import GeneProfiles, GeneVectors, Origin

_COMMONEST = 0.25  # a term of more genes than this says little, and such terms are half of all entries


def pooled_terms(annotations: Mapping[Origin, Ragged], term_count: int) -> GeneProfiles:
    """Each gene's terms once, with every origin that has them."""
    keys = np.concatenate([terms.owners() * term_count + terms.values for terms in annotations.values()])
    pairs, pair = np.unique(keys, return_inverse=True)
    origin = np.zeros(len(pairs), dtype=np.uint8)
    flags = np.repeat(np.array(list(annotations), np.uint8), [len(t.values) for t in annotations.values()])
    np.bitwise_or.at(origin, pair, flags)
    gene_count = len(next(iter(annotations.values())))
    return GeneProfiles(Ragged.from_pairs(*np.divmod(pairs, term_count), gene_count), origin)


def is_most_specific(ontology: Ontology, term_sets: Ragged, closed: Ragged) -> NDArray[np.bool_]:
    """Along `term_sets.values`: whether no other term of the set lies below. `closed` is their closure."""
    parents = ontology.parents.take(closed.values)
    implied = np.sort(closed.owners()[parents.owners()] * len(ontology) + parents.values)
    held = term_sets.owners() * len(ontology) + term_sets.values
    return np.asarray(np.searchsorted(implied, held) == np.searchsorted(implied, held, side="right"))


def most_specific(ontology: Ontology, term_sets: Ragged) -> Ragged:
    kept = is_most_specific(ontology, term_sets, ontology.closed(term_sets))
    return Ragged.from_pairs(term_sets.owners()[kept], term_sets.values[kept], len(term_sets))


def gene_profiles(
    ontology: Ontology,
    annotations: Mapping[Origin, Ragged],
    closed: Ragged,
    neighbours: Ragged | None,
    genes: NDArray[np.integer],
) -> GeneProfiles:
    """`closed` is the closure of all of `annotations`. Only `genes` get their interactors' terms."""
    own = pooled_terms(annotations, len(ontology))
    kept = is_most_specific(ontology, own.terms, closed)
    gene, term, origin = own.terms.owners()[kept], own.terms.values[kept], own.origin[kept]
    parts = {
        o: Ragged.from_pairs(gene[origin & o > 0], term[origin & o > 0], len(closed)) for o in annotations
    }
    if neighbours:
        found = most_specific(ontology, enriched_terms(neighbours, closed, len(ontology), genes))
        parts[Origin.NEIGHBOURS] = Ragged.from_pairs(genes[found.owners()], found.values, len(closed))
    return pooled_terms(parts, len(ontology))


def gene_vectors(closed: Ragged, term_count: int) -> GeneVectors:
    annotated = max(int(np.count_nonzero(closed.lengths())), 1)
    carriers = np.bincount(closed.values, minlength=term_count)
    telling = (carriers > 0) & (carriers <= max(_COMMONEST * annotated, 2))
    rarity = np.where(telling, np.log((annotated + 1) / np.maximum(carriers, 1)), 0).astype(np.float32)
    kept = telling[closed.values]
    terms = Ragged.from_pairs(closed.owners()[kept], closed.values[kept], len(closed))
    length = np.sqrt(terms.reduce(np.add, rarity[terms.values] ** 2))
    total = np.bincount(terms.values, 1 / length[terms.owners()], term_count) * rarity
    return GeneVectors(
        terms, rarity, length, (total / max(int(np.count_nonzero(length)), 1)).astype(np.float32)
    )
