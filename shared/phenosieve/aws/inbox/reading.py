"""Reads a dropped case: from a case file and the files that it names, or from a VCF's metadata."""

from collections.abc import Callable
from typing import Any

from phenosieve.aws.clients import s3
from phenosieve.aws.inbox.names import base_name, parse_name
from phenosieve.aws.inbox.pairing import Use
from phenosieve.aws.objects import Pinned, PinnedStore
from phenosieve.case.files import parse_request
from phenosieve.case.request import CaseRequest
from phenosieve.errors import InputError
from phenosieve.service.job import job_id

MAX_TEXT_BYTES = 10 * 2**20
_UNNAMED = CaseRequest.model_fields["id"].default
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
    named = {name.lower().replace("-", "_"): value for name, value in metadata.items()}
    fields = {name: value for name, value in named.items() if name in _IN_METADATA}
    if not {"hpo", "disease"} & set(fields):
        return None
    return attempted(lambda: named_after(parse_request({**fields, "vcf": [vcf.name]}), vcf))


def attempted(read: Callable[[], CaseRequest]) -> CaseRequest | InputError:
    try:
        return read()
    except InputError as error:
        return error


def named_after(case: CaseRequest, file: Pinned) -> CaseRequest:
    if case.id != _UNNAMED or case.phenopacket:
        return case
    return case.model_copy(update={"id": base_name(parse_name(file.key).stem)})


def use_by(job: str, lead: Pinned, stated: dict[str, Any]) -> Use:
    """`stated` is the case file as it was written: a case, a phenopacket or a family."""
    packet = stated.get("phenopacket") or stated
    packet = (
        packet["proband"] if isinstance(packet, dict) and isinstance(packet.get("proband"), dict) else packet
    )
    subject = packet.get("subject") if isinstance(packet, dict) else None
    subject_id = subject.get("id") if isinstance(subject, dict) else None
    proband = stated["proband"] if isinstance(stated.get("proband"), str) else subject_id
    names = (stated.get("id"), subject_id)
    return Use(
        job=job,
        case_file=job_id(parse_name(lead.key).stem),
        patient=job_id(str([*names, proband])) if any(names) else None,
        proband=job_id(str(proband)) if proband else None,
    )
