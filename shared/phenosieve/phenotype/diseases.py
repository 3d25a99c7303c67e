"""HPO's diseases, their phenotypes and their genes. A disease is its row here."""

from enum import IntEnum, IntFlag

import numpy as np
from numpy.typing import NDArray

from phenosieve.bundle.reader import Bundle
from phenosieve.columns import Ragged, Texts, array_table, distinct

DISEASES_TABLE = "diseases"


class DiseaseMode(IntFlag):
    DOMINANT = 1
    RECESSIVE = 2
    X_DOMINANT = 4
    X_RECESSIVE = 8
    Y_LINKED = 16
    MITOCHONDRIAL = 32
    CONTIGUOUS_GENES = 64
    SOMATIC = 128
    MULTIFACTORIAL = 256


class Link(IntEnum):
    """How a gene is tied to a disease."""

    UNKNOWN = 0
    MENDELIAN = 1
    POLYGENIC = 2


@array_table
class Diseases:
    id: NDArray[np.bytes_]  # OMIM:, ORPHA: or DECIPHER: ids, sorted
    name: Texts
    modes: NDArray[np.uint16]  # DiseaseMode
    terms: Ragged  # the phenotypic abnormalities seen in the disease
    frequency: NDArray[np.float32]  # along terms.values: share of patients, NaN when not stated
    patients: NDArray[np.int32]  # along terms.values: how many were examined, 0 when not stated
    absent_terms: Ragged
    course_terms: Ragged  # onset and clinical course
    genes: Ragged
    link: NDArray[np.uint8]  # along genes.values: Link

    def __len__(self) -> int:
        return len(self.id)

    def find(self, disease_id: str) -> int | None:
        rows = np.flatnonzero(self.id == disease_id.encode())
        return int(rows[0]) if len(rows) else None

    def id_of(self, disease: int | np.integer) -> str:
        return bytes(self.id[disease]).decode()

    def terms_by_gene(self, gene_count: int) -> Ragged:
        """For each gene, the terms of all its diseases."""
        linked = self.terms.take(self.genes.owners())
        width = int(self.terms.values.max(initial=0)) + 1
        pairs = distinct(self.genes.values[linked.owners()].astype(np.int64) * width + linked.values)
        return Ragged.from_pairs(pairs // width, pairs % width, gene_count)


def diseases_of(bundle: Bundle) -> Diseases:
    return bundle.table(Diseases, DISEASES_TABLE)
