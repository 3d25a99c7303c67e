"""`result.json`."""

from datetime import datetime
from typing import Literal

from pydantic import Field

from phenosieve.bundle.info import SourceInfo
from phenosieve.case.options import Options
from phenosieve.case.patient import Family, Patient, Term
from phenosieve.genome import Assembly
from phenosieve.schema import Record
from phenosieve.variants.reasons import Reason

Zygosity = Literal["het", "hom", "hemi"]
Genotype = Literal["ref", "het", "hom", "hemi", "missing"]


class SampleCall(Record):
    sample: str
    genotype: Genotype
    depth: int | None = None
    alt_depth: int | None = None
    quality: int | None = None
    fraction: float | None = Field(None, description="Share of reads with the allele: heteroplasmy on MT.")


class ClinVarRecord(Record):
    classification: str
    stars: int | None = None
    id: int | None = None


class Criterion(Record):
    code: str
    status: Literal["met", "not met", "not assessed"]
    points: int = 0
    reason: str = ""


class Classification(Record):
    """The ACMG/AMP criteria that can be computed: a suggestion for a curator."""

    suggested_class: str
    points: int
    criteria: list[Criterion]


class VariantResult(Record):
    chrom: str
    pos: int
    ref: str
    alt: str
    end: int
    zygosity: Zygosity
    contributing: bool = Field(description="Whether it is part of the genotype that gave the gene its score.")
    consequence: list[str]
    open_consequences: list[str] = Field(
        [], description="What is possible, where the sequence leaves it open."
    )
    transcript: str
    transcript_role: str
    hgvs_c: str | None = None
    hgvs_p: str | None = None
    escapes_decay: bool = False
    calls: list[SampleCall]
    frequency: float | None = None
    clinvar: ClinVarRecord | None = None
    predictions: dict[str, float] = {}
    flags: list[str] = []
    acmg: Classification | None = None


class GeneStructure(Record):
    """The reported transcript; positions are 1-based and inclusive."""

    transcript: str
    strand: Literal["+", "-"]
    exons: list[tuple[int, int]]
    coding: tuple[int, int] | None = None


class TermMatch(Record):
    species: Literal["human", "mouse", "fish"] = "human"
    patient_term: Term
    matched_term: Term | None = Field(None, description="None when nothing of the gene's resembles it.")
    common_ancestor: Term | None = None
    similarity: float = Field(0, description="From 0, unrelated, to 1, the same term or one below it.")
    contribution: float | None = Field(None, description="The term's log likelihood ratio for the disease.")


class FunctionalLink(Record):
    """An annotation or a neighbour that ties a gene to the patient's profile."""

    domain: str
    term: Term | None = None
    profile_term: Term | None = None
    via: str = Field("", description="`direct`, an ortholog's species, or interacting genes.")
    similarity: float = 0


class Contribution(Record):
    evidence: str
    value: float = Field(description="How far this kind of evidence moves the score; negative lowers it.")


class DiseaseResult(Record):
    id: str
    name: str
    inheritance: list[str] = []


class Explanation(Record):
    matches: list[TermMatch] = []
    conflicting_terms: list[Term] = Field([], description="Excluded in the patient, but part of the disease.")
    links: list[FunctionalLink] = []
    neighbours: list[str] = Field([], description="Interacting genes that are tied to the phenotype.")
    contributions: list[Contribution] = []


class GeneResult(Record):
    rank: int
    gene: str
    name: str
    hgnc_id: str
    score: float
    strong: bool = Field(False, description="Whether a calibrated model calls it a strong candidate.")
    constraint: dict[str, float] = Field({}, description="gnomAD's `pli`, `loeuf` and `missense_z`.")
    inheritance: str | None = None
    notes: list[str] = Field([], description="On the genotype, such as `de_novo` or `phase_unknown`.")
    disease: DiseaseResult | None = None
    variants: list[VariantResult] = []
    structure: GeneStructure | None = None
    explanation: Explanation = Explanation()


class Counts(Record):
    """`alleles_read` is `candidates` plus all of `removed`."""

    records_read: int = 0
    alleles_read: int = 0
    candidates: int = 0
    removed: dict[Reason, int] = {}
    open_consequences: int = Field(0, description="Candidates whose consequence the sequence leaves open.")


class BundleSummary(Record):
    name: str
    version: str
    evidence: list[str]
    sources: list[SourceInfo]


class Result(Record):
    format_version: Literal[1] = 1
    program_version: str
    created: datetime
    case_id: str
    inputs: list[str] = Field([], description="The VCFs' file names.")
    assembly: Assembly | None = Field(description="None without a VCF.")
    patient: Patient
    family: Family
    options: Options
    bundle: BundleSummary
    model_version: str
    strong_candidate: bool | None = Field(description="None when the model's score is not calibrated.")
    counts: Counts
    genes_ranked: int
    genes: list[GeneResult] = Field(description="The top genes; `genes.tsv` lists them all.")
    warnings: list[str] = []
