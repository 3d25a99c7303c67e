"""What alleles do to genes, in Sequence Ontology terms."""

from phenosieve.variants.consequences.genes import effects_of
from phenosieve.variants.consequences.transcripts import effects_on

__all__ = ["effects_of", "effects_on"]
