"""Presigned uploads. Even a file of one part is a multipart upload: once it is completed or aborted,
its addresses are dead, so nothing can be written over a started job's input or after a deleted one."""

from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from phenosieve.aws.clients import s3
from phenosieve.aws.jobs.files import files_of
from phenosieve.aws.jobs.records import JobRecord
from phenosieve.aws.objects import Pinned, S3Store
from phenosieve.aws.stack import Stack
from phenosieve.service.errors import ConflictError
from phenosieve.service.job import InputFile
from phenosieve.service.messages import Upload, UploadPart

MAX_SINGLE_PART = 5 * 10**9
PART_BYTES = 10**9
_URL_SECONDS = 3600


def part_spans(size: int) -> list[tuple[int, int]]:
    """Start and size of each part."""
    step = size if size <= MAX_SINGLE_PART else PART_BYTES
    return [(start, min(step, size - start)) for start in range(0, size, step)]


def open_uploads(stack: Stack, record: JobRecord) -> JobRecord:
    store = files_of(stack, record).submitted
    opened = (
        s3().create_multipart_upload(Bucket=store.bucket, Key=_key(store, index))
        for index in range(len(record.job.files))
    )
    return record.but(upload_ids=[upload["UploadId"] for upload in opened])


def upload_targets(stack: Stack, record: JobRecord) -> list[Upload]:
    def part(key: str, upload_id: str, number: int, start: int, size: int) -> UploadPart:
        address = {"Bucket": stack.data_bucket, "Key": key, "UploadId": upload_id}
        signed = {**address, "PartNumber": number, "ContentLength": size}
        return UploadPart(
            url=s3().generate_presigned_url("upload_part", signed, _URL_SECONDS), start=start, size=size
        )

    return [
        Upload(
            name=file.name,
            parts=[
                part(key, upload_id, number, *span) for number, span in enumerate(part_spans(file.size), 1)
            ],
        )
        for file, key, upload_id in _uploads(stack, record)
    ]


def complete_uploads(stack: Stack, record: JobRecord) -> list[Pinned]:
    """Safe to repeat."""
    bucket, uploads = stack.data_bucket, list(_uploads(stack, record))
    unfinished = [upload for upload in uploads if not S3Store(bucket).exists(upload[1])]
    with suppress(s3().exceptions.NoSuchUpload):  # a concurrent call has completed it
        # All are checked before any is completed, so that their addresses stay good for a second try.
        arrived = [
            (key, upload_id, _parts(bucket, file, key, upload_id)) for file, key, upload_id in unfinished
        ]
        for key, upload_id, parts in arrived:
            s3().complete_multipart_upload(
                Bucket=bucket, Key=key, UploadId=upload_id, MultipartUpload={"Parts": parts}
            )
    return [
        Pinned(
            name=file.name,
            key=key,
            size=file.size,
            version=s3().head_object(Bucket=bucket, Key=key)["VersionId"],
        )
        for file, key, _ in uploads
    ]


def abort_uploads(stack: Stack, record: JobRecord) -> None:
    for _, key, upload_id in _uploads(stack, record):
        with suppress(s3().exceptions.NoSuchUpload):
            s3().abort_multipart_upload(Bucket=stack.data_bucket, Key=key, UploadId=upload_id)


def _parts(bucket: str, file: InputFile, key: str, upload_id: str) -> list[Any]:
    pages = s3().get_paginator("list_parts").paginate(Bucket=bucket, Key=key, UploadId=upload_id)
    parts = [part for page in pages for part in page.get("Parts", [])]
    if [part["Size"] for part in parts] != [size for _, size in part_spans(file.size)]:
        sent = sum(part["Size"] for part in parts)
        raise ConflictError(f"{file.name} is not uploaded: {sent:,} of its {file.size:,} bytes have arrived.")
    return [{"PartNumber": part["PartNumber"], "ETag": part["ETag"]} for part in parts]


def _uploads(stack: Stack, record: JobRecord) -> Iterator[tuple[InputFile, str, str]]:
    store = files_of(stack, record).submitted
    for index, upload_id in enumerate(record.upload_ids):
        yield record.job.files[index], _key(store, index), upload_id


def _key(store: S3Store, index: int) -> str:
    return f"{store.prefix}file-{index}"
