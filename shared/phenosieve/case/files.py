"""Turns a case file, or fields from anywhere else, into a request."""

import re
from collections.abc import Callable, Mapping
from pathlib import PurePosixPath
from typing import Any, get_origin

from pydantic import ValidationError

from phenosieve.case.documents import read_document as read_document
from phenosieve.case.findings import Findings, did_you_mean, near_names, quoted
from phenosieve.case.lists import read_genes, read_intervals, read_terms
from phenosieve.case.request import CaseRequest
from phenosieve.case.spellings import CHOICES, plain, spelled
from phenosieve.case.tables import read_text
from phenosieve.errors import InputError

ReadFile = Callable[[str], bytes]

FIELD_NAMES = spelled(
    **dict.fromkeys(CaseRequest.model_fields, "")
    | {
        "id": "case caseid",
        "vcf": "vcfs vcffile vcfpath",
        "hpo": "hpoids hpoid hpoterms hpos terms phenotypes",
        "excluded": "excludedhpo excludedterms",
        "phenopacket": "phenopacketfile phenopacketpath",
        "ped": "pedfile pedpath pedigree",
        "proband": "probandid",
        "sex": "gender",
        "assembly": "genomeassembly build",
        "genes": "genepanel",
    }
)
_LIST_READERS = {
    "hpo": read_terms,
    "excluded": read_terms,
    "genes": read_genes,
    "seed_genes": read_genes,
    "intervals": read_intervals,
}
_LIST_FILE = re.compile(r"(?i).*\.(txt|tsv|csv|bed|list|lst|hpo|genes)|(\.{0,2}/).*")


def read_case_file(data: bytes, name: str, read_sibling: ReadFile) -> CaseRequest:
    """A phenopacket, or a case file. The VCFs and the frequency table stay as the file names them."""
    from phenosieve.case.phenopacket import is_phenopacket

    document = read_document(data, name)
    fields = with_files({"phenopacket": document} if is_phenopacket(document) else document, read_sibling)
    if not any(FIELD_NAMES.get(plain(key)) == "id" for key in fields):
        fields["id"] = PurePosixPath(name).stem
    return parse_request(fields)


def with_files(fields: Mapping[str, Any], read: ReadFile) -> dict[str, Any]:
    """Puts each PED file, phenopacket and list that the fields name in the place of its name."""
    findings = Findings()
    filled = dict(fields)
    for key, value in fields.items():
        field = FIELD_NAMES.get(plain(key), key)
        with findings.about(field):
            filled[key] = _content(field, value, read)
    findings.raise_problems()
    return filled


def _content(field: str, value: Any, read: ReadFile) -> Any:
    if field in _LIST_READERS and isinstance(value, str | list | tuple):
        entries: list[Any] = []
        for entry in [value] if isinstance(value, str) else value:
            is_file = isinstance(entry, str) and _LIST_FILE.fullmatch(entry)
            entries += _LIST_READERS[field](read(entry), entry) if is_file else [entry]
        return entries
    if not isinstance(value, str) or not value or re.search(r"[\n\t]", value):
        return value
    if field == "ped":
        return read_text(read(value), value)
    return read_document(read(value), value) if field == "phenopacket" else value


def parse_request(fields: Mapping[str, Any]) -> CaseRequest:
    """Takes keys and choices in any case, one text for a list, and null for what is not given."""
    findings = Findings()
    tidy: dict[str, Any] = {}
    for key, value in fields.items():
        field = FIELD_NAMES.get(plain(key))
        if field is None:
            hint = did_you_mean(near_names(key, CaseRequest.model_fields)[:1]) if findings.has_room else ""
            findings.refuse(key, f"{quoted(key)} is not an option of a case.{hint}")
        elif field in tidy:
            findings.refuse(field, f"{field} is given twice.")
        elif value is not None:
            with findings.about(field):
                tidy[field] = _tidied(field, value)
    try:
        request = CaseRequest.model_validate(tidy)
    except ValidationError as error:
        for item in error.errors():
            field, given = str(item["loc"][0]), quoted(str(item["input"]))
            findings.refuse(field, f"{field}: {given} is not valid. {item['msg']}.")
    findings.raise_problems()
    return request


def _tidied(field: str, value: Any) -> Any:
    kind = CaseRequest.model_fields[field].annotation
    if get_origin(kind) is list:
        items = value if isinstance(value, list | tuple) else [value]
        return [_as_text(item) for item in items if item is not None and item != ""]
    if field == "genotypes":
        return _genotypes(value)
    if field in ("id", "proband", "sex", "onset", "assembly"):
        value = _as_text(value)
    if not isinstance(value, str) or field in ("ped", "id", "proband", "frequency_table"):
        return value
    if field in CHOICES:
        return CHOICES[field].get(plain(value), value)
    return value.strip().lower() if field in ("model", "regions") else value.strip()


def _as_text(value: Any) -> Any:
    return str(value) if type(value) in (int, float) else value


def _genotypes(value: Any) -> Any:
    """A mapping, or texts of the form `SAMPLE=het,OTHER=ref`."""
    if isinstance(value, str | list | tuple):
        text = value if isinstance(value, str) else ",".join(map(str, value))
        pairs = [item.strip().rpartition("=") for item in re.split(r"[,;]", text) if item.strip()]
        if not all(sample for sample, _, _ in pairs):
            raise InputError(f"genotypes: write {quoted(text)} as SAMPLE=het.")
        value = {sample.strip(): genotype for sample, _, genotype in pairs}
    if not isinstance(value, dict):
        return value
    return {sample: str(genotype).strip().lower().replace("_", "-") for sample, genotype in value.items()}
