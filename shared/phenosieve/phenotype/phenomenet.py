"""PhenomeNET: one ontology of human, mouse and fish phenotypes, and genes' similarity to a patient in it."""

from collections.abc import Sequence
from typing import Literal, Self

import numpy as np
from numpy.typing import NDArray

from phenosieve.bundle.reader import Bundle
from phenosieve.columns import Ragged, array_table
from phenosieve.phenotype.information import ICTables, Lineage
from phenosieve.phenotype.ontology import Ontology, ontology_of
from phenosieve.phenotype.similarity import most_informative, shared_information

PHENOMENET = "phenomenet"
PHENOMENET_BY_GENE = "phenomenet.gene"
GENE_PHENOTYPES_TABLE = "phenomenet/genes"
PROFILES_TABLE = "phenomenet/profiles"
ENTITIES_TABLE = "phenomenet/entities"

Species = Literal["human", "mouse", "fish"]
SPECIES: tuple[Species, ...] = ("human", "mouse", "fish")
MODEL_ORGANISMS: tuple[Species, ...] = ("mouse", "fish")
TermRows = Sequence[int] | NDArray[np.integer]


@array_table
class GenePhenotypes:
    """For each gene, the PhenomeNET terms of its diseases and of its orthologs' mutants."""

    human: Ragged
    mouse: Ragged
    fish: Ragged
    of_hpo: NDArray[np.int32]  # for each HPO term, its row in PhenomeNET

    def of(self, species: Species) -> Ragged:
        terms: Ragged = getattr(self, species)
        return terms


@array_table
class PhenotypeEntities:
    """The structures, cells and processes that each term's own definition names."""

    id: NDArray[np.bytes_]  # Uberon, CL and GO ids, sorted
    of_term: Ragged


@array_table
class Profiles:
    """Sets of terms, none empty, indexed for Resnik's measure."""

    place: NDArray[np.int32]  # each one's row among the sets that it was made from
    terms: Ragged
    under: Ragged  # for each term of the ontology, the profiles that hold it or a descendant

    @classmethod
    def of(cls, ontology: Ontology, term_sets: Ragged) -> Self:
        place = np.flatnonzero(term_sets.lengths()).astype(np.int32)
        terms = term_sets.take(place)
        return cls(place, terms, ontology.closed(terms).inverted(len(ontology)))


@array_table
class GeneSimilarities:
    """For each gene, Resnik's best-match average in nats; NaN without phenotypes in that species."""

    human: NDArray[np.float32]
    mouse: NDArray[np.float32]
    fish: NDArray[np.float32]

    def best(self, species: Sequence[Species] = SPECIES) -> NDArray[np.float32]:
        """Each gene's highest among these species, divided by the highest of any gene."""
        highest: NDArray[np.float32] = np.fmax.reduce([getattr(self, name) for name in species])
        return highest / np.float32(np.nanmax(highest, initial=0) or 1)


def has_phenomenet(bundle: Bundle) -> bool:
    return bundle.has(GENE_PHENOTYPES_TABLE)


def gene_phenotypes_of(bundle: Bundle) -> GenePhenotypes:
    return bundle.table(GenePhenotypes, GENE_PHENOTYPES_TABLE)


def entities_of(bundle: Bundle) -> PhenotypeEntities:
    return bundle.table(PhenotypeEntities, ENTITIES_TABLE)


def in_phenomenet(bundle: Bundle, hpo_sets: Ragged) -> Ragged:
    return Ragged(hpo_sets.offsets, gene_phenotypes_of(bundle).of_hpo[hpo_sets.values])


def patient_lineages(bundle: Bundle, tables: ICTables, hpo_rows: TermRows) -> list[Lineage]:
    terms = gene_phenotypes_of(bundle).of_hpo[np.asarray(hpo_rows, dtype=np.intp)]
    return tables.lineages(PHENOMENET_BY_GENE, terms.tolist())


def resnik_average(ontology: Ontology, query: Sequence[Lineage], profiles: Profiles) -> NDArray[np.float32]:
    """For each profile, the mean of both directions' mean best match.

    Under Resnik's measure a term's best match in a set is its most informative ancestor that is
    above any term of the set, so no pair of terms is ever compared.
    """
    if not query:
        return np.zeros(len(profiles.place), dtype=np.float32)
    from_query = most_informative(profiles.under, len(profiles.place), query).mean(axis=0)
    (nearest,) = shared_information(ontology, [_pooled(query)])
    totals = profiles.terms.reduce(np.add, nearest.take(profiles.terms.values))
    return np.asarray((from_query + totals / profiles.terms.lengths()) / 2, dtype=np.float32)


def _pooled(query: Sequence[Lineage]) -> Lineage:
    ancestors, first = np.unique(np.concatenate([term.ancestors for term in query]), return_index=True)
    return Lineage(query[0].term, ancestors, np.concatenate([term.ic for term in query])[first])


def gene_similarities(bundle: Bundle, ic_tables: ICTables, hpo_rows: TermRows) -> GeneSimilarities:
    return similarities_to(bundle, patient_lineages(bundle, ic_tables, hpo_rows))


def similarities_to(bundle: Bundle, query: Sequence[Lineage]) -> GeneSimilarities:
    profiles = bundle.table(Profiles, PROFILES_TABLE)
    scores = np.full((len(SPECIES), len(gene_phenotypes_of(bundle).human)), np.nan, dtype=np.float32)
    scores.put(profiles.place, resnik_average(ontology_of(bundle, PHENOMENET), query, profiles))
    return GeneSimilarities(*scores)
