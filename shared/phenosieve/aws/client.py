"""A Python client of the API. It signs with the credentials that boto3 finds."""

import json
import re
import time
import uuid
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self, TypeVar
from urllib.parse import quote, urlencode

from botocore.auth import SigV4Auth
from botocore.awsrequest import AWSRequest
from botocore.exceptions import NoCredentialsError, NoRegionError
from pydantic import BaseModel
from urllib3 import BaseHTTPResponse

from phenosieve.aws.clients import session
from phenosieve.aws.stack import api_url, aws_errors_as_messages
from phenosieve.aws.transfer import ApiError, OnBytes, download, request, upload_part
from phenosieve.case.request import CaseRequest
from phenosieve.errors import InputError
from phenosieve.pipeline.changes import Changes
from phenosieve.results.files import RESULT_FILE
from phenosieve.results.model import Result
from phenosieve.service.checks import files_named
from phenosieve.service.job import InputFile, Job, Status
from phenosieve.service.messages import (
    CreatedJob,
    Downloads,
    Hit,
    Hits,
    JobPage,
    NewJob,
    Rerank,
    WhyAnswer,
    WhyQuestion,
)
from phenosieve.store import FolderStore, Store

Reply = TypeVar("Reply", bound=BaseModel)


@dataclass(frozen=True)
class Client:
    url: str

    @classmethod
    def of_stack(cls, name: str) -> Self:
        """`name` is a stack's name, or its API's address."""
        return cls(name.rstrip("/") if "://" in name else api_url(name))

    def submit(self, case: CaseRequest, key: str | None = None, on_bytes: OnBytes | None = None) -> Job:
        """Upload the files that the case names by their paths here, and start it."""
        paths = _by_name(files_named(case))
        names = {path: name for name, path in paths.items()}
        sent = {
            "vcf": [names[path] for path in case.vcf],
            "frequency_table": names.get(case.frequency_table or ""),
        }
        files = [InputFile(name=name, size=_size(path)) for name, path in paths.items()]
        new, key = NewJob(case=case.model_copy(update=sent), files=files), key or uuid.uuid4().hex
        created = self._call(CreatedJob, "POST", "/jobs", new, key)
        for index, upload in enumerate(created.uploads):
            for number, part in enumerate(upload.parts):
                if index or number:  # addresses are short-lived, and a part may take long
                    part = self._call(CreatedJob, "POST", "/jobs", new, key).uploads[index].parts[number]
                upload_part(part, Path(paths[upload.name]), on_bytes)
        return self._call(Job, "POST", _path(created.job.id, "start"))

    def job(self, job_id: str) -> Job:
        return self._call(Job, "GET", _path(job_id))

    def jobs(self, status: Status | None = None) -> Iterator[Job]:
        """Newest first."""
        cursor = None
        while True:
            page = self._call(JobPage, "GET", "/jobs", status=status, cursor=cursor)
            yield from page.jobs
            if (cursor := page.next) is None:
                return

    def wait(self, job_id: str, on_status: Callable[[Job], None] = lambda job: None) -> Job:
        pause = 0.3
        while not (job := self.job(job_id)).has_ended:
            on_status(job)
            time.sleep(pause := min(pause * 1.3, 5))
        return job

    def result(self, job_id: str) -> Result:
        return self._call(Result, "GET", _path(job_id, "result"))

    def downloads(self, job_id: str) -> Downloads:
        return self._call(Downloads, "GET", _path(job_id, "downloads"))

    def fetch(self, job_id: str, out: Path | Store, on_bytes: OnBytes | None = None) -> Result:
        """Download the result folder; `result.json` comes last."""
        store = FolderStore(out) if isinstance(out, Path) else out
        for file in sorted(self.downloads(job_id).files, key=lambda file: file.name == RESULT_FILE):
            if Path(file.name).anchor or ".." in Path(file.name).parts:
                raise InputError(f"The API named a file outside the result folder: {file.name}")
            store.write(file.name, download(file, on_bytes))
        return Result.model_validate_json(store.read(RESULT_FILE))

    def rerank(self, job_id: str, changes: dict[str, Any] | None = None, key: str | None = None) -> Job:
        return self._call(
            Job, "POST", _path(job_id, "rerank"), Rerank(changes=changes or {}), key or uuid.uuid4().hex
        )

    def changes(self, job_id: str) -> Changes:
        return self._call(Changes, "GET", _path(job_id, "changes"))

    def why(self, job_id: str, query: str) -> WhyAnswer:
        return self._call(WhyAnswer, "POST", _path(job_id, "why"), WhyQuestion(query=query))

    def cancel(self, job_id: str) -> Job:
        return self._call(Job, "POST", _path(job_id, "cancel"))

    def delete(self, job_id: str) -> None:
        reply = self.send("DELETE", _path(job_id))
        # After a retry, "no such job" means that the try whose reply was lost did delete it.
        if not (reply.status == 404 and reply.retries and reply.retries.history):
            _checked(reply)

    def terms(self, text: str, limit: int = 10) -> list[Hit]:
        return self._call(Hits, "GET", "/terms", q=text, limit=limit).hits

    def diseases(self, text: str, limit: int = 10) -> list[Hit]:
        return self._call(Hits, "GET", "/diseases", q=text, limit=limit).hits

    def rank_by_phenotype(self, case: CaseRequest) -> Result:
        return self._call(Result, "POST", "/rank", case)

    def send(
        self,
        method: str,
        path: str,
        query: Mapping[str, Any] | None = None,
        body: bytes | None = None,
        headers: Mapping[str, str] | None = None,
    ) -> BaseHTTPResponse:
        """One signed request, whatever its reply. Throttling and faults of the service are retried."""
        url = self.url + path + (f"?{urlencode(query, quote_via=quote)}" if query else "")
        signed = AWSRequest(method, url, {"Content-Type": "application/json", **(headers or {})}, body)
        with aws_errors_as_messages():
            if (credentials := session().get_credentials()) is None:
                raise NoCredentialsError
            SigV4Auth(credentials.get_frozen_credentials(), "execute-api", self._region()).add_auth(signed)
        return request(method, url, body, dict(signed.headers))

    def _region(self) -> str:
        named = re.search(r"\.execute-api\.([a-z0-9-]+)\.amazonaws\.", self.url)
        if not (region := named[1] if named else session().get_config_variable("region")):
            raise NoRegionError
        return region

    def _call(
        self,
        kind: type[Reply],
        method: str,
        path: str,
        body: BaseModel | None = None,
        key: str | None = None,
        **query: Any,
    ) -> Reply:
        reply = self.send(
            method,
            path,
            {name: value for name, value in query.items() if value is not None},
            None if body is None else body.model_dump_json().encode(),
            {"Idempotency-Key": key} if key else None,
        )
        if reply.status == 303:
            reply = request("GET", reply.headers["Location"])
        return kind.model_validate_json(_checked(reply).data)


def _checked(reply: BaseHTTPResponse) -> BaseHTTPResponse:
    if reply.status < 300:
        return reply
    problem = json.loads(reply.data) if "problem+json" in reply.headers.get("Content-Type", "") else {}
    raise ApiError(
        reply.status, problem.get("detail") or f"The API answered {reply.status}.", problem.get("field")
    )


def _path(job_id: str, *rest: str) -> str:
    return "/".join(["/jobs", quote(job_id, safe=""), *rest])


def _by_name(paths: list[str]) -> dict[str, str]:
    """Folders stay on this machine: their names often say who the patient is."""
    names = [Path(path).name for path in paths]
    if len(set(names)) < len(names):
        names = [f"{number}-{name}" for number, name in enumerate(names, 1)]
    return dict(zip(names, paths, strict=True))


def _size(path: str) -> int:
    if not Path(path).is_file():
        raise InputError(f"No such file: {path}", field="vcf")
    return Path(path).stat().st_size
