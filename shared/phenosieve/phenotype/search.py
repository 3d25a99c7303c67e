"""Finds HPO terms and diseases by name: whole names, completions and near misses."""

import re
import unicodedata
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from enum import IntEnum
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from phenosieve.bundle.reader import Bundle
from phenosieve.columns import Ragged, array_table
from phenosieve.phenotype.diseases import diseases_of
from phenosieve.phenotype.ontology import PHENOTYPIC_ABNORMALITY, ontology_of, term_names_of

HPO_ID = re.compile(r"(?i)(?:https?://[\w./]{1,60}/|(?<![a-z]))HPO? ?[:_-]? ?([0-9]{7})(?![0-9])")
DISEASE_ID = re.compile(r"(?i)(?:(O?MIM|ORPHA(?:NET)?|DECIPHER) ?[:_#]? ?|#?(?=\d{6}\b))(?<!\d)(\d{1,7})\b")
_LONGEST_QUERY = 200
_MOST_WORDS = 12


class Standing(IntEnum):
    LABEL = 0
    EXACT_SYNONYM = 1
    FORMER_LABEL = 2
    LOOSE_SYNONYM = 3


@dataclass(frozen=True)
class Hit:
    id: str
    label: str
    matched: str | None = None  # the synonym, when that and not the label matched


class Named(NamedTuple):
    terms: list[int]  # several when the name is ambiguous
    exact: bool


@array_table
class _Names:
    """All the names of some things, terms or diseases."""

    text: list[str]
    owner: NDArray[np.int32]
    standing: NDArray[np.integer]
    obscurity: NDArray[np.floating]  # for each thing, 0 to about 3: breaks ties between like matches

    @cached_property
    def keys(self) -> list[str]:
        return _keys(self.text)

    def owners_of(self, name: str) -> Named:
        """Of the things with this very name, those for which it stands highest."""
        rows = self._rows_by_key.get(" ".join(_keys([name])), [])
        best = min((self.standing[row] for row in rows), default=0)
        owners = sorted({int(self.owner[row]) for row in rows if self.standing[row] == best})
        return Named(owners, bool(best <= Standing.EXACT_SYNONYM))

    def search(self, query: str, limit: int) -> list[int]:
        """The best name of each best thing, in which each word of the query begins a word."""
        words = _words(" ".join(_keys([query[:_LONGEST_QUERY]])))[:_MOST_WORDS]
        return self._best(words, limit) or self._best([self._corrected(word) for word in words], limit)

    def similar(self, query: str, limit: int) -> list[int]:
        """As `search`, also with a word left out; names that differ from the query in fewer words lead."""
        rows = self.search(query, limit)
        words = [self._corrected(word) for word in _words(" ".join(_keys([query[:_LONGEST_QUERY]])))]
        if len(words) > (2 if rows else 1) and len(words) <= _MOST_WORDS:
            rows += [row for n in range(len(words)) for row in self._best(words[:n] + words[n + 1 :], 1)]
            rows.sort(key=lambda row: len(set(words) ^ set(_words(self.keys[row]))))
        best: dict[int, int] = {}
        for row in rows:
            best.setdefault(int(self.owner[row]), row)
        return list(best.values())[:limit]

    def _best(self, words: list[str], limit: int) -> list[int]:
        if not words:
            return []
        vocabulary, names_with, first_word, word_count = self._index
        found, whole = np.zeros((2, len(self.text)), dtype=np.int8)
        for word in words:
            low, high = bisect_left(vocabulary, word), bisect_left(vocabulary, word + "\uffff")
            found[names_with.values[names_with.offsets[low] : names_with.offsets[high]]] += 1
            if low < high and vocabulary[low] == word:
                whole[names_with[low]] += 1
        rows = np.flatnonzero(found == len(words))
        low, high = bisect_left(vocabulary, words[0]), bisect_left(vocabulary, words[0] + "\uffff")
        starts_alike = (first_word[rows] >= low) & (first_word[rows] < high)
        spare_words = np.abs(word_count[rows] - len(words))
        is_the_name = (whole[rows] == len(words)) & (spare_words == 0)
        cost = 0.6 * spare_words - 0.7 * starts_alike - 0.5 * whole[rows] / len(words) - 10 * is_the_name
        cost += 0.5 * self.standing[rows] + self.obscurity[self.owner[rows]] * np.where(is_the_name, 0.1, 1)
        rows = rows[np.argsort(cost, kind="stable")]
        return [int(row) for row in rows[np.sort(np.unique(self.owner[rows], return_index=True)[1])[:limit]]]

    def _corrected(self, word: str) -> str:
        from difflib import get_close_matches

        vocabulary = self._index[0]
        after = bisect_left(vocabulary, word)
        if after < len(vocabulary) and vocabulary[after].startswith(word):
            return word
        initial = vocabulary[bisect_left(vocabulary, word[0]) : bisect_left(vocabulary, word[0] + "\uffff")]
        return next(iter(get_close_matches(word, initial, 1, 0.75)), word)

    @cached_property
    def _rows_by_key(self) -> dict[str, list[int]]:
        rows = defaultdict(list)
        for row, key in enumerate(self.keys):
            rows[key].append(row)
        return rows

    @cached_property
    def _index(self) -> tuple[list[str], Ragged, NDArray[np.int32], NDArray[np.int64]]:
        """The sorted words, the names that hold each, and each name's first word and count of words."""
        names = [_words(key) or [""] for key in self.keys]
        vocabulary = sorted({word for name in names for word in name})
        number = {word: row for row, word in enumerate(vocabulary)}
        words = Ragged.of(map(number.__getitem__, name) for name in names)
        return vocabulary, words.inverted(len(vocabulary)), words.values[words.offsets[:-1]], words.lengths()


