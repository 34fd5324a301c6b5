import json
import re
import signal
import socket
import urllib.request
from urllib.parse import urljoin

import pytest


@pytest.fixture
def busy_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        yield listener.getsockname()[1]


def search(process, query):
    address = re.search(r"http://\S+", process.stdout.readline())
    assert address, process.stderr.read()
    direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    with direct.open(urljoin(address[0], f"/api/search?q={query}")) as response:
        return json.load(response)["hits"]


def test_serve_indexes_its_sources_and_stops_quietly(start, notes):
    process = start("serve", notes, "--port", 0)
    assert search(process, "moon")[0]["id"] == "tides.md"
    process.send_signal(signal.SIGINT)
    assert "Traceback" not in process.communicate()[1]


def test_demo_avoids_a_busy_port_and_leaves_nothing_behind(start, busy_port, tmp_path):
    setup = (
        f"import semplex.cli.commands.demo as demo, tempfile, webbrowser; demo.DEFAULT_PORT = {busy_port}\n"
        "tempfile.tempdir = '.'; webbrowser.open = lambda url: open('browser-opened', 'w')"
    )
    process = start("demo", setup=setup)
    assert search(process, "wing")
    process.send_signal(signal.SIGINT)
    process.communicate()
    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize("command", [["demo"], ["serve", "notes"]])
def test_a_chosen_port_that_is_busy_is_an_error(semplex, notes, busy_port, command):
    assert str(busy_port) in semplex(*command, "--port", busy_port, status=1).stderr


def test_serve_without_an_index_offers_an_empty_one(semplex, start):
    assert "semplex serve --new" in semplex("serve", status=1).stderr
    assert search(start("serve", "--new", "--port", 0), "moon") == []
