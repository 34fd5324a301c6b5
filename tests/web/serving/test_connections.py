"""A real server process, under a limit on open files, with more idle connections than it can keep."""

import resource
import socket
import subprocess
import sys
from contextlib import ExitStack, contextmanager
from http.client import HTTPConnection
from urllib.parse import urlsplit

import pytest

SERVER = """
import os, resource, sys
from semplex.search import Engine
from semplex.web.serving import connections, server

index, limit, taken = sys.argv[1], *map(int, sys.argv[2:])
resource.setrlimit(resource.RLIMIT_NOFILE, (limit, limit))
files = [os.dup(0) for _ in range(taken)]
connections.STALLED_SECONDS = float(os.environ["STALLED_SECONDS"])
server.serve(Engine.open(index), "127.0.0.1", 0, lambda url: print(url, flush=True))
"""
HALF_A_REQUEST = b"GET /api/progress HTTP/1.1\r\nHost: localhost\r\n"


@pytest.fixture
def crowded(engine, monkeypatch):
    """Gives a function that opens a connection and sends it some bytes, and the server's address."""
    limits = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (max(limits[0], 2048), limits[1]))

    @contextmanager
    def start(limit, taken=0, stalled_seconds=1):
        monkeypatch.setenv("STALLED_SECONDS", str(stalled_seconds))
        command = [sys.executable, "-c", SERVER, engine.snapshot.folder, str(limit), str(taken)]
        with ExitStack() as stack:
            server = stack.enter_context(
                subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE)
            )
            stack.callback(server.kill)
            url = urlsplit(server.stdout.readline().decode())

            def connect(opening):
                connection = stack.enter_context(socket.create_connection((url.hostname, url.port), 60))
                connection.sendall(opening)
                return connection

            yield connect, url.netloc

    yield start
    resource.setrlimit(resource.RLIMIT_NOFILE, limits)


def status_at(address):
    connection = HTTPConnection(address, timeout=60)  # waitress's own patience is twice that
    connection.request("GET", "/documents")
    with connection.getresponse() as response:
        return response.status


@pytest.mark.parametrize(
    ("limit", "taken", "count", "opening"),
    [
        pytest.param(2048, 1024, 1100, b"", id="past the descriptors that select takes"),
        pytest.param(256, 0, 300, b"", id="past the limit on files"),
        pytest.param(256, 0, 150, HALF_A_REQUEST + b"\r\n", id="kept alive after a request"),
        pytest.param(256, 0, 150, HALF_A_REQUEST, id="stalled within a request"),
    ],
)
def test_silent_connections_make_room_for_a_new_one(crowded, limit, taken, count, opening):
    with crowded(limit, taken) as (connect, address):
        for _ in range(count):
            connect(opening)
        assert status_at(address) == 200


def test_idle_connections_are_closed_before_one_that_is_sending_its_request(crowded):
    with crowded(256, stalled_seconds=600) as (connect, address):
        slow, idle = connect(HALF_A_REQUEST), [connect(b"") for _ in range(100)]
        assert status_at(address) == 200
        assert idle[0].recv(1) == b""
        slow.sendall(b"\r\n")
        assert slow.recv(100).startswith(b"HTTP/1.1 200")
