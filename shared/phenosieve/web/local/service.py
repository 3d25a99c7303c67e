"""The API's own routes, called as API Gateway would call them, over the local backend."""

import base64
import threading
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any, BinaryIO

from phenosieve.aws.api import create_app
from phenosieve.bundle.locate import find_bundle
from phenosieve.service.errors import NotFoundError
from phenosieve.service.jobs import Jobs
from phenosieve.web.exchange import ApiCall, PartAddress, Reply
from phenosieve.web.local.backend import LocalBackend
from phenosieve.web.local.uploads import PART_BYTES

OWNER = "local"
_ONE_EVENT_AT_A_TIME = threading.Lock()  # Powertools keeps the current event on a class


class LocalService:
    largest_part = PART_BYTES

    def __init__(self, backend: LocalBackend) -> None:
        self._backend = backend
        self._routes = create_app(backend, owner_of=lambda _: OWNER)

    def call(self, call: ApiCall) -> Reply:
        no_context: Any = None
        with _ONE_EVENT_AT_A_TIME:
            answer = self._routes.resolve(_event(call), no_context)
        headers = {name: ", ".join(values) for name, values in answer["multiValueHeaders"].items()}
        return Reply(answer["statusCode"], headers, [(answer["body"] or "").encode()])

    def receive(self, address: PartAddress, stream: BinaryIO, size: int) -> None:
        self._backend.receive(address, stream, size)

    def open_result(self, job_id: str, name: str) -> BinaryIO:
        results = Jobs(self._backend, OWNER).workspace(job_id).results
        if not results.exists(name):
            raise NotFoundError(f"The result has no {name}.")
        return results.open(name)


@contextmanager
def local_service(data: Path, bundle: Path | None) -> Iterator[LocalService]:
    find_bundle(bundle, None)  # a bad bundle is refused, and the starter compiled, before the page is up
    with closing(LocalBackend(data, bundle)) as backend:
        backend.resume()
        yield LocalService(backend)


def _event(call: ApiCall) -> dict[str, Any]:
    return {
        "httpMethod": call.method,
        "path": call.path,
        "headers": call.headers,
        "multiValueHeaders": {name: [value] for name, value in call.headers.items()},
        "queryStringParameters": call.query,
        "multiValueQueryStringParameters": {name: [value] for name, value in call.query.items()},
        "requestContext": {},
        "body": base64.b64encode(call.body).decode() or None,
        "isBase64Encoded": True,
    }
