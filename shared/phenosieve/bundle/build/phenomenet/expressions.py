"""OWL EL class expressions as plain values. A named class is its id, such as `UBERON:0000948`."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

OBO = "http://purl.obolibrary.org/obo/"
THING = "owl:Thing"

HAS_PART = "has_part"
PART_OF = "part_of"
HAS_QUALITY = "has_quality"
INHERES_IN = "inheres_in"
INHERES_IN_PART_OF = "inheres_in_part_of"
MODIFIER = "modifier"
TOWARDS = "towards"
OCCURS_IN = "occurs_in"
HAS_ROLE = "has_role"

# Sources name a relation by its id or by one of several labels.
_RELATIONS = {
    "BFO:0000050": PART_OF,
    "BFO:0000051": HAS_PART,
    "BFO:0000066": OCCURS_IN,
    "RO:0000052": INHERES_IN,
    "RO:0000053": HAS_QUALITY,
    "RO:0000086": HAS_QUALITY,
    "RO:0000087": HAS_ROLE,
    "RO:0002314": INHERES_IN_PART_OF,
    "RO:0002491": "exists_during",
    "RO:0002503": TOWARDS,
    "RO:0002573": MODIFIER,
    "during": "exists_during",
    "has_component": MODIFIER,  # as MP's definitions of 2015 use it
    "has_modifier": MODIFIER,
    "qualifier": MODIFIER,
}


@dataclass(frozen=True)
class Some:
    relation: str
    filler: "Expression"


@dataclass(frozen=True)
class And:
    parts: frozenset["Expression"]


Expression = str | Some | And


class Axiom(NamedTuple):
    """`subject` is a subclass of `expression` or, when `defines`, equivalent to it."""

    subject: Expression
    expression: Expression
    defines: bool = False


def both(*expressions: Expression) -> Expression:
    """The intersection, flattened, so that equal meanings are more often equal values."""
    parts = frozenset(part for expression in expressions for part in conjuncts(expression)) - {THING}
    return And(parts) if len(parts) > 1 else next(iter(parts), THING)


def conjuncts(expression: Expression) -> frozenset[Expression]:
    return expression.parts if isinstance(expression, And) else frozenset([expression])


def walk(expression: Expression) -> Iterator[Expression]:
    """The expression and all those inside it."""
    yield expression
    if isinstance(expression, Some):
        yield from walk(expression.filler)
    elif isinstance(expression, And):
        for part in expression.parts:
            yield from walk(part)


def classes_in(expression: Expression) -> set[str]:
    return {part for part in walk(expression) if isinstance(part, str)} - {THING}


def id_of_iri(iri: str) -> str:
    """`http://purl.obolibrary.org/obo/HP_0000118` is `HP:0000118`; an id stays as it is."""
    return iri.rpartition("/")[2].replace("_", ":", 1) if "/" in iri else iri


def relation_named(name: str) -> str:
    plain = name.rpartition("#")[2] if "#" in name else id_of_iri(name)
    return _RELATIONS.get(plain, plain)


def prefix_of(class_id: str) -> str:
    return class_id.partition(":")[0]


def text_of(expression: Expression) -> str:
    """One spelling for each expression, close to Manchester syntax."""
    if isinstance(expression, str):
        return expression
    if isinstance(expression, Some):
        return f"{expression.relation} some ({text_of(expression.filler)})"
    return " and ".join(sorted(map(text_of, expression.parts)))
