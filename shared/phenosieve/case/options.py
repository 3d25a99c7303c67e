"""How a case is to be ranked. The command line, a case file and an API request all take these."""

from typing import Literal

from pydantic import Field

from phenosieve.genome import Assembly
from phenosieve.schema import Record

ModelName = Literal["default", "pvp", "pvp-human", "pvp-model", "ova", "ova-average", "ova-weighted"]
Inheritance = Literal["any", "dominant", "de-novo", "recessive", "x-linked", "mitochondrial"]
RequiredGenotype = Literal["ref", "het", "hom", "carrier", "not-hom"]


class Options(Record):
    model: ModelName = Field("default", description="The model that ranks.")
    assembly: Assembly | None = Field(None, description="Detected when not given.")
    regions: Literal["coding", "all"] = Field("coding", description="`all` ranks non-coding variants too.")
    inheritance: Inheritance = Field("any", description="Consider this mode of inheritance only.")
    incomplete_penetrance: bool = Field(False, description="Let unaffected relatives carry the genotype.")
    blind_clinvar: bool = Field(False, description="Hide each variant's own ClinVar record.")
    genes: list[str] = Field([], description="A gene panel: rank these genes only.")
    intervals: list[str] = Field([], description="Rank within these ranges only, as CHROM:FIRST-LAST.")
    seed_genes: list[str] = Field([], description="Genes known to cause the disease, for the OVA models.")
    consequences: list[str] = Field([], description="Keep these Sequence Ontology terms only.")
    genotypes: dict[str, RequiredGenotype] = Field({}, description="The genotype that a sample must have.")
    pass_only: bool = Field(
        False, description="Drop calls that failed a FILTER instead of marking them down."
    )
    min_qual: float | None = Field(None, ge=0, description="Drop records with a lower QUAL.")
    min_gq: int | None = Field(None, ge=0, description="Drop the proband's calls with a lower GQ.")
    min_depth: int | None = Field(None, ge=0, description="Drop the proband's calls with fewer reads.")
    max_frequency_dominant: float = Field(0.001, ge=0, le=1, description="Ceiling for dominant alleles.")
    max_frequency_recessive: float = Field(0.02, ge=0, le=1, description="Ceiling for recessive alleles.")
    max_frequency_mitochondrial: float = Field(0.002, ge=0, le=1, description="Ceiling for mtDNA alleles.")
    top: int = Field(20, ge=1, le=200, description="How many genes the result and the report explain.")
