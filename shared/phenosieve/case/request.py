"""A case as the user states it."""

from typing import Any

from pydantic import Field

from phenosieve.case.options import Options


class CaseRequest(Options):
    """Self-contained but for the VCFs and the frequency table, which are keys of the input store."""

    id: str = Field("case", description="A name for the case.")
    vcf: list[str] = Field([], description="Small variants, structural ones, or both.")
    frequency_table: str | None = Field(None, description="The lab's own allele frequencies.")
    hpo: list[str] = Field([], description="The patient's phenotypes: HPO ids, labels or synonyms.")
    excluded: list[str] = Field([], description="Phenotypes that the patient does not have.")
    disease: list[str] = Field(
        [], description="OMIM or ORPHA diseases whose phenotypes stand for the patient's."
    )
    phenopacket: dict[str, Any] | None = Field(None, description="A phenopacket or family, v1 or v2.")
    ped: str | None = Field(None, description="The text of a PED file.")
    proband: str | None = Field(None, description="The patient's sample name.")
    sex: str | None = Field(None, description="`female`, `male` or `unknown`.")
    onset: str | None = Field(None, description="Age at onset: an HPO onset term or an ISO 8601 duration.")
