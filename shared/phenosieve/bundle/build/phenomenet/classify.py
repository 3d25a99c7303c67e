"""From the sources to the classified ontology, which is kept between builds."""

import hashlib
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from phenosieve import __version__
from phenosieve.bundle.build.obo import is_a_ontology, read_obo, rows_by_id, term_names
from phenosieve.bundle.build.phenomenet.classes import PhenotypeClasses
from phenosieve.bundle.build.phenomenet.definitions import read_definitions
from phenosieve.bundle.build.phenomenet.expressions import classes_in, prefix_of
from phenosieve.bundle.build.phenomenet.links import mapped_phenotypes, stated_entities
from phenosieve.bundle.build.phenomenet.organisms import fish_phenotypes, mouse_phenotypes
from phenosieve.bundle.build.phenomenet.phene import Rewritten, rewrite
from phenosieve.bundle.build.phenomenet.reasoner import superclasses
from phenosieve.bundle.build.phenomenet.support import Support, read_support
from phenosieve.bundle.build.phenomenet.taxonomy import ontology_from_closure
from phenosieve.bundle.build.step import Context
from phenosieve.columns import Ragged, Texts
from phenosieve.folders import home
from phenosieve.npy import pack, unpack
from phenosieve.phenotype.ontology import Ontology, ontology_of
from phenosieve.phenotype.phenomenet import PhenotypeEntities
from phenosieve.store import FolderStore

CLASSIFIED_KINDS = (
    "mp_ontology",
    "mouse_phenotypes",
    "fish_phenotypes",
    "phenotype_definitions",
    "phenotype_patterns",
    "phenotype_pattern_matches",
    "phenotype_entities",
    "phenotype_mappings",
    "anatomy_mappings",
    "support_ontology",
)
_NORMAL_MOUSE = "MP:0002873"
_ENTITY_PREFIXES = ("UBERON", "CL", "GO")
Annotations = dict[str, set[str]]


@dataclass(frozen=True)
class Mutants:
    """The genes of one species that have phenotypes."""

    gene: Texts  # MGI or ZFIN ids
    terms: Ragged


@dataclass(frozen=True)
class Classified:
    ontology: Ontology
    entities: PhenotypeEntities
    mouse: Mutants
    fish: Mutants


def classified(context: Context) -> Classified:
    cache, name = FolderStore(home() / "cache"), f"phenomenet-{_fingerprint(context)}.npys"
    if not cache.exists(name):
        cache.write(name, pack(classify(context)))
    return unpack(Classified, cache.read(name))


def _fingerprint(context: Context) -> str:
    """Of all that the result depends on: HPO, the other sources and this package's code."""
    digest = hashlib.sha256(__version__.encode() + pack(ontology_of(context.bundle)))
    for source in context.sources:
        if source.spec.kind in CLASSIFIED_KINDS:
            digest.update(
                f"{source.info.model_dump_json()} {source.spec.columns} {source.spec.options}".encode()
            )
    for module in sorted(Path(__file__).parent.glob("*.py")):
        if module.name != "steps.py":  # it only uses the result
            digest.update(module.read_bytes())
    return digest.hexdigest()[:24]


def classify(context: Context) -> Classified:
    support = read_support(context)
    classes = PhenotypeClasses(support.labels)
    definitions = {term: rewrite(definition) for term, definition in read_definitions(context).items()}
    classes.add_ontology(ontology_of(context.bundle), definitions)
    mouse = _add_mouse(context, classes, definitions)
    fish = _add_fish(context, classes, support)
    _add_curated_links(context, classes)
    named = {name for axiom in classes.axioms for name in classes_in(axiom.expression)}
    ids = sorted(classes.labels)
    closure = superclasses([*classes.axioms, *support.module(named)], ids)
    rows = {term: row for row, term in enumerate(ids)}
    return Classified(
        ontology=ontology_from_closure(ids, [classes.labels[term] for term in ids], closure),
        entities=_entities([classes.entities.get(term, ()) for term in ids], support),
        mouse=_mutants(mouse, rows),
        fish=_mutants(fish, rows),
    )


def _add_mouse(
    context: Context, classes: PhenotypeClasses, definitions: Mapping[str, Rewritten]
) -> Annotations:
    if not context.all("mp_ontology") and not context.all("mouse_phenotypes"):
        return {}
    stanzas = read_obo(context.one("mp_ontology"))
    mp = is_a_ontology(stanzas)
    classes.add_ontology(mp, definitions)
    normal = set(mp.descendants.take(mp.rows([_NORMAL_MOUSE])).values.tolist())
    rows = rows_by_id(mp, term_names(stanzas, mp))
    current = {term: mp.id_of(row) for term, row in rows.items() if row not in normal}
    genes: Annotations = {}
    for source in context.all("mouse_phenotypes"):
        for gene, terms in mouse_phenotypes(source).items():
            genes.setdefault(gene, set()).update(current[term] for term in terms if term in current)
    return genes


def _add_fish(context: Context, classes: PhenotypeClasses, support: Support) -> Annotations:
    genes: Annotations = {}
    for source in context.all("fish_phenotypes"):
        for gene, phenes in fish_phenotypes(source, support.labels).items():
            genes.setdefault(gene, set()).update(map(classes.add_fish_phenotype, phenes))
    return genes


def _add_curated_links(context: Context, classes: PhenotypeClasses) -> None:
    for source in context.all("phenotype_mappings"):
        for human, mouse in mapped_phenotypes(source):
            classes.add_mapping(human, mouse)
    for source in context.all("phenotype_entities"):
        for term, entity in stated_entities(source):
            if term in classes.labels:
                classes.add_entity(term, entity)


def _entities(named: Iterable[Iterable[str]], support: Support) -> PhenotypeEntities:
    neutral = ({support.neutral.get(entity, entity) for entity in entities} for entities in named)
    kept = [sorted(e for e in entities if prefix_of(e) in _ENTITY_PREFIXES) for entities in neutral]
    rows = {entity: row for row, entity in enumerate(sorted({e for entities in kept for e in entities}))}
    return PhenotypeEntities(
        np.array(list(rows), dtype=np.bytes_), Ragged.of([rows[e] for e in entities] for entities in kept)
    )


def _mutants(annotations: Annotations, rows: Mapping[str, int]) -> Mutants:
    genes = sorted(gene for gene, terms in annotations.items() if terms)
    return Mutants(
        Texts.of(genes), Ragged.of(sorted(rows[term] for term in annotations[gene]) for gene in genes)
    )
