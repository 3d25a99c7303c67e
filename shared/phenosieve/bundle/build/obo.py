"""Reads OBO files."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from phenosieve.bundle.build.sources import Source
from phenosieve.columns import Texts
from phenosieve.errors import InputError
from phenosieve.phenotype.ontology import Ontology, TermNames

Stanzas = Mapping[str, dict[str, Any]]


def read_obo(source: Source) -> Stanzas:
    """Each term's tags, by id; obsolete terms too."""
    from obonet.read import get_sections  # brings in networkx, which is slow to import

    try:
        with source.text() as lines:
            _, terms, _, _ = get_sections(lines)
    except ValueError as error:
        raise InputError(f"{source.name} is not an OBO file: {error}") from error
    return {term["id"]: term for term in terms}


def is_current(stanza: Mapping[str, Any]) -> bool:
    return stanza.get("is_obsolete") != "true"


def is_a_ontology(stanzas: Stanzas) -> Ontology:
    ids = sorted(term for term, stanza in stanzas.items() if is_current(stanza))
    row = {term: number for number, term in enumerate(ids)}
    parents = [[row[parent] for parent in stanzas[term].get("is_a", []) if parent in row] for term in ids]
    return Ontology.of(ids, [stanzas[term].get("name", term) for term in ids], parents)


def term_names(stanzas: Stanzas, ontology: Ontology) -> TermNames:
    row = {term.decode(): number for number, term in enumerate(ontology.id.tolist())}
    synonyms = [
        (text.replace('\\"', '"'), number, scope.split()[:1] == ["EXACT"])
        for term, number in row.items()
        for text, _, scope in (
            tag[1:].rpartition('" ') for tag in map(_without_xrefs, stanzas[term].get("synonym", []))
        )
    ]
    retired = {old: ("", number) for term, number in row.items() for old in stanzas[term].get("alt_id", [])}
    for term, stanza in stanzas.items():
        if not is_current(stanza):
            successors = [row[new] for new in stanza.get("replaced_by", []) if new in row]
            label = stanza.get("name", "").removeprefix("obsolete ")
            retired[term] = (label, successors[0] if successors else retired.get(term, ("", -1))[1])
    ids = sorted(set(retired) - set(row))
    return TermNames(
        synonym=Texts.of(text for text, _, _ in synonyms),
        synonym_term=np.array([number for _, number, _ in synonyms], dtype=np.int32),
        synonym_is_exact=np.array([exact for _, _, exact in synonyms], dtype=bool),
        retired_id=np.array(ids, dtype=np.bytes_),
        retired_label=Texts.of(retired[term][0] for term in ids),
        replacement=np.array([retired[term][1] for term in ids], dtype=np.int32),
    )


def _without_xrefs(synonym: str) -> str:
    return synonym.rpartition(" [")[0] or synonym


def rows_by_id(ontology: Ontology, names: TermNames) -> dict[str, int]:
    """Current ids, and retired ones that have a replacement."""
    retired = zip(names.retired_id.tolist(), names.replacement.tolist(), strict=True)
    current = ((term, row) for row, term in enumerate(ontology.id.tolist()))
    return {term.decode(): row for term, row in (*retired, *current) if row >= 0}
