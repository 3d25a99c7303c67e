"""PhenomeNET's phenotype classes and their axioms, before any reasoning."""

import hashlib
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, field

from phenosieve.bundle.build.phenomenet.expressions import (
    THING,
    Axiom,
    Expression,
    Some,
    classes_in,
    conjuncts,
    text_of,
)
from phenosieve.bundle.build.phenomenet.phene import Phene, Rewritten, affected, any_phene_of
from phenosieve.phenotype.ontology import PHENOTYPIC_ABNORMALITY, Ontology

FISH_PREFIX = "ZEQ"
ENTITY_PREFIX = "PHENE"
_ROOTS = (PHENOTYPIC_ABNORMALITY, "MP:0000001")


@dataclass
class PhenotypeClasses:
    names: Mapping[str, str]  # of entities and qualities
    labels: dict[str, str] = field(default_factory=dict)
    axioms: list[Axiom] = field(default_factory=list)
    entities: dict[str, set[str]] = field(default_factory=lambda: defaultdict(set))
    _defined: dict[Rewritten, str] = field(default_factory=dict)
    _paired: set[str] = field(default_factory=set)

    def add_ontology(self, ontology: Ontology, definitions: Mapping[str, Rewritten]) -> None:
        """HP or MP: its own hierarchy, and its terms' definitions."""
        ids = [term.decode() for term in ontology.id.tolist()]
        self.labels.update(zip(ids, ontology.label.tolist(), strict=True))
        links = zip(ontology.parents.owners().tolist(), ontology.parents.values.tolist(), strict=True)
        self.axioms += [Axiom(ids[child], ids[parent]) for child, parent in links]
        self.axioms += [Axiom(root, Phene(THING, THING).expression, True) for root in _ROOTS if root in ids]
        sharing: dict[Rewritten, list[int]] = defaultdict(list)
        phenotypes = {ids[row] for row in ontology.descendants.take(ontology.rows(_ROOTS)).values.tolist()}
        for row, term in enumerate(ids):
            # Old definitions build on terms that have since been retired or moved.
            if term in definitions and {term, *definitions[term].phenotypes} <= phenotypes:
                sharing[definitions[term]].append(row)
        for definition, rows in sharing.items():
            for row in rows:
                # A definition that fits several terms defines at most the one above all the others.
                defines = set(rows) <= set(ontology.descendants[row].tolist())
                self._define(ids[row], definition, defines and _is_specific(definition))

    def add_fish_phenotype(self, phene: Phene) -> str:
        term = _made_id(FISH_PREFIX, phene.expression)
        if term not in self.labels:
            self.labels[term] = f"{self._label(phene.entity)}: {self._label(phene.quality)}"
            self.axioms.append(Axiom(term, phene.expression, defines=True))
            self.entities[term] = classes_in(phene.entity)
        return term

    def add_entity(self, term: str, entity: Expression) -> None:
        """Say that a phenotype affects an entity, which gets a class of its own."""
        extra = _made_id(ENTITY_PREFIX, entity)
        if extra not in self.labels:
            self.labels[extra] = f"{self._label(entity)} phenotype"
            self.axioms.append(Axiom(extra, any_phene_of(entity), True))
            self.entities[extra] = classes_in(entity)
        self.axioms.append(Axiom(term, extra))
        self.entities[term] |= classes_in(entity)

    def add_mapping(self, human: str, mouse: str) -> None:
        """Equate an HP and an MP term. A second counterpart is refused: it would merge one species' terms."""
        if {human, mouse} <= self.labels.keys() and not {human, mouse} & self._paired:
            self.axioms.append(Axiom(human, mouse, defines=True))
            self._paired |= {human, mouse}

    def _define(self, term: str, definition: Rewritten, defines: bool) -> None:
        self.axioms.append(Axiom(term, definition.expression, defines))
        if defines and (twin := self._defined.setdefault(definition, term)) != term:
            self._paired |= {term, twin}
        for phene in definition.phenes:
            if phene.entity != THING:
                self.add_entity(term, affected(phene.entity))

    def _label(self, expression: Expression) -> str:
        if isinstance(expression, str):
            return self.names.get(expression) or self.labels.get(expression, expression)
        if isinstance(expression, Some):
            return f"{expression.relation.replace('_', ' ')} {self._label(expression.filler)}"
        parts = sorted(conjuncts(expression), key=lambda part: (not isinstance(part, str), text_of(part)))
        return " ".join(map(self._label, parts))


def _is_specific(definition: Rewritten) -> bool:
    """A quality of nothing in particular, or a single other phenotype, would swallow unrelated terms."""
    pieces = len(definition.phenes) + len(definition.phenotypes)
    return pieces > 1 or any(phene.entity != THING for phene in definition.phenes)


def _made_id(prefix: str, expression: Expression) -> str:
    """The same in every release, since it follows from the meaning."""
    return f"{prefix}:{hashlib.sha256(text_of(expression).encode()).hexdigest()[:12]}"
