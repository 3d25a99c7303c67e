"""The anatomy, process, quality and chemical ontologies, cut to what the definitions need."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from phenosieve.bundle.build.obo import Stanzas, is_current, read_obo
from phenosieve.bundle.build.phenomenet.expressions import (
    HAS_ROLE,
    OCCURS_IN,
    PART_OF,
    Axiom,
    Expression,
    Some,
    classes_in,
    prefix_of,
    relation_named,
)
from phenosieve.bundle.build.sources import Source
from phenosieve.bundle.build.step import Context

# Only these can decide whether one phene is a kind of another. Disjointness is never read.
_RELATIONS = (PART_OF, OCCURS_IN, HAS_ROLE)
_SPECIES_NEUTRAL = ("UBERON", "CL")
_SAME_STRUCTURE = "semapv:crossSpeciesExactMatch"


@dataclass
class Support:
    labels: dict[str, str] = field(default_factory=dict)
    above: dict[str, set[Expression]] = field(default_factory=lambda: defaultdict(set))
    neutral: dict[str, str] = field(default_factory=dict)  # the Uberon or CL term of a ZFA or FMA one

    def add(self, stanzas: Stanzas) -> None:
        for term, stanza in stanzas.items():
            if "name" in stanza:
                self.labels.setdefault(term, stanza["name"])
            for old in stanza.get("alt_id", []):
                self.above[old].add(term)
            tags = ("is_a", "relationship", "intersection_of") if is_current(stanza) else ("replaced_by",)
            self.above[term].update(_superclasses(text for tag in tags for text in stanza.get(tag, [])))

    def module(self, seeds: Iterable[str]) -> list[Axiom]:
        """The axioms of the seeds and of all above them: no other can bear on a seed's superclasses."""
        reached = set(seeds)
        waiting, axioms = list(reached), []
        while waiting:
            term = waiting.pop()
            for superclass in self.above.get(term, ()):
                axioms.append(Axiom(term, superclass))
                waiting += classes_in(superclass) - reached
                reached |= classes_in(superclass)
        return axioms


def read_support(context: Context) -> Support:
    support = Support()
    for source in context.all("support_ontology"):
        support.add(_own_terms(read_obo(source), source))
    for source in context.all("anatomy_mappings"):
        for subject, predicate, other in mappings(source):
            neutral, specific = sorted((subject, other), key=lambda id: prefix_of(id) not in _SPECIES_NEUTRAL)
            if predicate == _SAME_STRUCTURE and prefix_of(specific) not in _SPECIES_NEUTRAL:
                # A subclass, not an equivalent: the species' own hierarchy must not leak into Uberon's.
                support.above[specific].add(neutral)
                support.neutral[specific] = neutral
    return support


def _own_terms(stanzas: Stanzas, source: Source) -> Stanzas:
    """Releases carry copies of other ontologies' terms, which go stale; `prefixes` leaves them out."""
    prefixes = source.spec.options.get("prefixes")
    return {term: stanza for term, stanza in stanzas.items() if not prefixes or prefix_of(term) in prefixes}


def _superclasses(tags: Iterable[str]) -> Iterator[Expression]:
    for tag in tags:
        match tag.split():
            case [parent]:
                yield parent
            case [relation, filler] if relation_named(relation) in _RELATIONS:
                yield Some(relation_named(relation), filler)


def mappings(source: Source) -> Iterator[tuple[str, str, str]]:
    """Subject, predicate and object of each row of an SSSOM table."""
    for row in source.rows({"subject": "subject_id", "predicate": "predicate_id", "object": "object_id"}):
        yield row["subject"], row["predicate"], row["object"]