def _keys(names: Sequence[str]) -> list[str]:
    """Names without case, accents, hyphens or odd spacing; done on all at once, for speed."""
    text = unicodedata.normalize("NFKD", "\n".join(names).casefold())
    text = re.sub("[\u0300-\u036f'\u2019\"]", "", text).replace(",", " , ")
    text = re.sub("[-_\u2010-\u2015]", " ", text)
    return [" ".join(line.split()) for line in text.split("\n")]


def _words(key: str) -> list[str]:
    return re.findall(r"\w+", key)


def _term_names(bundle: Bundle) -> _Names:
    def gather() -> _Names:
        ontology, names = ontology_of(bundle), term_names_of(bundle)
        former = np.flatnonzero((names.replacement >= 0) & (np.diff(names.retired_label.offsets) > 0))
        standing = (
            np.full(len(ontology), Standing.LABEL),
            np.where(names.synonym_is_exact, Standing.EXACT_SYNONYM, Standing.LOOSE_SYNONYM),
            np.full(len(former), Standing.FORMER_LABEL),
        )
        diseases = np.bincount(diseases_of(bundle).terms.values, minlength=len(ontology))
        obscurity = 4.0 - np.log10(1 + diseases)
        obscurity[ontology.descendants.take(ontology.rows([PHENOTYPIC_ABNORMALITY])).values] -= 1
        return _Names(
            [
                *ontology.label.tolist(),
                *names.synonym.tolist(),
                *(names.retired_label[row] for row in former),
            ],
            np.concatenate((np.arange(len(ontology)), names.synonym_term, names.replacement[former])),
            np.concatenate(standing),
            obscurity,
        )

    return bundle.remember("term names", gather)


def _disease_names(bundle: Bundle) -> _Names:
    def gather() -> _Names:
        diseases = diseases_of(bundle)
        rows = np.arange(len(diseases), dtype=np.int32)
        obscurity = 1 / np.sqrt(1 + diseases.terms.lengths())
        return _Names(diseases.name.tolist(), rows, np.zeros_like(rows), obscurity)

    return bundle.remember("disease names", gather)


def terms_named(bundle: Bundle, name: str) -> Named:
    return _term_names(bundle).owners_of(name)


def diseases_named(bundle: Bundle, name: str) -> list[int]:
    return _disease_names(bundle).owners_of(name).terms


def similar_terms(bundle: Bundle, name: str, limit: int = 3) -> list[int]:
    names = _term_names(bundle)
    return [int(names.owner[row]) for row in names.similar(name, limit)]


def disease_id(written: re.Match[str]) -> str:
    """From a match of `DISEASE_ID`; a bare number of six digits is OMIM's."""
    prefix = (written[1] or "OMIM").upper()
    return f"{ {'MIM': 'OMIM', 'ORPHANET': 'ORPHA'}.get(prefix, prefix) }:{written[2]}"


def search_terms(bundle: Bundle, query: str, limit: int = 10) -> list[Hit]:
    """By label, synonym or id, whole or begun; a misspelled word is mended when nothing matches."""
    ontology = ontology_of(bundle)
    if typed := re.fullmatch(r"(?i)\s*(?:HPO? ?[:_]? ?)?([0-9]{1,7})\s*", query):
        retired = term_names_of(bundle)
        whole = f"HP:{typed[1]:0>7}"
        replaced = retired.replacement[(retired.retired_id == whole.encode()) & (retired.replacement >= 0)]
        terms = dict.fromkeys(
            [*ontology.rows([whole]), *replaced, *_begun(ontology.id, f"HP:{typed[1]}", limit)]
        )
        return [Hit(ontology.id_of(term), ontology.label[term]) for term in terms][:limit]
    names = _term_names(bundle)
    rows = names.search(query, limit)
    return [
        Hit(ontology.id_of(term), ontology.label[term], names.text[row] if names.standing[row] else None)
        for row, term in zip(rows, names.owner[rows], strict=True)
    ]


def search_diseases(bundle: Bundle, query: str, limit: int = 10) -> list[Hit]:
    diseases = diseases_of(bundle)
    if typed := DISEASE_ID.fullmatch(query.strip()):
        rows = _begun(diseases.id, disease_id(typed), limit)
    else:
        rows = _disease_names(bundle).search(query, limit)
    return [Hit(diseases.id_of(row), diseases.name[row]) for row in rows]


def _begun(sorted_ids: NDArray[np.bytes_], start: str, limit: int) -> list[int]:
    return [int(row) for row in np.flatnonzero(np.strings.startswith(sorted_ids, start.encode()))[:limit]]
