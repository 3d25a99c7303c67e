"""What curators add to the definitions: MP-HP mappings, and the entities of HP terms."""

from collections import Counter, defaultdict
from collections.abc import Iterator

from phenosieve.bundle.build.phenomenet.expressions import id_of_iri, prefix_of
from phenosieve.bundle.build.phenomenet.phene import PHENOTYPE_PREFIXES
from phenosieve.bundle.build.phenomenet.support import mappings
from phenosieve.bundle.build.sources import Source

_EXACT = ("skos:exactMatch", "semapv:crossSpeciesExactMatch")


def mapped_phenotypes(source: Source) -> list[tuple[str, str]]:
    """The HP and MP terms that an SSSOM table matches exactly, directly or by way of a uPheno class.

    A term with several exact matches is left out: it would make them equal to each other.
    """
    groups: dict[str, set[str]] = defaultdict(set)
    for subject, predicate, other in mappings(source):
        if predicate in _EXACT:
            groups[subject] |= {term for term in (subject, other) if prefix_of(term) in PHENOTYPE_PREFIXES}
    uses = Counter(term for group in groups.values() for term in group)
    return [
        (min(group), max(group))
        for group in groups.values()
        if sorted(map(prefix_of, group)) == list(PHENOTYPE_PREFIXES)
        and all(uses[term] == 1 for term in group)
    ]


def stated_entities(source: Source) -> Iterator[tuple[str, str]]:
    """Each phenotype and an entity that it affects."""
    for row in source.rows({"term": "hp_id", "entity": "filler_id"}, delimiter=","):
        yield id_of_iri(row["term"]), id_of_iri(row["entity"])
