import os
import socket
import sys

import pytest

from phenosieve.web import guard


@pytest.mark.parametrize(
    "headers",
    [
        {"Host": "rebound.example"},
        {"Host": "127.0.0.1.rebound.example:80"},
        {"Host": "localhost:80@rebound.example"},
        {"Origin": "https://other.example"},
        {"Origin": "http://127.0.0.1:1"},
        {"Origin": "null"},
        {"Sec-Fetch-Site": "cross-site"},
        {"Sec-Fetch-Site": "same-site"},
    ],
    ids=str,
)
def test_other_hosts_and_origins_are_refused_on_every_kind_of_route(site, headers):
    job = "0" * 32
    for route in (
        "GET /",
        "GET /jobs",
        "POST /jobs",
        f"PUT /uploads/{job}/0/0",
        f"GET /downloads/{job}/genes.tsv",
    ):
        assert site.send(*route.split(), headers=headers).status == 403


def test_its_own_page_is_answered_through_a_tunnel_too(site):
    headers = {"Host": "localhost:9000", "Origin": "http://localhost:9000", "Sec-Fetch-Site": "same-origin"}
    reply = site.send("GET", "/jobs", headers=headers)
    assert reply.status == 200
    assert reply.headers["Cache-Control"] == "no-store"
    assert "Access-Control-Allow-Origin" not in reply.headers


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux says who connected")
def test_the_connecting_user_is_found():
    with (
        socket.create_server(("127.0.0.1", 0)) as server,
        socket.create_connection(server.getsockname()) as client,
    ):
        ports = client.getsockname()[1], server.getsockname()[1]
        assert guard.connecting_users(*ports) == {os.getuid()}
        client.close()
        assert guard.connecting_users(*ports) == {guard.NOBODY}


def test_another_user_of_the_machine_is_refused(site, monkeypatch):
    monkeypatch.setattr(guard, "connecting_users", lambda *ports: {os.getuid() + 1})
    assert "only the user who started it" in site.get("/jobs")["detail"]
