"""The bodies of the API's requests and replies."""

from typing import Any

from pydantic import Field

from phenosieve.case.request import CaseRequest
from phenosieve.schema import Record
from phenosieve.service.job import InputFile, Job

MAX_FILES = 8


class NewJob(Record):
    case: CaseRequest
    files: list[InputFile] = Field(
        [], max_length=MAX_FILES, description="One for each name in `case.vcf` and `case.frequency_table`."
    )


class UploadPart(Record):
    """PUT the file's `size` bytes from `start` to `url`, with no other authentication."""

    url: str
    start: int
    size: int


class Upload(Record):
    name: str
    parts: list[UploadPart]


class CreatedJob(Record):
    job: Job
    uploads: list[Upload] = Field(description="Send these, then start the job. Empty once it has started.")


class JobPage(Record):
    jobs: list[Job] = Field(description="Newest first.")
    next: str | None = Field(description="The `cursor` of the next page, if there is one.")


class Rerank(Record):
    changes: dict[str, Any] = Field(
        {},
        description="Fields of the case to replace. None ranks it again with the current bundle.",
        examples=[{"hpo": ["HP:0001250", "HP:0001263"]}],
    )


class Download(Record):
    name: str
    size: int
    url: str = Field(description="Needs no other authentication, and is short-lived.")


class Downloads(Record):
    files: list[Download]


class WhyQuestion(Record):
    query: str = Field(min_length=1, max_length=200, description="A gene, or CHROM:POS.")


class WhyAnswer(Record):
    text: str = Field(description="As `phenosieve why` prints it.")
    details: dict[str, Any]


class Hit(Record):
    id: str
    label: str
    matched: str | None = Field(None, description="The synonym that matched, when the label did not.")


class Hits(Record):
    hits: list[Hit]


class Problem(Record):
    """RFC 9457."""

    type: str = "about:blank"
    title: str
    status: int
    detail: str
    field: str | None = Field(None, description="The field at fault, as a dotted path.")
