"""Finds the HPO terms that a user's text or a phenopacket names."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from phenosieve.bundle.reader import Bundle
from phenosieve.case.findings import Findings, did_you_mean, quoted
from phenosieve.case.limits import MAX_TERM_CHARACTERS, MAX_TERMS, check_size
from phenosieve.case.patient import Term
from phenosieve.case.tables import stated_lines
from phenosieve.errors import InputError
from phenosieve.phenotype.ontology import Ontology, ontology_of, term_names_of
from phenosieve.phenotype.search import HPO_ID, similar_terms, terms_named

_MOST_COMMAS = 4  # in one label
_PUNCTUATION = " \"'\u2018\u2019\u201c\u201d[]!:=-\u2013*\u2022."


@dataclass(frozen=True)
class TermReader:
    """Gives rows of the ontology, and leaves warnings and problems in `findings`."""

    bundle: Bundle
    findings: Findings

    @cached_property
    def ontology(self) -> Ontology:
        return ontology_of(self.bundle)

    def describe(self, term: int) -> str:
        return f"{self.ontology.id_of(term)} ({self.ontology.label[term]})"

    def typed(self, entries: list[str], field: str) -> list[int]:
        """What cannot be read is a problem: the user can mend it."""
        terms: list[int] = []
        with self.findings.about(field):
            text = "\n".join(entries)
            check_size(text, MAX_TERM_CHARACTERS, "characters in the list of phenotypes")
            parts = [part for line in stated_lines(text) for part in re.split(r"[;|\t]", line)]
            pieces = [[piece for piece in part.split(",") if piece.strip(_PUNCTUATION)] for part in parts]
            check_size(HPO_ID.findall(text), MAX_TERMS, "phenotypes")
            check_size([piece for part in pieces for piece in part], 2 * MAX_TERMS, "phenotypes")
            for item in (item for part in pieces for item in self._items(part)):
                with self.findings.about(field):
                    terms += self._read_item(item)
            check_size(set(terms), MAX_TERMS, "phenotypes")
        return terms

    def from_phenopacket(self, features: list[Term]) -> list[int]:
        """A labelled term may just be newer than the bundle's HPO, which the user cannot mend."""
        terms: list[int] = []
        for feature in features:
            with self.findings.about("phenopacket"):
                terms += self._read_feature(feature)
        return terms

    def _read_feature(self, feature: Term) -> list[int]:
        written = HPO_ID.fullmatch(feature.id.strip())
        if written and (term := self._by_id(f"HP:{written[1]}")) is not None:
            return [term]
        if not feature.label.strip():
            raise InputError(self._unknown_id(f"HP:{written[1]}" if written else quoted(feature.id)))
        unknown = f"The phenopacket's {quoted(f'{feature.id} {feature.label}')} is not in {self._release}"
        named = terms_named(self.bundle, feature.label)
        if len(named.terms) == 1 and named.exact:
            self.findings.warnings.append(f"{unknown}; its label names {self.describe(named.terms[0])}.")
            return named.terms
        self.findings.warnings.append(f"{unknown}, and was set aside.")
        return []

    def _items(self, pieces: list[str]) -> Iterator[str]:
        """Commas separate terms, except where the longest run of pieces that spells a name holds them."""
        start = 0
        while start < len(pieces):
            stops = range(min(len(pieces), start + _MOST_COMMAS + 1), start + 1, -1)
            stop = next((stop for stop in stops if self._is_one_name(pieces[start:stop])), start + 1)
            yield ",".join(pieces[start:stop])
            start = stop

    def _is_one_name(self, pieces: list[str]) -> bool:
        return all(map(_words, pieces)) and bool(terms_named(self.bundle, _words(",".join(pieces))).terms)

    def _read_item(self, item: str) -> list[int]:
        terms = []
        for digits in HPO_ID.findall(item):
            if (term := self._by_id(f"HP:{digits}")) is None:
                self.findings.refuse("hpo", self._unknown_id(f"HP:{digits}"))
            else:
                terms.append(term)
        words = _words(item)
        if not words or (HPO_ID.search(item) and not terms):
            return terms
        if set(terms_named(self.bundle, words).terms) & set(terms):
            return terms  # an id with its label
        return [*terms, self._by_name(words)]

    def _by_id(self, term_id: str) -> int | None:
        if (term := self.ontology.find(term_id)) is not None:
            return term
        retired = self._retired(term_id)
        term = -1 if retired is None else int(term_names_of(self.bundle).replacement[retired])
        if term < 0:
            return None
        self.findings.warnings.append(
            f"{term_id} is obsolete or an alternative id: read as {self.describe(term)}."
        )
        return term

    def _retired(self, term_id: str) -> int | None:
        rows = np.flatnonzero(term_names_of(self.bundle).retired_id == term_id.encode())
        return int(rows[0]) if len(rows) else None

    def _by_name(self, name: str) -> int:
        named = terms_named(self.bundle, name)
        if len(named.terms) > 1:
            choices = " or ".join(map(self.describe, named.terms))
            raise InputError(f"{quoted(name)} may be {choices}: give the id.")
        if not named.terms:
            raise InputError(f"{quoted(name)} is not a term of {self._release}.{self._hint(name)}")
        if not named.exact:
            self.findings.warnings.append(f"{quoted(name)} was read as {self.describe(named.terms[0])}.")
        return named.terms[0]

    def _unknown_id(self, term_id: str) -> str:
        if (retired := self._retired(term_id)) is None:
            return f"{term_id} is not a term of {self._release}."
        label = term_names_of(self.bundle).retired_label[retired]
        return f"{term_id} ({label}) is obsolete, and HPO names no replacement.{self._hint(label)}"

    def _hint(self, name: str) -> str:
        if re.match(r"(?i)(o?mim|orpha)", name):
            return " Give a disease with --disease."
        if re.match(r"(?i)hpo?[\W_]*\w?\d|\d+$", name):
            return " An id is HP: and seven digits."
        if re.match(r"(?i)(no|not|without|excluded)\b", name):
            return " Give what the patient lacks with --excluded."
        similar = similar_terms(self.bundle, name) if self.findings.has_room else []
        return did_you_mean(map(self.describe, similar))

    @property
    def _release(self) -> str:
        releases = [source.release for source in self.bundle.info.sources if source.kind == "hpo_ontology"]
        return f"HPO {releases[0]}" if releases and releases[0] else "the bundle's HPO"


def _words(item: str) -> str:
    """What is left of `Seizure (HP:0001250)` or `HP:0001250 ! Seizure` without the id."""
    words = re.sub(r"\(\s*\)", "", HPO_ID.sub(" ", item)).strip(_PUNCTUATION)
    return words[1:-1] if words.startswith("(") and words.endswith(")") else words
