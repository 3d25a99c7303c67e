"""The object-store port on S3."""

import io
import mimetypes
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any, BinaryIO, cast

from botocore.exceptions import ClientError

from phenosieve.aws.clients import error_code, s3
from phenosieve.schema import Record

_MISSING = ("404", "NoSuchKey", "NoSuchVersion")
_DELETES_AT_ONCE = 1000


class Pinned(Record):
    """One version of an object, under the name that a case knows it by."""

    name: str
    key: str
    version: str
    size: int


@dataclass(frozen=True)
class S3Store:
    bucket: str
    prefix: str = ""

    def exists(self, key: str) -> bool:
        try:
            self.size(key)
        except FileNotFoundError:
            return False
        return True

    def size(self, key: str) -> int:
        with _missing_as_not_found(key):
            return s3().head_object(**self._address(key))["ContentLength"]

    def read(self, key: str, start: int = 0, stop: int | None = None) -> bytes:
        with self._get(key, start, stop) as body:
            return body.read() if stop is None else body.read(max(stop - start, 0))

    def open(self, key: str, start: int = 0) -> BinaryIO:
        return self._get(key, start, None)

    def write(self, key: str, data: bytes) -> None:
        kind, packed = mimetypes.guess_type(key)
        kind = kind if kind and not packed else "application/octet-stream"
        s3().put_object(**self._address(key), Body=data, ContentType=kind)

    def sizes(self) -> dict[str, int]:
        pages = s3().get_paginator("list_objects_v2").paginate(Bucket=self.bucket, Prefix=self.prefix)
        listed = (entry for page in pages for entry in page.get("Contents", []))
        return {entry["Key"].removeprefix(self.prefix): entry["Size"] for entry in listed}

    def _address(self, key: str) -> dict[str, Any]:
        return {"Bucket": self.bucket, "Key": self.prefix + key}

    def _get(self, key: str, start: int, stop: int | None) -> BinaryIO:
        if stop is not None and stop <= start:
            return io.BytesIO()
        address = self._address(key)
        if start or stop:
            address["Range"] = f"bytes={start}-{'' if stop is None else stop - 1}"
        try:
            with _missing_as_not_found(key):
                reply = s3().get_object(**address)
        except ClientError as error:
            if error_code(error) == "InvalidRange":  # from the end or past it
                return io.BytesIO()
            raise
        body = io.BufferedReader(cast(io.RawIOBase, reply["Body"]))
        # HTTP lets a server ignore a range, and the emulator does so for a named version.
        unwanted = 0 if "ContentRange" in reply else start
        while unwanted and (skipped := body.read(min(unwanted, 1 << 20))):
            unwanted -= len(skipped)
        return body


class PinnedStore(S3Store):
    """A job's inputs: the versions that it started with, whatever has been written since."""

    def __init__(self, bucket: str, inputs: Sequence[Pinned]) -> None:
        super().__init__(bucket)
        self._inputs: Mapping[str, Pinned] = {pinned.name: pinned for pinned in inputs}

    def _address(self, key: str) -> dict[str, Any]:
        if key not in self._inputs:
            raise FileNotFoundError(key)
        return {"Bucket": self.bucket, "Key": self._inputs[key].key, "VersionId": self._inputs[key].version}


def purge(bucket: str, prefix: str, keep: str | None = None) -> None:
    """Remove every version and delete marker under a prefix."""
    pages = s3().get_paginator("list_object_versions").paginate(Bucket=bucket, Prefix=prefix)
    listed = [
        entry for page in pages for entry in (*page.get("Versions", []), *page.get("DeleteMarkers", []))
    ]
    delete_versions(bucket, [(entry["Key"], entry["VersionId"]) for entry in listed if entry["Key"] != keep])


def delete_versions(bucket: str, versions: Sequence[tuple[str, str]]) -> None:
    for first in range(0, len(versions), _DELETES_AT_ONCE):
        batch = versions[first : first + _DELETES_AT_ONCE]
        reply = s3().delete_objects(
            Bucket=bucket, Delete={"Objects": [{"Key": key, "VersionId": version} for key, version in batch]}
        )
        for failure in reply.get("Errors", []):  # the call itself succeeds when some of it fails
            if failure["Code"] not in _MISSING:
                raise ClientError({"Error": {"Code": failure["Code"]}}, "DeleteObjects")


@contextmanager
def _missing_as_not_found(key: str) -> Iterator[None]:
    try:
        yield
    except ClientError as error:
        if error_code(error) in _MISSING:
            raise FileNotFoundError(key) from error
        raise
