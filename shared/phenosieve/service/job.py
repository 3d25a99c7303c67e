"""The record of one ranking."""

import hashlib
import json
from datetime import UTC, datetime
from typing import Literal, Self

from pydantic import Field

from phenosieve.errors import InputError
from phenosieve.genome import Assembly
from phenosieve.schema import Record

Status = Literal["waiting", "running", "succeeded", "failed", "timed_out", "cancelled"]
Source = Literal["api", "inbox", "rerank", "reanalysis"]
JOB_ID_PATTERN = r"^[0-9a-f]{32}$"
_MAX_MESSAGE = 20_000  # a record must fit its table


def now() -> datetime:
    return datetime.now(UTC)


def job_id(*identity: str) -> str:
    """The same identity always names the same job, which makes creating one safe to repeat."""
    return hashlib.sha256(json.dumps(identity).encode()).hexdigest()[:32]


class InputFile(Record):
    name: str = Field(min_length=1, max_length=1024, description="As the case names it.")
    size: int = Field(ge=0, description="In bytes.")


class Progress(Record):
    stage: str = Field(description="`split`, `annotate`, `similarity`, `score` or `merge`.")
    done: int = Field(description="Steps finished.")
    total: int


class Failure(Record):
    kind: Literal["input", "internal"] = Field(description="`input` is for the user to mend.")
    message: str
    field: str | None = None

    @classmethod
    def of(cls, error: InputError) -> Self:
        return cls(kind="input", message=str(error)[:_MAX_MESSAGE], field=error.field)


class Job(Record):
    format_version: Literal[1] = 1
    id: str
    owner: str
    status: Status = Field("waiting", description="`waiting` lacks an input; the last four are final.")
    source: Source = "api"
    case_id: str
    files: list[InputFile] = []
    origin: str = Field(description="The job that received the files: this one, unless it is a re-rank.")
    parent: str | None = Field(None, description="The job that this one ranks again.")
    created: datetime = Field(default_factory=now)
    ended: datetime | None = None
    waiting_for: str | None = Field(None, description="Of a dropped file: what has yet to arrive.")
    progress: Progress | None = None
    error: Failure | None = Field(None, description="Why it ended without a result.")
    assembly: Assembly | None = None
    bundle_version: str | None = None
    top_changed: bool | None = Field(None, description="Of a re-rank: whether the top candidates changed.")

    @property
    def has_ended(self) -> bool:
        return self.status not in ("waiting", "running")

    @property
    def position(self) -> str:
        """Sorts as jobs were created; a page's cursor."""
        return f"{self.created:%Y%m%d%H%M%S%f}{self.id}"

    def ending(self, status: Status, error: Failure | None = None) -> Self:
        return self.model_copy(update={"status": status, "error": error, "ended": now(), "waiting_for": None})
