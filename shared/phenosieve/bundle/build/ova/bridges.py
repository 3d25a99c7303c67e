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


def _entities_by_term(bundle: Bundle) -> list[frozenset[str]]:
    """For each PhenomeNET term, what its definition names; failing that, what its parents' do."""
    entities, parents = entities_of(bundle), ontology_of(bundle, PHENOMENET).parents
    ids = [entity.decode() for entity in entities.id.tolist()]
    named = [frozenset(ids[e] for e in entities.of_term[term].tolist()) for term in range(len(parents))]
    edges = {term: parents[term].tolist() for term in range(len(parents))}
    for term in TopologicalSorter(edges).static_order():
        named[term] = named[term] or frozenset().union(*(named[parent] for parent in edges[term]))
    return named


def entities_of_hpo(bundle: Bundle) -> list[frozenset[str]]:
    """For each HPO term, its Uberon, CL and GO ids; nothing in a bundle without PhenomeNET."""
    if not has_phenomenet(bundle):
        return []
    named = _entities_by_term(bundle)
    return [named[term] for term in gene_phenotypes_of(bundle).of_hpo.tolist()]


def affected_in_mutants(bundle: Bundle) -> Iterator[Annotation]:
    """The entities that are abnormal in each gene's mouse and fish mutants."""
    if has_phenomenet(bundle):
        named, phenotypes = _entities_by_term(bundle), gene_phenotypes_of(bundle)
        for origin, terms in ((Origin.MOUSE, phenotypes.mouse), (Origin.FISH, phenotypes.fish)):
            pairs = zip(terms.owners().tolist(), terms.values.tolist(), strict=True)
            for gene, entity in {(gene, entity) for gene, term in pairs for entity in named[term]}:
                yield Annotation(gene, entity, origin)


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
