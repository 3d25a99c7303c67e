"""Information content (IC): the port that serves it, and its form in a bundle."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol

import numpy as np
from numpy.typing import NDArray

from phenosieve.bundle.reader import Bundle
from phenosieve.columns import Ragged, array_table
from phenosieve.phenotype.ontology import Ontology, ontology_of

# An IC table is named `<ontology>.<how it was counted>`.
HPO_BY_DISEASE = "hp.disease"
HPO_BY_GENE = "hp.gene"


@array_table
class InformationContent:
    ic: NDArray[np.float32]  # for each term, in nats


@array_table
class Lineage:
    """A term, with its ancestors (itself among them) and their IC."""

    term: int
    ancestors: NDArray[np.int32]
    ic: NDArray[np.float32]

    @property
    def own_ic(self) -> float:
        return float(self.ic[self.ancestors == self.term][0])


class ICTables(Protocol):
    def lineages(self, table: str, terms: Sequence[int]) -> list[Lineage]:
        """One for each term, in the order given."""


@dataclass(frozen=True)
class BundleICTables:
    bundle: Bundle

    def lineages(self, table: str, terms: Sequence[int]) -> list[Lineage]:
        return lineages(ontology_of_table(self.bundle, table), ic_of(self.bundle, table), terms)


def lineages(ontology: Ontology, ic: NDArray[np.float32], terms: Sequence[int]) -> list[Lineage]:
    return [Lineage(int(term), ontology.ancestors[term], ic[ontology.ancestors[term]]) for term in terms]


def ic_table_names(bundle: Bundle) -> list[str]:
    return sorted({name.split("/")[1] for name in bundle.files_under("ic")})


def ic_of(bundle: Bundle, table: str) -> NDArray[np.float32]:
    return bundle.table(InformationContent, f"ic/{table}").ic


def ontology_of_table(bundle: Bundle, table: str) -> Ontology:
    return ontology_of(bundle, table.partition(".")[0])


def corpus_ic(ontology: Ontology, corpus: Ragged) -> InformationContent:
    """Resnik's -ln(share of annotated items under a term). An unused term counts as used once."""
    counts = np.bincount(ontology.closed(corpus).values, minlength=len(ontology))
    items = max(int(np.count_nonzero(corpus.lengths())), 1)
    return InformationContent(np.log(items / np.maximum(counts, 1)).astype(np.float32))
