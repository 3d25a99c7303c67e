"""Classifies axioms with whelk, an OWL EL reasoner."""

from collections.abc import Iterable, Iterator, Sequence
from urllib.parse import quote

from phenosieve.bundle.build.phenomenet.expressions import PART_OF, THING, Axiom, Expression, Some, walk

_BASE = "urn:phenomenet:"
_OWL_THING = "<http://www.w3.org/2002/07/owl#Thing>"


def superclasses(axioms: Sequence[Axiom], classes: Sequence[str]) -> list[set[int]]:
    """For each of `classes`, the places of those that it is a kind of, itself among them."""
    import pywhelk
    from pyhornedowl import open_ontology_from_string

    ontology = open_ontology_from_string(_document([*axioms, *_parthood(axioms)]), "ofn")
    places = {_iri(name): place for place, name in enumerate(classes)}
    closure = [{place} for place in places.values()]
    for inferred in pywhelk.create_reasoner(ontology).inferred_axioms():
        below = places.get(str(inferred.sub.first))
        if below is not None:
            closure[below].add(places.get(str(inferred.sup.first), below))
    return closure


def _parthood(axioms: Iterable[Axiom]) -> Iterator[Axiom]:
    """Makes `part_of` reflexive and transitive, for each whole that a definition names.

    Whelk has no reflexive properties, and for a transitive one it stores every pair of part and whole.
    """
    for part in {part for axiom in axioms if axiom.defines for part in walk(axiom.expression)}:
        if isinstance(part, Some) and part.relation == PART_OF:
            yield Axiom(part.filler, part)
            yield Axiom(Some(PART_OF, part), part)


def _document(axioms: Iterable[Axiom]) -> str:
    """In OWL's functional syntax."""
    lines = (
        f"{'EquivalentClasses' if defines else 'SubClassOf'}({_written(subject)} {_written(expression)})"
        for subject, expression, defines in axioms
        if subject != expression
    )
    return "\n".join(["Ontology(", *sorted(lines), ")"])


def _written(expression: Expression) -> str:
    if isinstance(expression, str):
        return _OWL_THING if expression == THING else f"<{_iri(expression)}>"
    if isinstance(expression, Some):
        return f"ObjectSomeValuesFrom(<{_iri(expression.relation)}> {_written(expression.filler)})"
    return f"ObjectIntersectionOf({' '.join(sorted(map(_written, expression.parts)))})"


def _iri(name: str) -> str:
    return _BASE + quote(name, safe=":")
