"""Which patient term matched which of a gene's phenotypes, and through which common ancestor."""

from collections.abc import Sequence

from phenosieve.bundle.reader import Bundle
from phenosieve.case.patient import Term
from phenosieve.phenotype.ontology import Ontology, ontology_of
from phenosieve.phenotype.phenomenet import MODEL_ORGANISMS, PHENOMENET, Species, TermRows, species_matches
from phenosieve.results.model import TermMatch


def term_matches(
    bundle: Bundle, hpo_rows: TermRows, gene: int, species: Sequence[Species] = MODEL_ORGANISMS
) -> list[TermMatch]:
    hpo, phenomenet = ontology_of(bundle), ontology_of(bundle, PHENOMENET)
    return [
        TermMatch(
            species=match.species,
            patient_term=term_of(hpo, match.query),
            matched_term=term_of(phenomenet, match.term),
            common_ancestor=term_of(phenomenet, match.ancestor),
            similarity=round(match.similarity, 4),
        )
        for match in species_matches(bundle, hpo_rows, gene, species)
    ]


def term_of(ontology: Ontology, row: int) -> Term:
    return Term(id=ontology.id_of(row), label=ontology.label[row])
