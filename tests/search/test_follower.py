import shutil

import pytest

from semplex.indexer import update_index
from semplex.indexer.storage.manifest import read_manifest
from semplex.search import Engine


@pytest.fixture
def commit(tmp_path):
    """Add a document about a walrus, and return the index."""
    (tmp_path / "notes").mkdir()

    def add(name):
        (tmp_path / "notes" / name).write_text("walrus")
        update_index(tmp_path / "index", [tmp_path / "notes"])
        return tmp_path / "index"

    return add


def ids(engine):
    return {hit.id for hit in engine.search("walrus").hits}


def test_an_engine_follows_commits_while_pinned_engines_and_results_stay(commit):
    engine = Engine.open(commit("a.txt"))
    pinned, results = engine.pinned(), engine.search("walrus")
    update_index(commit("b.txt"), rebuild=True)
    assert (ids(engine), engine.status()["documents"]) == ({"a.txt", "b.txt"}, 2)
    assert ids(pinned) == {"a.txt"}
    assert (results.total, results.hits[0].snippet) == (1, "walrus")


def test_a_vanished_index_keeps_serving_until_there_is_a_new_one(commit, caplog):
    index = commit("a.txt")
    engine = Engine.open(index)
    shutil.rmtree(index)
    assert ids(engine) == ids(engine) == {"a.txt"}
    assert caplog.text.count("previous commit") == 1
    commit("b.txt")
    assert ids(engine) == {"a.txt", "b.txt"}


def test_a_damaged_commit_is_passed_over_until_it_is_whole(commit, monkeypatch):
    monkeypatch.setattr("semplex.search.follower.RETRY_SECONDS", 0)
    engine = Engine.open(commit("a.txt"))
    index = commit("b.txt")
    path = index / read_manifest(index).segments[-1].content.name
    data = path.read_bytes()
    path.write_bytes(data[:100])
    assert ids(engine) == {"a.txt"}
    path.write_bytes(data)
    assert ids(engine) == {"a.txt", "b.txt"}
