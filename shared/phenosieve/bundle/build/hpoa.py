"""Reads HPO's disease annotations and gene-disease links."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

from phenosieve.bundle.build.sources import Source
from phenosieve.genes import Genes
from phenosieve.phenotype.diseases import Link

_ANNOTATION_COLUMNS = {
    "disease": "database_id",
    "name": "disease_name",
    "qualifier": "qualifier",
    "term": "hpo_id",
    "reference": "reference",
    "frequency": "frequency",
    "onset": "onset",
    "sex": "sex",
}
# Releases before 2023 spell two columns differently.
_OLDER_COLUMNS = {**_ANNOTATION_COLUMNS, "disease": "DatabaseID", "name": "DiseaseName"}
_LINK_COLUMNS = {"entrez": "ncbi_gene_id", "disease": "disease_id", "link": "association_type"}

# The middle of the range that HPO defines for each frequency term.
_FREQUENCY_TERMS = {
    "HP:0040280": 1.0,
    "HP:0040281": 0.895,
    "HP:0040282": 0.545,
    "HP:0040283": 0.17,
    "HP:0040284": 0.025,
    "HP:0040285": 0.0,
}


class Annotation(NamedTuple):
    disease: str
    disease_name: str
    term: int
    references: str  # separated by semicolons
    frequency: float | None  # 0 when the term is absent
    patients: int  # examined; 0 unless the frequency is a count
    onset: int | None
    sex: str


def read_annotations(source: Source, term_rows: Mapping[str, int]) -> Iterator[Annotation]:
    with source.text() as text:
        older = "DatabaseID" in text.read(10_000)
    for row in source.rows(_OLDER_COLUMNS if older else _ANNOTATION_COLUMNS):
        if (term := term_rows.get(row["term"])) is not None:
            frequency, patients = (0.0, 0) if row["qualifier"] == "NOT" else _frequency(row["frequency"])
            onset = term_rows.get(row["onset"])
            yield Annotation(
                row["disease"],
                row["name"],
                term,
                row["reference"],
                frequency,
                patients,
                onset,
                row["sex"].lower(),
            )


def _frequency(text: str) -> tuple[float | None, int]:
    seen, slash, examined = text.partition("/")
    if slash and seen.isdigit() and examined.isdigit() and int(examined):
        return min(int(seen) / int(examined), 1.0), int(examined)
    if text.endswith("%"):
        return float(text[:-1]) / 100, 0
    return _FREQUENCY_TERMS.get(text), 0


def read_links(source: Source, genes: Genes) -> dict[str, dict[int, Link]]:
    """Each disease's genes, from `genes_to_disease.txt` or `genes_to_phenotype.txt`."""
    links: dict[str, dict[int, Link]] = {}
    for row in source.rows(_LINK_COLUMNS, optional=("link",)):
        entrez = row["entrez"].rpartition(":")[2]
        if entrez.isdigit() and (gene := genes.by_entrez.get(int(entrez))) is not None:
            links.setdefault(row["disease"], {})[gene] = Link.__members__.get(row["link"], Link.UNKNOWN)
    return links
