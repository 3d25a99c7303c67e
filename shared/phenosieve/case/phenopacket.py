"""Reads GA4GH phenopackets and families, v1 and v2.

The models name no diagnosis, disease, gene, variant or interpretation, so none can reach the ranking.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from pydantic import BaseModel, ConfigDict, ValidationError, model_validator
from pydantic.alias_generators import to_camel

from phenosieve.case.findings import refusal
from phenosieve.case.limits import MAX_TERMS, check_size
from phenosieve.case.onset import years_of
from phenosieve.case.patient import Person, Sex, Term
from phenosieve.case.ped import Pedigrees, parent_name
from phenosieve.case.spellings import plain, sex_of
from phenosieve.errors import InputError

# As names, and as the numbers that protobuf may write for them. Its FEMALE is 1, unlike a PED file's.
_SEX_NUMBERS = {"1": "female", "2": "male"}
_AFFECTED = {"affected": True, "2": True, "unaffected": False, "1": False}
_OWN_KEYS = {"subject", "phenotypicfeatures", "metadata", "pedigree", "members"}


class _Message(BaseModel):
    model_config = ConfigDict(
        alias_generator=to_camel, validate_by_name=True, coerce_numbers_to_str=True, defer_build=True
    )

    @model_validator(mode="before")
    @classmethod
    def _null_means_absent(cls, fields: Any) -> Any:
        return {k: v for k, v in fields.items() if v is not None} if isinstance(fields, dict) else fields


class _Class(_Message):
    id: str = ""
    label: str = ""


class _Feature(_Message):
    type: _Class
    excluded: bool = False
    negated: bool = False  # v1, as are the three below `onset`
    onset: dict[str, Any] = {}
    class_of_onset: dict[str, Any] = {}
    age_of_onset: dict[str, Any] = {}
    age_range_of_onset: dict[str, Any] = {}


class _Subject(_Message):
    id: str = ""
    alternate_ids: list[str] = []
    sex: str = ""
    karyotypic_sex: str = ""


class _File(_Message):
    individual_to_file_identifiers: dict[str, str] = {}
    individual_to_sample_identifiers: dict[str, str] = {}  # v1


class _WithFiles(_Message):
    files: list[_File] = []
    hts_files: list[_File] = []  # v1


class _Packet(_WithFiles):
    subject: _Subject | None = None
    phenotypic_features: list[_Feature] = []


class _Member(_Message):
    individual_id: str
    paternal_id: str = ""
    maternal_id: str = ""
    sex: str = ""
    affected_status: str = ""


class _Pedigree(_Message):
    persons: list[_Member] = []


class _Family(_WithFiles):
    proband: _Packet
    pedigree: _Pedigree | None = None


@dataclass(frozen=True)
class Packet:
    names: list[str]  # what the patient may be called in a VCF, the name in `pedigrees` first
    sex: Sex
    observed: list[Term]  # as written: not yet checked against HPO
    excluded: list[Term]
    onset_years: float | None  # of the earliest observed feature that has one
    pedigrees: Pedigrees


def is_phenopacket(document: Mapping[str, Any]) -> bool:
    return isinstance(document.get("proband"), dict) or any(plain(key) in _OWN_KEYS for key in document)


def read_phenopacket(document: Mapping[str, Any], samples: list[str]) -> Packet:
    family = _validated(document)
    subject, features = family.proband.subject or _Subject(), family.proband.phenotypic_features
    check_size(features, MAX_TERMS, "phenotypic features in the phenopacket")
    renamed = _sample_names(family, subject, samples)
    observed = [feature for feature in features if not (feature.excluded or feature.negated)]
    onsets = (_earliest([f.onset, f.class_of_onset, f.age_of_onset, f.age_range_of_onset]) for f in observed)
    members = family.pedigree.persons if family.pedigree else []
    people = {person.name: person for person in (_person(member, renamed) for member in members)}
    return Packet(
        names=[renamed.get(subject.id, subject.id)] if subject.id else [],
        sex=_sex(subject.sex) if _sex(subject.sex) != "unknown" else _sex(subject.karyotypic_sex),
        observed=[Term(id=feature.type.id, label=feature.type.label) for feature in observed],
        excluded=[Term(id=f.type.id, label=f.type.label) for f in features if f.excluded or f.negated],
        onset_years=min((years for years in onsets if years is not None), default=None),
        pedigrees={"": people} if people else {},
    )


def _validated(document: Mapping[str, Any]) -> _Family:
    if "members" in document:
        raise InputError("The phenopacket is a cohort: give one member's phenopacket, or a family.")
    try:
        if "proband" in document:
            return _Family.model_validate(document)
        return _Family(proband=_Packet.model_validate(document))
    except ValidationError as error:
        found = [(".".join(map(str, item["loc"])), item) for item in error.errors()]
        raise refusal(
            [
                f"The phenopacket's {place} is not valid: "
                f"{'it should be an object' if item['type'] == 'model_type' else item['msg'].lower()}."
                for place, item in found
            ]
        ) from error


def _sample_names(family: _Family, subject: _Subject, samples: list[str]) -> dict[str, str]:
    """Each individual's name in the VCF, where the document gives another and the VCF uses it."""
    names = [(subject.id, other) for other in subject.alternate_ids if subject.id not in samples]
    for file in (*family.files, *family.hts_files, *family.proband.files, *family.proband.hts_files):
        names += (file.individual_to_file_identifiers | file.individual_to_sample_identifiers).items()
    in_vcf = set(samples)
    return {individual: sample for individual, sample in names if sample in in_vcf}


def _person(member: _Member, renamed: Mapping[str, str]) -> Person:
    name, father, mother = (
        renamed.get(name, name) for name in (member.individual_id, member.paternal_id, member.maternal_id)
    )
    return Person(
        name=name,
        father=parent_name(father),
        mother=parent_name(mother),
        sex=_sex(member.sex),
        affected=_AFFECTED.get(plain(member.affected_status)),
    )


def _sex(text: str) -> Sex:
    return sex_of(_SEX_NUMBERS.get(text, text)) or "unknown"


def _earliest(time: Any) -> float | None:
    """Of a time element in any of its shapes: an age, a range of ages, a term or a gestational age."""
    if isinstance(time, str):
        return years_of(time) if time.startswith(("P", "HP")) else None
    if isinstance(time, dict):
        return 0.0 if "weeks" in time else _earliest(list(time.values()))
    if isinstance(time, list):
        return min((years for years in map(_earliest, time) if years is not None), default=None)
    return None
