"""A case as checked against the bundle and the VCF."""

from typing import Literal

from phenosieve.case.options import Options
from phenosieve.schema import Record

Sex = Literal["female", "male", "unknown"]


class Term(Record):
    id: str
    label: str


class Patient(Record):
    """All terms are current in the bundle's HPO."""

    terms: list[Term]
    excluded: list[Term] = []
    diseases: list[Term] = []  # those whose phenotypes the user gave as the patient's
    sex: Sex = "unknown"
    onset_years: float | None = None


class Person(Record):
    name: str
    father: str | None = None
    mother: str | None = None
    sex: Sex = "unknown"
    affected: bool | None = None


class Family(Record):
    people: list[Person] = []  # relatives without a sample too
    samples: list[str] = []  # those in the VCFs, the proband first; empty without a VCF


class Interval(Record):
    contig: int  # index into genome.CONTIGS
    first: int  # 1-based
    last: int


class Case(Record):
    id: str
    patient: Patient
    family: Family
    options: Options
    panel: list[int] = []  # options.genes, as rows of the gene table
    seed_genes: list[int] = []
    intervals: list[Interval] = []
    warnings: list[str] = []
