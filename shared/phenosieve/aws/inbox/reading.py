"""Reads a dropped case: from a case file and the files that it names, or from a VCF's metadata."""

from collections.abc import Callable
from email.header import decode_header, make_header
from typing import Any

from phenosieve.aws.clients import s3
from phenosieve.aws.inbox.names import base_name, parse_name
from phenosieve.aws.inbox.pairing import Use
from phenosieve.aws.objects import Pinned, PinnedStore
from phenosieve.case.files import FIELD_NAMES, parse_request
from phenosieve.case.request import CaseRequest
from phenosieve.case.spellings import plain
from phenosieve.errors import InputError
from phenosieve.service.job import job_id

MAX_TEXT_BYTES = 10 * 2**20
_OF_PHENOTYPES = ("hpo", "excluded", "phenopacket")
_IN_METADATA = set(CaseRequest.model_fields) - {"vcf", "frequency_table", "phenopacket", "ped"}


def read_small(bucket: str, file: Pinned) -> bytes:
    if file.size > MAX_TEXT_BYTES:
        raise InputError(
            f"{file.name} is over {MAX_TEXT_BYTES // 2**20} MiB, too large to be part of a case."
        )
    return PinnedStore(bucket, [file]).read(file.name)


def case_in_metadata(bucket: str, vcf: Pinned) -> CaseRequest | InputError | None:
    """Metadata that is no field of a case is left alone: upload tools add their own."""
    metadata = s3().head_object(Bucket=bucket, Key=vcf.key, VersionId=vcf.version)["Metadata"]
    # S3 returns a value that is not ASCII in the encoding of mail headers.
    decoded = {name: str(make_header(decode_header(value))) for name, value in metadata.items()}
    named = {FIELD_NAMES.get(plain(name), name): value for name, value in decoded.items()}
    fields = {name: value for name, value in named.items() if name in _IN_METADATA}
    if not {"hpo", "disease"} & set(fields):
        return None
    name = base_name(parse_name(vcf.key).stem)
    return attempted(lambda: parse_request({"id": name, **fields, "vcf": [vcf.name]}))


def attempted(read: Callable[[], CaseRequest]) -> CaseRequest | InputError:
    try:
        return read()
    except InputError as error:
        return error


def use_by(job: str, lead: Pinned, document: dict[str, Any]) -> Use:
    """`document` is the case file as it was written: a case, a phenopacket or a family."""
    stated = _by_field(document)
    proband = stated["proband"] if isinstance(stated.get("proband"), str | int) else None
    ids = [stated.get("id"), _subject_id(stated)]
    return Use(
        job=job,
        case_file=job_id(parse_name(lead.key).stem),
        patient=job_id(str([*ids, proband])) if any(ids) else None,
        proband=job_id(str(proband)) if proband else None,
    )


def holds_phenotypes(name: str, document: dict[str, Any]) -> bool:
    """Of a file that the case file names."""
    stated = map(_by_field(document).get, _OF_PHENOTYPES)
    return any(name in (value if isinstance(value, list) else [value]) for value in stated)


def _by_field(document: dict[str, Any]) -> dict[str, Any]:
    return {FIELD_NAMES.get(plain(key), key): value for key, value in document.items()}


def _subject_id(part: dict[str, Any]) -> object:
    for key in ("phenopacket", "proband", "subject"):
        if isinstance(part.get(key), dict):
            return part[key].get("id") if key == "subject" else _subject_id(part[key])
    return None
