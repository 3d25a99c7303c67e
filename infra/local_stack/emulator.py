"""Starts and stops MiniStack, with this process's AWS clients pointed at it and nowhere else."""

import os
import signal
import socket
import subprocess
import sys
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TypeVar
from unittest import mock

from infra.local_stack.certificate import write_certificate
from phenosieve.aws.clients import forget_clients

T = TypeVar("T")
LOOPBACK = "127.0.0.1"

# The shell ends the emulator's process group when its input closes, as it does even if we are killed.
_TETHERED = '"$0" -m ministack & read _; kill -KILL 0'


def eventually(look: Callable[[], T | None], seconds: float = 300) -> T:
    deadline, pause = time.monotonic() + seconds, 0.05
    while not (found := look()):
        if time.monotonic() > deadline:
            raise TimeoutError(f"Still waiting after {seconds} s.")
        time.sleep(pause := min(pause * 1.5, 1))
    return found


@contextmanager
def aws_environment(settings: Mapping[str, str]) -> Iterator[None]:
    """No profile, key or proxy of the user's is in effect inside."""
    kept = {
        name: value
        for name, value in os.environ.items()
        if not name.startswith("AWS_") and not name.lower().endswith("_proxy")
    }
    isolated = {
        "AWS_ACCESS_KEY_ID": "test",
        "AWS_SECRET_ACCESS_KEY": "test",
        "AWS_DEFAULT_REGION": "us-east-1",
        "AWS_CONFIG_FILE": os.devnull,
        "AWS_SHARED_CREDENTIALS_FILE": os.devnull,
        "AWS_EC2_METADATA_DISABLED": "true",
        "SAM_CLI_TELEMETRY": "0",
    }
    with mock.patch.dict(os.environ, kept | isolated | dict(settings), clear=True):
        forget_clients()
        try:
            yield
        finally:
            forget_clients()


@contextmanager
def emulator(folder: Path, settings: Mapping[str, str]) -> Iterator[None]:
    port, (certificate, key) = _free_port(), write_certificate(folder, LOOPBACK)
    (folder / "tmp").mkdir()
    server = {
        "BIND_HOST": LOOPBACK,
        "GATEWAY_PORT": str(port),
        "SFTP_ENABLED": "0",
        "IOT_MTLS_ENABLED": "0",
        "AUTH": "true",
        "LAMBDA_EXECUTOR": "local",
        "LAMBDA_WARM_TTL_SECONDS": "3600",
        "USE_SSL": "1",
        "MINISTACK_SSL_CERT": str(certificate),
        "MINISTACK_SSL_KEY": str(key),
        "DOCKER_HOST": f"unix://{folder}/none",  # or it would remove other MiniStacks' containers
        "TMPDIR": str(folder / "tmp"),
        **settings,
    }
    clients = {"AWS_ENDPOINT_URL": f"https://{LOOPBACK}:{port}", "AWS_CA_BUNDLE": str(certificate)}
    with aws_environment(clients), (folder / "emulator.log").open("wb") as log:
        process = subprocess.Popen(
            ["sh", "-c", _TETHERED, sys.executable],
            env=os.environ | server,
            cwd=folder,
            stdin=subprocess.PIPE,
            stdout=log,
            stderr=log,
            start_new_session=True,
        )
        with process:
            try:
                eventually(lambda: _listens(port), 120)
                yield
            finally:
                with suppress(ProcessLookupError):
                    os.killpg(process.pid, signal.SIGKILL)


def _free_port() -> int:
    with socket.create_server((LOOPBACK, 0)) as probe:
        return int(probe.getsockname()[1])


def _listens(port: int) -> bool:
    with socket.socket() as probe:
        return probe.connect_ex((LOOPBACK, port)) == 0
