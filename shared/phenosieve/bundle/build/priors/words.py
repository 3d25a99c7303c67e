"""Indexes profiles by the words of their terms: "renal cyst" and "renal failure" share little else."""

import re
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from phenosieve.columns import Ragged, distinct
from phenosieve.phenotype.diseases import Diseases
from phenosieve.phenotype.ontology import Ontology
from phenosieve.scoring.default.profiles import Links

_STEM_LETTERS = 7
_WORD = re.compile(r"[a-z]{3,}")
_EMPTY_WORDS = {"the", "and", "with", "abnorma", "morphol", "physiol", "concent", "circula", "level"}


@dataclass(frozen=True)
class Words:
    of_term: Ragged
    holders: Ragged
    namers: Ragged
    ic: NDArray[np.float32]


def index_words(ontology: Ontology, diseases: Diseases, links: Links, profile_terms: Ragged) -> Words:
    labels = [_stems(label) for label in ontology.label.tolist()]
    rows = {stem: row for row, stem in enumerate(sorted(set().union(*labels)))}
    of_term = Ragged.of(sorted(rows[stem] for stem in stems) for stems in labels)
    of_disease = Ragged.of(
        sorted(rows[s] for s in _stems(name) if s in rows) for name in diseases.name.tolist()
    )

    def index(profile: NDArray[np.integer], words: Ragged) -> Ragged:
        pairs = distinct(words.values.astype(np.int64) * len(profile_terms) + profile[words.owners()])
        return Ragged.from_pairs(pairs // len(profile_terms), pairs % len(profile_terms), len(rows))

    holders = index(profile_terms.owners(), of_term.take(profile_terms.values))
    in_hpo = links[links.disease >= 0]
    namers = index(
        np.concatenate((in_hpo.disease_profile, in_hpo.gene_profile)),
        of_disease.take(np.tile(in_hpo.disease, 2)),
    )
    ic = np.log((len(profile_terms) + 2) / (holders.lengths() + 2)).astype(np.float32)
    return Words(of_term, holders, namers, ic)


def _stems(text: str) -> set[str]:
    return {word.removesuffix("s")[:_STEM_LETTERS] for word in _WORD.findall(text.lower())} - _EMPTY_WORDS
