"""Who may talk to the server: its own page, in a browser of the user who started it."""

import os
from pathlib import Path
from wsgiref.types import WSGIEnvironment

_LOOPBACK_NAMES = ("127.0.0.1", "localhost")
_SOCKET_TABLES = (Path("/proc/net/tcp"), Path("/proc/net/tcp6"))
_USER, _INODE = 7, 9  # their columns
NOBODY = -1


def refusal(environ: WSGIEnvironment) -> str | None:
    host = environ.get("HTTP_HOST", "").lower()
    name, _, port = host.partition(":")
    # Any other name is a site that has pointed its DNS here. Any port will do, for SSH tunnels.
    if name not in _LOOPBACK_NAMES or (port and not port.isdecimal()):
        return "This server answers only as 127.0.0.1 or localhost."
    from_own_page = environ.get("HTTP_SEC_FETCH_SITE", "none") in ("none", "same-origin")
    if not from_own_page or environ.get("HTTP_ORIGIN", f"http://{host}") != f"http://{host}":
        return "This server answers only its own page. Type its address into the browser."
    # Root passes: it can read the files anyway, and it is who relays ports out of a virtual machine.
    if connecting_users(int(environ["REMOTE_PORT"]), int(environ["SERVER_PORT"])) - {os.getuid(), 0}:
        return "This server answers only the user who started it."
    return None


def connecting_users(client_port: int, server_port: int) -> set[int]:
    """Loopback is open to all of a shared machine's users. Linux says who connected; other systems do not."""
    client, server = f":{client_port:04X}", f":{server_port:04X}"
    sockets = (
        line.split() for table in _SOCKET_TABLES if table.exists() for line in table.read_text().splitlines()
    )
    found = [row for row in sockets if row[1].endswith(client) and row[2].endswith(server)]
    # A socket that its owner has closed has no inode, and is listed as root's.
    return {int(row[_USER]) if int(row[_INODE]) else NOBODY for row in found}
