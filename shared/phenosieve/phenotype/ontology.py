"""An ontology as arrays. A term is its row here."""

from collections.abc import Sequence
from graphlib import TopologicalSorter
from typing import Self

import numpy as np
from numpy.typing import NDArray

from phenosieve.bundle.reader import Bundle
from phenosieve.columns import Ragged, Texts, array_table, distinct

HPO = "hp"
PHENOTYPIC_ABNORMALITY = "HP:0000118"


@array_table
class Ontology:
    id: NDArray[np.bytes_]  # sorted
    label: Texts
    parents: Ragged
    ancestors: Ragged  # with the term itself
    descendants: Ragged  # with the term itself

    @classmethod
    def of(cls, ids: Sequence[str], labels: Sequence[str], parents: Sequence[Sequence[int]]) -> Self:
        """`ids` must be sorted, and `parents` free of cycles."""
        closure: list[set[int]] = [{term} for term in range(len(ids))]
        for term in TopologicalSorter(dict(enumerate(parents))).static_order():
            closure[term].update(*(closure[parent] for parent in parents[term]))
        ancestors = Ragged.of(map(sorted, closure))
        return cls(
            np.array(ids, dtype=np.bytes_),
            Texts.of(labels),
            Ragged.of(parents),
            ancestors,
            ancestors.inverted(len(ids)),
        )

    def __len__(self) -> int:
        return len(self.id)

    def find(self, term_id: str) -> int | None:
        key = term_id.encode()
        row = int(np.searchsorted(self.id, key))
        return row if row < len(self) and self.id[row] == key else None

    def rows(self, term_ids: Sequence[str]) -> NDArray[np.int32]:
        """The rows of those ids that the ontology has."""
        return np.array([row for row in map(self.find, term_ids) if row is not None], dtype=np.int32)

    def id_of(self, term: int | np.integer) -> str:
        return bytes(self.id[term]).decode()

    def depths(self, terms: NDArray[np.int32]) -> NDArray[np.int64]:
        """How many ancestors each has, itself included."""
        return self.ancestors.offsets[terms + 1] - self.ancestors.offsets[terms]

    def closed(self, term_sets: Ragged) -> Ragged:
        """Each set with all its terms' ancestors, sorted and without repeats."""
        lineages = self.ancestors.take(term_sets.values)
        pairs = distinct(term_sets.owners()[lineages.owners()] * len(self) + lineages.values)
        return Ragged.from_pairs(pairs // len(self), pairs % len(self), len(term_sets))


@array_table
class TermNames:
    """Other ways to name the terms of an ontology."""

    synonym: Texts
    synonym_term: NDArray[np.int32]
    synonym_is_exact: NDArray[np.bool_]
    retired_id: NDArray[np.bytes_]  # alternative and obsolete ids, sorted
    retired_label: Texts  # empty for an alternative id
    replacement: NDArray[np.int32]  # -1 when the ontology names none


def ontology_of(bundle: Bundle, name: str = HPO) -> Ontology:
    return bundle.table(Ontology, f"ontology/{name}")


def term_names_of(bundle: Bundle, name: str = HPO) -> TermNames:
    return bundle.table(TermNames, f"names/{name}")
