"""What is known of each gene in each of OVA's domains."""

from enum import Enum, IntFlag

import numpy as np
from numpy.typing import NDArray

from phenosieve.bundle.reader import Bundle
from phenosieve.columns import Ragged, array_table, spans

EXPRESSION_TABLE = "ova/expression"
DISEASE_CLASSES_TABLE = "ova/disease_classes"


class Domain(Enum):
    """The value is the name of the domain's ontology in the bundle."""

    PROCESS = "go_process"
    FUNCTION = "go_function"
    COMPONENT = "go_component"
    HUMAN_PHENOTYPE = "hp"
    MODEL_PHENOTYPE = "model_phenotype"
    ANATOMY = "uberon"
    PATHWAY = "pathway"
    DISEASE = "doid"

    @property
    def label(self) -> str:
        return self.name.lower().replace("_", " ")

    @property
    def profiles_table(self) -> str:
        return f"ova/profiles/{self.value}"

    @property
    def vectors_table(self) -> str:
        return f"ova/vectors/{self.value}"

    @property
    def links_table(self) -> str:
        return f"ova/links/{self.value}"


# These follow from the genes' human diseases; the others say nothing of them.
HUMAN_DISEASE_DOMAINS = (Domain.HUMAN_PHENOTYPE, Domain.DISEASE)


class Origin(IntFlag):
    DIRECT = 1
    MOUSE = 2
    FISH = 4
    NEIGHBOURS = 8


@array_table
class GeneProfiles:
    """Each gene's most specific terms: its own, its orthologs', and those enriched among its interactors."""

    terms: Ragged
    origin: NDArray[np.uint8]  # along terms.values: Origin

    def of(self, genes: NDArray[np.integer]) -> "GeneProfiles":
        terms = self.terms.take(genes)
        return GeneProfiles(terms, self.origin[spans(self.terms.offsets[genes], terms.lengths())])


@array_table
class GeneVectors:
    """Each gene as a unit vector over its own and its orthologs' terms, with their ancestors."""

    terms: Ragged  # without those too common to tell genes apart
    rarity: NDArray[np.float32]  # for each term, -ln(share of annotated genes under it); 0 when left out
    length: NDArray[np.float32]  # for each gene, the norm of its terms' rarities; 0 when it has none
    mean: NDArray[np.float32]  # for each term: the mean vector of the annotated genes

    def centroid(self, genes: NDArray[np.integer], weights: NDArray[np.float32]) -> NDArray[np.float32]:
        """For each term: the weighted sum of the genes' vectors."""
        terms = self.terms.take(genes)
        shares = np.repeat(weights / np.maximum(self.length[genes], 1e-9), terms.lengths())
        return (np.bincount(terms.values, shares, len(self.rarity)) * self.rarity).astype(np.float32)

    def project(self, genes: NDArray[np.integer], direction: NDArray[np.float32]) -> NDArray[np.float32]:
        """Each gene's dot product with `direction`; NaN for a gene without terms."""
        terms, length = self.terms.take(genes), self.length[genes]
        sums = terms.reduce(np.add, (direction * self.rarity).take(terms.values))
        return np.asarray(sums / np.where(length > 0, length, np.nan), dtype=np.float32)


@array_table
class Expression:
    pattern: NDArray[np.float32]  # [genes, tissues]: centred log TPM, whitened, as a unit vector; 0 if silent
    level: NDArray[np.float32]  # for each gene, its mean log2(TPM + 1); NaN when not measured


def domains_of(bundle: Bundle) -> list[Domain]:
    return [domain for domain in Domain if bundle.has(domain.profiles_table)]


def expression_of(bundle: Bundle) -> Expression | None:
    return bundle.table(Expression, EXPRESSION_TABLE) if bundle.has(EXPRESSION_TABLE) else None
