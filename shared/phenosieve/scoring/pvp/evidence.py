"""Which patient term matched which of a gene's phenotypes, and through which common ancestor."""

from collections.abc import Iterable, Sequence
from functools import cache, partial

from phenosieve.bundle.reader import Bundle
from phenosieve.case.patient import Term
from phenosieve.phenotype.information import BundleICTables
from phenosieve.phenotype.ontology import Ontology, ontology_of
from phenosieve.phenotype.phenomenet import (
    MODEL_ORGANISMS,
    PHENOMENET,
    Species,
    TermRows,
    gene_phenotypes_of,
    has_phenomenet,
    patient_lineages,
)
from phenosieve.phenotype.similarity import Matcher
from phenosieve.results.model import TermMatch


def term_matches(
    bundle: Bundle, hpo_rows: TermRows, genes: Iterable[int], species: Sequence[Species] = MODEL_ORGANISMS
) -> list[list[TermMatch]]:
    """For each gene, species and patient term: the nearest phenotype, if any is related at all."""
    if not has_phenomenet(bundle):
        return [[] for _ in genes]
    phenomenet, phenotypes = ontology_of(bundle, PHENOMENET), gene_phenotypes_of(bundle)
    query = patient_lineages(bundle, BundleICTables(bundle), hpo_rows)
    nearest, named = Matcher(phenomenet, query), cache(partial(term_of, phenomenet))
    plainest = cache(partial(_plainest, phenomenet))
    asked = [
        (term_of(ontology_of(bundle), int(row)), lineage.term, lineage.own_ic)
        for row, lineage in zip(hpo_rows, query, strict=True)
    ]
    return [
        [
            TermMatch(
                species=name,
                patient_term=patient_term,
                matched_term=named(match.term),
                common_ancestor=named(plainest(match.ancestor, own_term)),
                similarity=round(match.ic / own_ic, 4),
            )
            for name in species
            if len(profile := phenotypes.of(name)[gene])
            for (patient_term, own_term, own_ic), match in zip(asked, nearest(profile), strict=True)
            if match
        ]
        for gene in genes
    ]


def term_of(ontology: Ontology, row: int) -> Term:
    return Term(id=ontology.id_of(row), label=ontology.label[row])


def _plainest(ontology: Ontology, ancestor: int, own_term: int) -> int:
    """Of equivalent classes, the patient's own term, else the first: HP sorts before the other prefixes."""
    above = ontology.ancestors[ancestor]
    equivalent: list[int] = above[ontology.depths(above) == len(above)].tolist()
    return own_term if own_term in equivalent else min(equivalent)
