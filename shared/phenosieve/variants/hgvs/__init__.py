"""HGVS descriptions, as far as the bundle's sequence allows."""

from phenosieve.bundle.reader import Bundle
from phenosieve.variants.alleles import Alleles
from phenosieve.variants.edits import edits_of
from phenosieve.variants.effects import Effects
from phenosieve.variants.hgvs.nucleotide import nucleotide_descriptions
from phenosieve.variants.hgvs.protein import protein_descriptions


def hgvs_of(bundle: Bundle, alleles: Alleles, effects: Effects) -> tuple[list[str | None], list[str | None]]:
    """Row for row, such as `NM_000141.5:c.1694A>C` and `p.(Glu565Ala)`; None where none applies."""
    edits = edits_of(alleles)
    return (
        nucleotide_descriptions(bundle, alleles, edits, effects),
        protein_descriptions(bundle, alleles, edits, effects),
    )
