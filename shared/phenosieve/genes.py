"""The bundle's genes. Everywhere else a gene is its row in this table."""

from enum import IntEnum
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from phenosieve.bundle.reader import Bundle
from phenosieve.columns import Texts, array_table

GENES_TABLE = "genes"
CONSTRAINT_TABLE = "constraint"


class Locus(IntEnum):
    OTHER = 0
    PROTEIN_CODING = 1
    SMALL_RNA = 2
    LONG_RNA = 3
    PSEUDOGENE = 4


@array_table
class Genes:
    """HGNC's approved genes, in the order of their symbols."""

    symbol: Texts
    name: Texts
    hgnc: NDArray[np.int32]
    entrez: NDArray[np.int32]  # 0 when unknown
    ensembl: Texts
    uniprot: Texts  # accessions, separated by spaces
    mgi: Texts  # ids of mouse orthologs, separated by spaces
    locus: NDArray[np.uint8]  # Locus
    old_symbol: Texts  # previous symbols and aliases that name one gene only
    old_symbol_gene: NDArray[np.int32]

    def __len__(self) -> int:
        return len(self.hgnc)

    def find(self, symbol: str) -> int | None:
        """By current, previous or alias symbol, in any case."""
        return self._by_symbol.get(symbol.upper())

    @cached_property
    def by_entrez(self) -> dict[int, int]:
        return {entrez: gene for gene, entrez in enumerate(self.entrez.tolist()) if entrez}

    @cached_property
    def by_hgnc(self) -> dict[int, int]:
        return {hgnc: gene for gene, hgnc in enumerate(self.hgnc.tolist())}

    @cached_property
    def _by_symbol(self) -> dict[str, int]:
        old = zip(self.old_symbol.tolist(), self.old_symbol_gene.tolist(), strict=True)
        current = ((symbol, gene) for gene, symbol in enumerate(self.symbol.tolist()))
        return {symbol.upper(): gene for symbol, gene in (*old, *current)}


@array_table
class Constraint:
    """gnomAD's measures for each gene; NaN where it has none."""

    pli: NDArray[np.float32]
    loeuf: NDArray[np.float32]
    missense_z: NDArray[np.float32]
    observed_missense: NDArray[np.float32]
    observed_lof: NDArray[np.float32]
    recessive_probability: NDArray[np.float32]


def genes_of(bundle: Bundle) -> Genes:
    return bundle.table(Genes, GENES_TABLE)


def constraint_of(bundle: Bundle) -> Constraint | None:
    return bundle.table(Constraint, CONSTRAINT_TABLE) if bundle.has(CONSTRAINT_TABLE) else None
