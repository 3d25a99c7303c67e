"""Reads Gene2Phenotype: curated gene-disease pairs with their inheritance, mechanism and phenotypes."""

import re
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from phenosieve.bundle.build.sources import Source
from phenosieve.bundle.build.step import Context
from phenosieve.genes import genes_of
from phenosieve.phenotype.diseases import DiseaseMode
from phenosieve.phenotype.ontology import PHENOTYPIC_ABNORMALITY, ontology_of
from phenosieve.scoring.default.profiles import Mechanism

KIND = "gene2phenotype"
_COLUMNS = {
    "hgnc": "hgnc id",
    "name": "disease name",
    "mim": "disease mim",
    "confidence": "confidence",
    "requirement": "allelic requirement",
    "mechanism": "molecular mechanism",
    "phenotypes": "phenotypes",
}
# Each vocabulary holds the current words and those of older releases.
_CONFIDENCE = {
    **dict.fromkeys(("definitive", "confirmed", "both rd and if", "child if"), 3),
    **dict.fromkeys(("strong", "moderate", "probable"), 2),
    **dict.fromkeys(("limited", "possible"), 1),
}
_MODES = {  # the first that a requirement contains
    "hemizygous": DiseaseMode.X_RECESSIVE,
    "x_heterozygous": DiseaseMode.X_DOMINANT,
    "x-linked": DiseaseMode.X_DOMINANT,
    "monoallelic_x": DiseaseMode.X_DOMINANT | DiseaseMode.X_RECESSIVE,
    "biallelic": DiseaseMode.RECESSIVE,
    "monoallelic": DiseaseMode.DOMINANT,
    "imprinted": DiseaseMode.DOMINANT,
    "mosaic": DiseaseMode.DOMINANT,
    "mitochondrial": DiseaseMode.MITOCHONDRIAL,
}
_MECHANISMS = {
    "loss of function": Mechanism.LOSS_OF_FUNCTION,
    **dict.fromkeys(
        (
            "gain of function",
            "dominant negative",
            "undetermined non-loss-of-function",
            "activating",
            "all missense/in frame",
        ),
        Mechanism.ALTERED_PRODUCT,
    ),
}


class CuratedPair(NamedTuple):
    gene: int
    disease_id: str
    name: str
    confidence: int
    modes: int  # DiseaseMode
    mechanism: Mechanism
    terms: list[int]


def curated_pairs(context: Context) -> list[CuratedPair]:
    ontology = ontology_of(context.bundle)
    abnormal = ontology.descendants.take(ontology.rows([PHENOTYPIC_ABNORMALITY])).values.tolist()
    terms = {ontology.id_of(term): term for term in abnormal}
    genes = genes_of(context.bundle).by_hgnc
    return [pair for source in context.all(KIND) for pair in _read_pairs(source, genes, terms)]


def _read_pairs(source: Source, genes: Mapping[int, int], terms: Mapping[str, int]) -> Iterator[CuratedPair]:
    for row in source.rows(_COLUMNS, delimiter=","):
        hgnc = row["hgnc"].removeprefix("HGNC:")
        gene = genes.get(int(hgnc)) if hgnc.isdigit() else None
        confidence = _CONFIDENCE.get(row["confidence"].lower())  # none for a disputed or refuted pair
        if gene is not None and confidence:
            yield CuratedPair(
                gene,
                f"OMIM:{row['mim']}",
                row["name"],
                confidence,
                next((mode for word, mode in _MODES.items() if word in row["requirement"].lower()), 0),
                _MECHANISMS.get(row["mechanism"].lower(), Mechanism.UNKNOWN),
                sorted({terms[t] for t in re.findall(r"HP:\d{7}", row["phenotypes"]) if t in terms}),
            )
