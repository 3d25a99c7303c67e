"""Which bundle is current for each assembly, and which came before it."""

from collections.abc import Callable
from typing import Any, Literal, Self

from botocore.exceptions import ClientError

from phenosieve.aws.clients import error_code, s3
from phenosieve.aws.tables import BusyError, attempts
from phenosieve.errors import InputError
from phenosieve.genome import Assembly
from phenosieve.schema import Record

_KEY = "catalogue.json"
Versions = dict[Assembly, str]


class Catalogue(Record):
    format_version: Literal[1] = 1
    history: dict[Assembly, list[str]] = {}  # the current one last

    @property
    def current(self) -> Versions:
        return {assembly: versions[-1] for assembly, versions in self.history.items()}

    def with_current(self, assembly: Assembly, version: str) -> Self:
        if self.current.get(assembly) == version:
            return self
        return type(self)(history={**self.history, assembly: [*self.history.get(assembly, []), version]})

    def rolled_back(self, assembly: Assembly) -> Self:
        if len(self.history.get(assembly, [])) < 2:
            raise InputError(f"There is no earlier {assembly} bundle to go back to.")
        return type(self)(history={**self.history, assembly: self.history[assembly][:-1]})


def read_catalogue(bucket: str) -> Catalogue:
    return _read(bucket)[0]


def change_catalogue(bucket: str, change: Callable[[Catalogue], Catalogue]) -> Catalogue:
    for _ in attempts():
        catalogue, unchanged = _read(bucket)
        changed = change(catalogue)
        try:
            s3().put_object(Bucket=bucket, Key=_KEY, Body=changed.model_dump_json().encode(), **unchanged)
        except ClientError as error:
            if error_code(error) not in ("PreconditionFailed", "ConditionalRequestConflict"):
                raise
        else:
            return changed
    raise BusyError


def _read(bucket: str) -> tuple[Catalogue, dict[str, Any]]:
    """With the condition that it is still as read."""
    try:
        reply = s3().get_object(Bucket=bucket, Key=_KEY)
    except s3().exceptions.NoSuchKey:
        return Catalogue(), {"IfNoneMatch": "*"}
    return Catalogue.model_validate_json(reply["Body"].read()), {"IfMatch": reply["ETag"]}
