"""Links from phenotypes to processes and anatomy, through PhenomeNET's logical definitions."""

from collections.abc import Iterator, Mapping
from graphlib import TopologicalSorter

from phenosieve.bundle.build.ova.annotations import Annotation
from phenosieve.bundle.build.ova.hierarchy import Hierarchy
from phenosieve.bundle.reader import Bundle
from phenosieve.phenotype.ontology import ontology_of
from phenosieve.phenotype.phenomenet import PHENOMENET, entities_of, gene_phenotypes_of, has_phenomenet
from phenosieve.phenotype.profiles import Origin

_MAKING = ("development", "morphogenesis")


def _entities_by_term(bundle: Bundle) -> dict[str, frozenset[str]]:
    """For each PhenomeNET term, what its definition names; failing that, what its parents' do."""
    entities, ontology = entities_of(bundle), ontology_of(bundle, PHENOMENET)
    ids = [entity.decode() for entity in entities.id.tolist()]
    named = [frozenset(ids[e] for e in entities.of_term[term].tolist()) for term in range(len(ontology))]
    edges = {term: ontology.parents[term].tolist() for term in range(len(ontology))}
    for term in TopologicalSorter(edges).static_order():
        named[term] = named[term] or frozenset().union(*(named[parent] for parent in edges[term]))
    return {term.decode(): found for term, found in zip(ontology.id.tolist(), named, strict=True)}


def entities_of_hpo(bundle: Bundle) -> list[frozenset[str]]:
    """For each HPO term, its Uberon, CL and GO ids; nothing in a bundle without PhenomeNET."""
    if not has_phenomenet(bundle):
        return []
    named = _entities_by_term(bundle)
    return [named[term.decode()] for term in ontology_of(bundle).id.tolist()]


def mutant_phenotypes(bundle: Bundle) -> Iterator[Annotation]:
    ids = [term.decode() for term in ontology_of(bundle, PHENOMENET).id.tolist()]
    phenotypes = gene_phenotypes_of(bundle)
    for origin, terms in ((Origin.MOUSE, phenotypes.mouse), (Origin.FISH, phenotypes.fish)):
        for gene, term in zip(terms.owners().tolist(), terms.values.tolist(), strict=True):
            yield Annotation(gene, ids[term], origin)


def affected_in_mutants(bundle: Bundle) -> set[Annotation]:
    """The entities that are abnormal in each gene's mouse and fish mutants."""
    if not has_phenomenet(bundle):
        return set()
    named, mutants = _entities_by_term(bundle), mutant_phenotypes(bundle)
    return {Annotation(gene, entity, origin) for gene, term, origin in mutants for entity in named[term]}


def with_developmental_processes(
    links: list[frozenset[str]], structures: Mapping[str, str], processes: Hierarchy
) -> list[frozenset[str]]:
    """Adds "heart development" and "heart morphogenesis" where the heart is named.

    `go.obo` leaves out the definitions that say so, but GO's labels follow them.
    """
    named = {label: process for process, label in processes.labels.items()}
    making = {
        structure: {named[name] for stage in _MAKING if (name := f"{label} {stage}") in named}
        for structure, label in structures.items()
    }
    return [entities.union(*(making.get(entity, ()) for entity in entities)) for entities in links]
