"""A request, its reply, and what answers them."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import BinaryIO, Protocol


@dataclass(frozen=True)
class ApiCall:
    method: str
    path: str
    query: dict[str, str] = field(default_factory=dict)
    headers: dict[str, str] = field(default_factory=dict)
    body: bytes = b""


@dataclass(frozen=True)
class Reply:
    status: int
    headers: dict[str, str]
    body: Iterable[bytes] = ()

    @classmethod
    def of(cls, content_type: str, body: bytes, status: int = 200) -> "Reply":
        return cls(status, {"Content-Type": content_type}, [body])


@dataclass(frozen=True)
class PartAddress:
    """One part of one of a job's files. Files go by number, since their names are any text."""

    job: str
    file: int
    part: int

    @property
    def url(self) -> str:
        return f"/uploads/{self.job}/{self.file}/{self.part}"


class Service(Protocol):
    """Where the jobs are: on this machine, or in a deployed stack."""

    largest_part: int  # bytes

    def call(self, call: ApiCall) -> Reply: ...

    def receive(self, address: PartAddress, stream: BinaryIO, size: int) -> None: ...

    def open_result(self, job_id: str, name: str) -> BinaryIO: ...
