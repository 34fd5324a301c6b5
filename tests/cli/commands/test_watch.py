import json
import re
import signal
import time
import urllib.request

import pytest

from semplex.indexer import update_index
from semplex.indexer.storage.store import writing

PATIENCE = 60  # seconds; only a failing test waits this long


def searcher(process):
    address = re.search(r"http://\S+", process.stdout.readline())
    assert address, process.stderr.read()
    direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))

    def search(query):
        deadline = time.monotonic() + PATIENCE
        while True:
            with direct.open(f"{address[0]}api/search?q={query}") as response:
                answer = json.load(response)
            if answer["hits"] or time.monotonic() > deadline:
                return answer["hits"][0]["id"], answer["mode"]
            time.sleep(0.02)

    return search


def test_index_watch_reports_each_change_and_stops_quietly(start, notes):
    process = start("index", notes, "--watch", "--json")
    assert json.loads(process.stdout.readline())["added"] == 3
    (notes / "tides.md").unlink()
    assert json.loads(process.stdout.readline())["deleted"] == 1
    process.send_signal(signal.SIGINT)
    assert "Traceback" not in process.communicate()[1]
    assert process.returncode == 130


def test_serve_answers_before_the_knowledge_stage_is_done(start, notes):
    setup = (
        "import threading, semplex.indexer.mining.stage as stages\n"
        "stages.mine_knowledge = lambda *_: threading.Event().wait()"
    )
    process = start("serve", notes, "--port", 0, setup=setup)
    assert searcher(process)("moon") == ("tides.md", "keyword")
    process.send_signal(signal.SIGINT)
    assert "Traceback" not in process.communicate()[1]
    assert process.returncode == 0


def test_serve_starts_beside_another_writer_and_then_follows_changes(start, notes, tmp_path):
    update_index(tmp_path / ".semplex", [notes])
    with writing(tmp_path / ".semplex"):
        search = searcher(start("serve", notes, "--port", 0))
        assert search("moon")[0] == "tides.md"
    for word in ("walrus", "narwhal"):
        (notes / f"{word}.txt").write_text(word)
        assert search(word)[0] == f"{word}.txt"


def test_serve_refuses_a_missing_source_also_when_there_is_an_index(semplex, notes):
    semplex("index", notes)
    assert semplex("serve", "absent", "--port", 0, status=1).stderr.count("does not exist") == 1


def test_plain_serve_resumes_an_interrupted_update_and_watches(start, notes, tmp_path):
    def interrupt(step, *_):
        if step == "Mining concepts":
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        update_index(tmp_path / ".semplex", [notes], progress=interrupt)
    search, deadline = searcher(start("serve", "--port", 0)), time.monotonic() + PATIENCE
    while search("moon")[1] != "full":
        assert time.monotonic() < deadline
    (notes / "walrus.txt").write_text("walrus")
    assert search("walrus")[0] == "walrus.txt"
