"""A deployed stack behind the page. The browser never holds credentials, and talks to no other host."""

import json
import uuid
from dataclasses import replace
from io import BytesIO
from typing import BinaryIO

from urllib3 import BaseHTTPResponse

from phenosieve.aws.client import Client
from phenosieve.aws.jobs.uploads import MAX_SINGLE_PART
from phenosieve.aws.transfer import download, request
from phenosieve.errors import InputError
from phenosieve.service.errors import NotFoundError, UnavailableError
from phenosieve.service.messages import CreatedJob
from phenosieve.web.exchange import ApiCall, PartAddress, Reply


class StackService:
    largest_part = MAX_SINGLE_PART

    def __init__(self, client: Client) -> None:
        self._client = client
        # Repeating the call that created a job gives fresh upload addresses; they are short-lived.
        self._creations: dict[str, ApiCall] = {}

    def call(self, call: ApiCall) -> Reply:
        if call.method == "POST":  # the client retries, which must not make two jobs
            call = replace(call, headers={"idempotency-key": uuid.uuid4().hex, **call.headers})
        answer = self._send(call)
        if answer.status == 303:
            answer = request("GET", answer.headers["Location"])
        if call.path == "/jobs" and answer.status == 201:
            return Reply.of("application/json", self._uploading_here(call, answer.data), answer.status)
        return Reply.of(answer.headers.get("Content-Type", "application/json"), answer.data, answer.status)

    def receive(self, address: PartAddress, stream: BinaryIO, size: int) -> None:
        try:
            answer = self._send(self._creations[address.job])
            if answer.status != 201:
                raise UnavailableError(f"The stack gave no upload address: it answered {answer.status}.")
            part = CreatedJob.model_validate_json(answer.data).uploads[address.file].parts[address.part]
        except LookupError:
            raise NotFoundError("No job made through this server waits for that part.") from None
        if size != part.size:
            raise InputError(f"This part has {part.size} bytes, but {size} were sent.")
        if (status := request("PUT", part.url, stream, {"Content-Length": str(size)}).status) != 200:
            raise UnavailableError(f"The stack's bucket refused the upload with status {status}.")

    def open_result(self, job_id: str, name: str) -> BinaryIO:
        files = {file.name: file for file in self._client.downloads(job_id).files}
        if name not in files:
            raise NotFoundError(f"The result has no {name}.")
        return BytesIO(download(files[name], None))

    def _send(self, call: ApiCall) -> BaseHTTPResponse:
        headers = {name.title(): value for name, value in call.headers.items()}
        return self._client.send(call.method, call.path, call.query, call.body or None, headers)

    def _uploading_here(self, call: ApiCall, answer: bytes) -> bytes:
        """The bucket takes no requests from pages, so the parts go through this server."""
        created = json.loads(answer)
        job_id = created["job"]["id"]
        self._creations[job_id] = call
        for file, upload in enumerate(created["uploads"]):
            for number, part in enumerate(upload["parts"]):
                part["url"] = PartAddress(job_id, file, number).url
        return json.dumps(created).encode()
