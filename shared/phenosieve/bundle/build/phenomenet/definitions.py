"""Logical definitions of HP and MP terms, from OWL releases, design patterns and OBO bridge files."""

from collections.abc import Iterator
from pathlib import PurePath
from typing import Any

from phenosieve.bundle.build.obo import Stanzas, read_obo
from phenosieve.bundle.build.phenomenet.expressions import (
    Expression,
    Some,
    both,
    classes_in,
    id_of_iri,
    relation_named,
    text_of,
)
from phenosieve.bundle.build.phenomenet.patterns import pattern_definitions
from phenosieve.bundle.build.sources import Source
from phenosieve.bundle.build.step import Context
from phenosieve.errors import InputError

Definitions = dict[str, Expression]
_OWL_SYNTAXES = {".owl": "rdf", ".rdf": "rdf", ".owx": "owx", ".ofn": "ofn"}


def read_definitions(context: Context) -> Definitions:
    """One for each term. An OWL release overrides a pattern, and a pattern an OBO bridge file."""
    found: Definitions = {}
    sources = context.all("phenotype_definitions")
    for source in sources:
        if not _owl_syntax(source):
            found |= obo_definitions(read_obo(source))
    for matches in context.all("phenotype_pattern_matches"):
        found |= _fullest(pattern_definitions(context.one("phenotype_patterns"), matches))
    for source in filter(_owl_syntax, sources):
        found |= _fullest(owl_definitions(source))
    return found


def _fullest(definitions: Iterator[tuple[str, Expression]]) -> Definitions:
    return dict(sorted(definitions, key=lambda pair: (len(classes_in(pair[1])), text_of(pair[1]))))


def obo_definitions(stanzas: Stanzas) -> Definitions:
    """From `intersection_of` tags, with anonymous classes (`_:name`) written out."""

    def defined(term: str) -> Expression:
        return both(*map(conjunct, stanzas[term]["intersection_of"]))

    def conjunct(tag: str) -> Expression:
        *relation, name = tag.split()[:2]
        anonymous = name.startswith("_:") and "intersection_of" in stanzas.get(name, {})
        filler = defined(name) if anonymous else id_of_iri(name)
        return Some(relation_named(relation[0]), filler) if relation else filler

    return {term: defined(term) for term, stanza in stanzas.items() if "intersection_of" in stanza}


def _owl_syntax(source: Source) -> str | None:
    suffixes = PurePath(source.name.lower()).suffixes
    return next((_OWL_SYNTAXES[suffix] for suffix in suffixes if suffix in _OWL_SYNTAXES), None)


def owl_definitions(source: Source) -> Iterator[tuple[str, Expression]]:
    """The equivalence axioms that are in OWL EL. The file's imports are not followed."""
    import pyhornedowl.model as model
    from pyhornedowl import open_ontology_from_string

    syntax: Any = _owl_syntax(source)
    with source.text() as file:
        text = file.read()
    try:
        ontology = open_ontology_from_string(text, syntax)
    except (KeyboardInterrupt, MemoryError):
        raise
    except BaseException as error:  # the parser panics on bad XML, and a panic is no Exception
        raise InputError(f"{source.name} is not an OWL file.") from error
    if not ontology.get_classes():
        raise InputError(f"{source.name} has no classes: is it an OWL file?")
    for axiom in ontology.get_axioms():
        if isinstance(axiom.component, model.EquivalentClasses):
            sides = list(map(_expression, axiom.component.first))
            named = [side for side in sides if isinstance(side, str)]
            composed = [side for side in sides if side and not isinstance(side, str)]
            yield from ((term, definition) for term in named for definition in composed)


def _expression(owl: Any) -> Expression | None:
    import pyhornedowl.model as model

    if isinstance(owl, model.Class):
        return id_of_iri(str(owl.first))
    if isinstance(owl, model.ObjectSomeValuesFrom) and isinstance(owl.ope, model.ObjectProperty):
        filler = _expression(owl.bce)
        return Some(relation_named(str(owl.ope.first)), filler) if filler else None
    if isinstance(owl, model.ObjectIntersectionOf):
        parts = list(map(_expression, owl.first))
        return both(*filter(None, parts)) if all(parts) else None
    return None
