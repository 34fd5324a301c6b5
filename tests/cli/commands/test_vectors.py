import json
import re
import signal
import time
import urllib.request

import pytest

from semplex.cli.display.progress import NO_NEED_TO_WAIT, Lines, Reassuring
from semplex.indexer.vectors.stage import EMBEDDING

PATIENCE = 60  # seconds; only a failing test waits this long
NO_CONNECTIONS = """
import os, sys
del os.environ["HF_HUB_OFFLINE"]
def audit(event, arguments):
    is_lookup = event in ("socket.getaddrinfo", "socket.gethostbyname") and not arguments[0][0].isdigit()
    if is_lookup or event in ("socket.connect", "socket.sendto"):
        print(event, arguments, file=sys.stderr, flush=True)
        os._exit(99)
sys.addaudithook(audit)
"""


def searcher(process):
    address = re.search(r"http://\S+", process.stdout.readline())
    assert address, process.stderr.read()
    direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))

    def search(query):
        with direct.open(f"{address[0]}api/search?q={query}") as response:
            return json.load(response)["hits"]

    return search


def test_vectors_are_on_by_default_and_the_choice_is_remembered(report, notes, default_model):
    for options, expected in [
        ([], True),
        (["--no-vectors"], False),
        ([], False),
        (["--model", default_model], True),
    ]:
        assert report("index", notes, *options)["notes"] == []
        assert ("vectors" in report("status")["stages"]) == expected


def test_going_without_vectors_is_said(semplex, notes):
    assert "No vectors yet" in semplex("index", notes).stderr


def test_a_cached_model_causes_no_connection(start, notes, default_model):
    for command in (["index", notes], ["search", "aeroplane", "--json"]):
        process = start(*command, setup=NO_CONNECTIONS)
        output, errors = process.communicate()
        assert process.returncode == 0, errors
    assert json.loads(output)["hits"][0]["id"] == "wings.md"
    (notes / "cats.txt").write_text("A kitten purrs.")
    process = start("serve", notes, "--port", 0, setup=NO_CONNECTIONS)
    search, deadline = searcher(process), time.monotonic() + PATIENCE
    while not search("cat"):
        assert time.monotonic() < deadline
    process.send_signal(signal.SIGINT)
    assert process.wait() == 0


@pytest.mark.parametrize("command", [["demo"], ["serve", "notes"]])
def test_serving_starts_before_the_vectors_are_done(start, notes, default_model, command):
    setup = (
        "import tempfile, threading, semplex.indexer.vectors.embedding as embedding; tempfile.tempdir = '.'\n"
        "embedding.Embedding.run = lambda *_: threading.Event().wait()"
    )
    assert "vector" not in searcher(start(*command, "--port", 0, setup=setup))("moon")[0]["signals"]


def test_a_slow_embedding_shows_the_time_left_and_reassures_once(monkeypatch, capsys):
    progress = Reassuring(Lines())
    for seconds in range(21):
        monkeypatch.setattr("semplex.cli.display.progress.time.monotonic", lambda now=seconds: now)
        progress(EMBEDDING, seconds, 100)
    assert capsys.readouterr().err.splitlines() == [
        f"{EMBEDDING}...",
        NO_NEED_TO_WAIT,
        f"{EMBEDDING}: 10%, 0:01:30 left",
        f"{EMBEDDING}: 20%, 0:01:20 left",
    ]
