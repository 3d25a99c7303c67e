"""Writes a domain into the bundle: its ontology, its IC, the genes' profiles and its links from HPO."""

from collections.abc import Iterable, Mapping, Sequence

import numpy as np
from numpy.typing import NDArray

from phenosieve.bundle.build.ova.annotations import Annotation
from phenosieve.bundle.build.ova.hierarchy import Hierarchy
from phenosieve.bundle.build.ova.profiles import gene_profiles, gene_vectors, most_specific, pooled_terms
from phenosieve.bundle.build.step import Context
from phenosieve.bundle.reader import Bundle
from phenosieve.columns import Ragged
from phenosieve.genes import genes_of
from phenosieve.phenotype.diseases import Diseases
from phenosieve.phenotype.network import network_of
from phenosieve.phenotype.ontology import Ontology, ontology_of
from phenosieve.phenotype.profiles import (
    DISEASE_CLASSES_TABLE,
    Domain,
    GeneProfiles,
    Origin,
)
from phenosieve.phenotype.topology import topology_table


def put_domain(
    context: Context,
    domain: Domain,
    hierarchy: Hierarchy,
    annotations: Iterable[Annotation],
    links: Sequence[Iterable[str]] = (),
) -> None:
    """`links` holds, for each HPO term, the entities that it is about. A domain of no gene is left out."""
    known = [(gene, term, origin) for gene, name, origin in annotations if (term := hierarchy.current(name))]
    if not known:
        return
    linked = current_terms(hierarchy, links)
    ontology = put_ontology(context, domain, hierarchy, {term for _, term, _ in known}.union(*linked))
    row = {term.decode(): number for number, term in enumerate(ontology.id.tolist())}
    gene, term, origin = np.array([(gene, row[term], origin) for gene, term, origin in known]).T
    gene_count = len(genes_of(context.bundle))
    by_origin = {o: Ragged.from_pairs(gene[origin == o], term[origin == o], gene_count) for o in Origin}
    _put_profiles(context, domain, ontology, by_origin)
    if any(linked):
        context.writer.put(domain.links_table, as_rows(ontology, linked))


def current_terms(hierarchy: Hierarchy, term_sets: Iterable[Iterable[str]]) -> list[set[str]]:
    return [set(filter(None, map(hierarchy.current, terms))) for terms in term_sets]


def as_rows(ontology: Ontology, term_sets: Iterable[Iterable[str]]) -> Ragged:
    return most_specific(ontology, Ragged.of(ontology.rows(sorted(terms)) for terms in term_sets))


def put_ontology(context: Context, domain: Domain, hierarchy: Hierarchy, used: Iterable[str]) -> Ontology:
    ontology, information = hierarchy.cut_to(used)
    context.writer.put(f"ontology/{domain.value}", ontology)
    context.writer.put(f"ic/{topology_table(domain.value)}", information)
    return ontology


def _put_profiles(
    context: Context, domain: Domain, ontology: Ontology, annotations: Mapping[Origin, Ragged]
) -> None:
    closed = ontology.closed(pooled_terms(annotations, len(ontology)).terms)
    profiles = gene_profiles(
        ontology, annotations, closed, _neighbours(context.bundle), np.arange(len(closed))
    )
    context.writer.put(domain.profiles_table, profiles)
    context.writer.put(domain.vectors_table, gene_vectors(closed, len(ontology)))


def disease_profiles(
    bundle: Bundle, domain: Domain, diseases: Diseases, genes: NDArray[np.integer]
) -> GeneProfiles:
    """The profiles of `genes` in a domain of human disease. They follow from `diseases.genes` alone.

    Training calls this with links taken out, and so sees what a bundle without those links would hold.
    """
    ontology = ontology_of(bundle, domain.value)
    described = bundle.table(Ragged, DISEASE_CLASSES_TABLE) if domain is Domain.DISEASE else diseases.terms
    linked = described.take(diseases.genes.owners())
    own = Ragged.from_pairs(diseases.genes.values[linked.owners()], linked.values, len(genes_of(bundle)))
    return gene_profiles(ontology, {Origin.DIRECT: own}, ontology.closed(own), _neighbours(bundle), genes)


def _neighbours(bundle: Bundle) -> Ragged | None:
    network = network_of(bundle)
    return network.neighbours if network else None
