"""Waitress, on loopback."""

import logging

from waitress.server import TcpWSGIServer

from phenosieve.errors import InputError
from phenosieve.web.app import App
from phenosieve.web.exchange import Service
from phenosieve.web.page import page_files

_LOOPBACK = "127.0.0.1"


def address_of(server: TcpWSGIServer) -> str:
    return f"http://{_LOOPBACK}:{server.getsockname()[1]}"


def listen(service: Service, port: int, place: str) -> TcpWSGIServer:
    """Port 0 takes any free one. `place` tells the page's user where the cases are kept."""
    logging.getLogger("waitress.queue").setLevel(logging.ERROR)  # a browser's burst of requests is no news
    try:
        return TcpWSGIServer(
            App(service, page_files(place)),
            host=_LOOPBACK,
            port=port,
            threads=8,
            ident="phenosieve",
            max_request_body_size=service.largest_part + 1,
            recv_bytes=2**20,  # the default, 8 kB, slows uploads
        )
    except OSError as error:
        raise InputError(
            f"Cannot listen on port {port}: {error.strerror}. Choose another with --port."
        ) from error
