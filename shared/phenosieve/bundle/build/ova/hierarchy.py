"""An ontology's is_a and part_of edges, and the part of it that goes into the bundle."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from graphlib import CycleError, TopologicalSorter
from itertools import pairwise
from typing import Any

from phenosieve.bundle.build.obo import Stanzas, is_current
from phenosieve.phenotype.information import InformationContent
from phenosieve.phenotype.ontology import Ontology
from phenosieve.phenotype.topology import IS_A, PART_OF, topological_ic

Edges = dict[str, dict[str, float]]
Stanza = Mapping[str, Any]


@dataclass(frozen=True)
class Hierarchy:
    labels: Mapping[str, str]
    parents: Edges  # for each term, its parents with the weight of the edge
    successors: Mapping[str, str] = field(default_factory=dict)  # of alternative and obsolete ids

    def current(self, term: str) -> str | None:
        term = self.successors.get(term, term)
        return term if term in self.parents else None

    def above(self, terms: Iterable[str]) -> set[str]:
        """The terms and all their ancestors."""
        found, fresh = set[str](), set(terms)
        while fresh:
            found |= fresh
            fresh = {parent for term in fresh for parent in self.parents[term]} - found
        return found

    def cut_to(self, used: Iterable[str]) -> tuple[Ontology, InformationContent]:
        """The used terms and their ancestors, with the IC that they have in the whole ontology."""
        place = {term: number for number, term in enumerate(self.parents)}
        whole = topological_ic([{place[p]: w for p, w in edges.items()} for edges in self.parents.values()])
        ids = sorted(self.above(used))
        row = {term: number for number, term in enumerate(ids)}
        parents = [[row[parent] for parent in self.parents[term]] for term in ids]
        ontology = Ontology.of(ids, [self.labels[term] for term in ids], parents)
        return ontology, InformationContent(whole.ic[[place[term] for term in ids]])


def obo_hierarchy(stanzas: Stanzas, wanted: Callable[[Stanza], bool]) -> Hierarchy:
    terms = {term: stanza for term, stanza in stanzas.items() if is_current(stanza) and wanted(stanza)}
    parents = {
        term: {parent: weight for parent, weight in _edges(stanza).items() if parent in terms}
        for term, stanza in terms.items()
    }
    successors = {old: term for term, stanza in terms.items() for old in stanza.get("alt_id", [])}
    successors |= {term: new for term, stanza in stanzas.items() for new in stanza.get("replaced_by", [])}
    _break_cycles(parents)
    return Hierarchy({term: stanza.get("name", term) for term, stanza in terms.items()}, parents, successors)


def is_a_hierarchy(ontology: Ontology) -> Hierarchy:
    """Of an ontology in the bundle. Where a term is among its parent's ancestors, the two become one."""
    ids = [term.decode() for term in ontology.id.tolist()]
    edges = list(zip(ontology.parents.owners().tolist(), ontology.parents.values.tolist(), strict=True))
    same = {ids[term]: ids[parent] for term, parent in edges if term in ontology.ancestors[parent]}
    parents: Edges = {term: {} for term in ids if term not in same}
    for term, parent in edges:
        if ids[term] not in same:
            parents[ids[term]][same.get(ids[parent], ids[parent])] = IS_A
    return Hierarchy(dict(zip(ids, ontology.label.tolist(), strict=True)), parents, same)


def _edges(stanza: Stanza) -> dict[str, float]:
    relations = (relation.split() for relation in stanza.get("relationship", []))
    wholes = {words[1]: PART_OF for words in relations if words[0] in ("part_of", "BFO:0000050")}
    return wholes | dict.fromkeys(stanza.get("is_a", []), IS_A)


def _break_cycles(parents: Edges) -> None:
    """Uberon has part_of edges that hold in some species only, and together they can form a loop."""
    while True:
        try:
            return TopologicalSorter(parents).prepare()
        except CycleError as error:
            loop = error.args[1]
            _, child, parent = max((parents[c][p], c, p) for p, c in pairwise(loop))
            del parents[child][parent]
