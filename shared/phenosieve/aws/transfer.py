"""The client's HTTP: requests with retries, and files to and from presigned addresses."""

from collections.abc import Callable, Mapping
from functools import cache
from pathlib import Path
from typing import IO, Any
from urllib.parse import urlsplit

import urllib3
from botocore.httpsession import get_cert_path
from botocore.utils import get_environ_proxies
from s3transfer.utils import ReadFileChunk

from phenosieve.aws.clients import session
from phenosieve.errors import InputError
from phenosieve.service.messages import Download, UploadPart

OnBytes = Callable[[int], object]

# Every call of the API is safe to repeat, given an idempotency key where it takes one.
_RETRY = urllib3.Retry(
    total=10,
    connect=3,
    allowed_methods=None,
    status_forcelist=(429, 500, 502, 504),
    backoff_factor=0.3,
    backoff_max=10,
    backoff_jitter=1,
    raise_on_status=False,
)
_BLOCK = 1 << 20


class ApiError(InputError):
    def __init__(self, status: int, detail: str, field: str | None = None) -> None:
        super().__init__(detail, field=field)
        self.status = status


def request(
    method: str,
    url: str,
    body: bytes | IO[bytes] | None = None,
    headers: Mapping[str, str] | None = None,
) -> urllib3.BaseHTTPResponse:
    address = urlsplit(url)
    # The certificates and the proxy that boto3 would use.
    trusted = session().get_config_variable("ca_bundle") or get_cert_path(True)
    pool = _pool(trusted, get_environ_proxies(url).get(address.scheme))
    try:
        return pool.request(method, url, body=body, headers=headers, retries=_RETRY, redirect=False)
    except urllib3.exceptions.MaxRetryError as error:
        raise InputError(f"Cannot reach {address.netloc}: {error.reason}") from None


def upload_part(part: UploadPart, path: Path, on_bytes: OnBytes | None) -> None:
    progress = [lambda bytes_transferred: on_bytes(bytes_transferred)] if on_bytes else []
    span: Any
    with ReadFileChunk.from_filename(str(path), part.start, part.size, progress) as span:
        reply = request("PUT", part.url, span, {"Content-Length": str(part.size)})
    if reply.status != 200:
        raise ApiError(reply.status, f"The upload of {path.name} was refused with status {reply.status}.")


def download(file: Download, on_bytes: OnBytes | None) -> bytes:
    reply = request("GET", file.url)
    if reply.status != 200:
        raise ApiError(reply.status, f"The download of {file.name} was refused with status {reply.status}.")
    if on_bytes:
        on_bytes(file.size)
    return reply.data


@cache
def _pool(trusted: str, proxy: str | None) -> urllib3.PoolManager:
    timeout = urllib3.Timeout(connect=10, read=120)
    settings: dict[str, Any] = {"ca_certs": trusted, "timeout": timeout, "blocksize": _BLOCK, "maxsize": 8}
    return urllib3.ProxyManager(proxy, **settings) if proxy else urllib3.PoolManager(**settings)
