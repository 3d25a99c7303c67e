"""Rewrites entity-quality definitions to the phene pattern: `has_part some (E and has_quality some Q)`."""

from collections.abc import Iterator
from typing import NamedTuple

from phenosieve.bundle.build.phenomenet.expressions import (
    HAS_PART,
    HAS_QUALITY,
    INHERES_IN,
    INHERES_IN_PART_OF,
    MODIFIER,
    PART_OF,
    THING,
    TOWARDS,
    Expression,
    Some,
    both,
    conjuncts,
    prefix_of,
)

PHENOTYPE_PREFIXES = ("HP", "MP")
ANY_QUALITY = "PATO:0000001"
_ABNORMAL = "PATO:0000460"


class Phene(NamedTuple):
    entity: Expression
    quality: Expression

    @property
    def expression(self) -> Expression:
        quality = THING if self.quality == ANY_QUALITY else self.quality
        return Some(HAS_PART, both(self.entity, Some(HAS_QUALITY, quality)))


class Rewritten(NamedTuple):
    """A phenotype is all of its phenes and all of the other phenotypes that it is made of."""

    phenes: frozenset[Phene]
    phenotypes: frozenset[str]

    @property
    def expression(self) -> Expression:
        return both(*(phene.expression for phene in self.phenes), *self.phenotypes)


def rewrite(definition: Expression) -> Rewritten:
    pieces = set(_pieces(definition))
    phenes = frozenset(piece for piece in pieces if isinstance(piece, Phene))
    return Rewritten(phenes, frozenset(piece for piece in pieces if isinstance(piece, str)))


def _pieces(expression: Expression) -> Iterator[Phene | str]:
    entity: list[Expression] = []
    quality: list[Expression] = []
    for part in conjuncts(expression):
        match part:
            case str() if prefix_of(part) in PHENOTYPE_PREFIXES:
                yield part
            case str() if prefix_of(part) == "PATO":
                quality += [] if part == ANY_QUALITY else [part]
            case Some(relation, filler) if relation == HAS_PART:
                yield from _pieces(filler)
            case Some(relation, filler) if relation == MODIFIER:
                # Every class here is abnormal, but only some definitions say so.
                quality += [] if filler == _ABNORMAL else [part]
            case Some(relation, filler) if relation == INHERES_IN:
                entity.append(filler)
            case Some(relation, filler) if relation == INHERES_IN_PART_OF:
                entity.append(Some(PART_OF, filler))
            case _:  # towards, has_quality, exists_during, part_of, occurs_in and the like
                entity.append(part)
    if entity or quality:
        yield Phene(both(*entity), both(*quality))


def affected(entity: Expression) -> Expression:
    """What a phene is about: `part_of some X` and a bare `towards some X` are both about X."""
    return entity.filler if isinstance(entity, Some) and entity.relation in (PART_OF, TOWARDS) else entity


def any_phene_of(entity: Expression) -> Expression:
    """The extra class of an entity: any quality of it, or of any part of it."""
    return Phene(Some(PART_OF, entity), THING).expression
