"""The annotation profile that a patient's phenotypes call for, in each domain."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from phenosieve.bundle.reader import Bundle
from phenosieve.columns import Ragged, array_table, distinct
from phenosieve.genes import genes_of
from phenosieve.phenotype.diseases import Diseases
from phenosieve.phenotype.information import ICTables, ic_of
from phenosieve.phenotype.ontology import ontology_of
from phenosieve.phenotype.profiles import (
    DISEASE_CLASSES_TABLE,
    Domain,
    GeneProfiles,
    GeneVectors,
    Origin,
    domains_of,
)
from phenosieve.phenotype.similarity import best_match_average
from phenosieve.phenotype.topology import discounted_similarity, topology_table
from phenosieve.scoring.ova.seeds import Seeds, best_disease_similarity, choose_seeds
from phenosieve.scoring.ova.signals import linked_terms

_SEED_TERMS = 15
_NEAREST_DISEASES = 5


@array_table
class Query:
    phenotypes: NDArray[np.int32]  # rows of HPO
    disease_similarity: NDArray[np.float32]  # for each disease; NaN without phenotypes on either side
    gene_similarity: NDArray[np.float32]  # for each gene, that of its best disease
    seeds: Seeds
    terms: Ragged  # the profile, a list for each `Domain` in order

    def terms_in(self, domain: Domain) -> NDArray[np.int32]:
        return self.terms[list(Domain).index(domain)]


def pairwise_similarity(
    bundle: Bundle, tables: ICTables, domain: Domain, terms: NDArray[np.int32]
) -> NDArray[np.float32]:
    """[terms, all the domain's terms]."""
    table = topology_table(domain.value)
    lineages = tables.lineages(table, terms.tolist())
    return discounted_similarity(ontology_of(bundle, domain.value), ic_of(bundle, table), lineages)


def build_query(
    bundle: Bundle,
    tables: ICTables,
    diseases: Diseases,
    phenotypes: NDArray[np.int32],
    given: Sequence[int] = (),
) -> Query:
    """`given` are the user's own seed genes."""
    similarity = np.full(len(diseases), np.nan, dtype=np.float32)
    if len(phenotypes):
        pairwise = pairwise_similarity(bundle, tables, Domain.HUMAN_PHENOTYPE, phenotypes)
        similarity = best_match_average(pairwise, diseases.terms)
    by_gene = best_disease_similarity(diseases, similarity, len(genes_of(bundle)))
    seeds = choose_seeds(by_gene, given)
    terms = {domain: _profile(bundle, domain, phenotypes, similarity, seeds) for domain in domains_of(bundle)}
    return Query(
        phenotypes, similarity, by_gene, seeds, Ragged.of(terms.get(domain, ()) for domain in Domain)
    )


def _profile(
    bundle: Bundle,
    domain: Domain,
    phenotypes: NDArray[np.int32],
    similarity: NDArray[np.float32],
    seeds: Seeds,
) -> NDArray[np.int32]:
    if domain is Domain.HUMAN_PHENOTYPE:
        return phenotypes
    if domain is Domain.DISEASE:
        return _nearest_classes(bundle.table(Ragged, DISEASE_CLASSES_TABLE), similarity)
    return distinct(
        np.concatenate((linked_terms(bundle, domain, phenotypes), _seed_terms(bundle, domain, seeds)))
    )


def _nearest_classes(classes: Ragged, similarity: NDArray[np.float32]) -> NDArray[np.int32]:
    classified = np.flatnonzero((classes.lengths() > 0) & (similarity > 0))
    nearest = classified[np.argsort(-similarity[classified], kind="stable")[:_NEAREST_DISEASES]]
    return distinct(classes.take(nearest).values)


def _seed_terms(bundle: Bundle, domain: Domain, seeds: Seeds) -> NDArray[np.int32]:
    """The seeds' annotations that have most weight behind them, for their rarity among all genes."""
    profiles = bundle.table(GeneProfiles, domain.profiles_table).of(seeds.gene)
    rarity = bundle.table(GeneVectors, domain.vectors_table).rarity
    weights = seeds.weight[profiles.terms.owners()] * (profiles.origin != Origin.NEIGHBOURS)
    support = np.bincount(profiles.terms.values, weights, len(rarity)) * rarity**2
    held = np.flatnonzero(support)
    return held[np.argsort(-support[held], kind="stable")[:_SEED_TERMS]].astype(np.int32)
