"""The WSGI application: the page, the files that go in and out, and all else passed to the API."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from http import HTTPStatus
from urllib.parse import parse_qsl
from wsgiref.types import StartResponse, WSGIEnvironment

from phenosieve.aws.api.problems import MAX_BODY_BYTES, PROBLEM_JSON, as_problem, problem
from phenosieve.results.files import REPORT_FILE
from phenosieve.web.exchange import ApiCall, PartAddress, Reply, Service
from phenosieve.web.guard import refusal
from phenosieve.web.page.small_files import as_field

_PLAIN_PATH = re.compile(r"(/[\w-][\w.-]*)+", re.ASCII)
_UPLOAD = re.compile(r"PUT /uploads/([0-9a-f]{32})/([0-9]{1,6})/([0-9]{1,6})")
_DOWNLOAD = re.compile(r"GET /downloads/([0-9a-f]{32})/(\w[\w.]*)", re.ASCII)
_PASSED_HEADERS = {"CONTENT_TYPE": "content-type", "HTTP_IDEMPOTENCY_KEY": "idempotency-key"}
_EVERY_REPLY = {
    "Cache-Control": "no-store",
    "Content-Security-Policy": (
        "default-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
    ),
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}
# The sandbox gives a report an origin of its own, from which it cannot reach the API.
_REPORT_HEADERS = {
    "Content-Type": "text/html; charset=utf-8",
    "Content-Security-Policy": (
        "sandbox allow-scripts allow-modals allow-popups allow-popups-to-escape-sandbox; "
        "frame-ancestors 'self'"
    ),
}


@dataclass(frozen=True)
class App:
    service: Service
    page: dict[str, Reply]  # by path

    def __call__(self, environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        try:
            reply = self._answer(environ)
        except Exception as error:
            failure = as_problem(error)
            reply = Reply.of(PROBLEM_JSON, str(failure.body).encode(), failure.status_code)
        status = f"{reply.status} {HTTPStatus(reply.status).phrase}"
        start_response(status, list((_EVERY_REPLY | reply.headers).items()))
        return reply.body

    def _answer(self, environ: WSGIEnvironment) -> Reply:
        if reason := refusal(environ):
            return _refused(403, reason)
        method, path = environ["REQUEST_METHOD"], environ["PATH_INFO"]
        route, size = f"{method} {path}", int(environ.get("CONTENT_LENGTH") or 0)
        if method == "GET" and path in self.page:
            return self.page[path]
        if found := _UPLOAD.fullmatch(route):
            self.service.receive(
                PartAddress(found[1], int(found[2]), int(found[3])), environ["wsgi.input"], size
            )
            return Reply(204, {})
        if found := _DOWNLOAD.fullmatch(route):
            stream = environ["wsgi.file_wrapper"](self.service.open_result(found[1], found[2]))
            return Reply(200, _download_headers(found[2]), stream)
        if not _PLAIN_PATH.fullmatch(path):  # it is appended to a stack's address
            return _refused(404, "There is no such route.")
        if size > MAX_BODY_BYTES:
            return _refused(413, f"A request's body has at most {MAX_BODY_BYTES // 2**20} MiB.")
        body, query = environ["wsgi.input"].read(size), dict(parse_qsl(environ.get("QUERY_STRING", "")))
        if route == "POST /page/file":
            return Reply.of("application/json", as_field(query.get("field", ""), body, query.get("name", "")))
        headers = {name: environ[key] for key, name in _PASSED_HEADERS.items() if key in environ}
        return self.service.call(ApiCall(method, path, query, headers, body))


def _refused(status: int, detail: str) -> Reply:
    return Reply.of(PROBLEM_JSON, str(problem(status, detail).body).encode(), status)


def _download_headers(name: str) -> dict[str, str]:
    if name == REPORT_FILE:
        return _REPORT_HEADERS
    return {"Content-Type": "application/octet-stream", "Content-Disposition": "attachment"}
