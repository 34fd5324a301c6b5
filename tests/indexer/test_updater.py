import os
import time

import pytest

from semplex.indexer import SemplexError, update_index
from semplex.indexer.storage.store import writing
from semplex.indexer.updater import Updater
from semplex.search import Engine

PATIENCE = 60  # seconds; only a failing test waits this long


def until(condition):
    deadline = time.monotonic() + PATIENCE
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.005)


def found(index, query):
    return {hit.id for hit in Engine.open(index).search(query, mode="keyword").hits}


def settle():
    """Outlast the scan that follows a new watch, so that only an event can explain the next update."""
    time.sleep(0.7)


@pytest.fixture
def notes(tmp_path):
    (tmp_path / "notes").mkdir()
    (tmp_path / "notes" / "a.txt").write_text("walrus")
    return tmp_path / "notes"


@pytest.fixture
def index(notes):
    update_index(notes / "index", [notes])
    return notes / "index"


def test_watching_follows_new_changed_moved_and_ignored_files(index, notes):
    with Updater(index) as updater:
        updater.watch()
        settle()
        (notes / "sub").mkdir()
        (notes / "sub" / "b.txt").write_text("narwhal")
        until(lambda: found(index, "narwhal") == {"sub/b.txt"})
        (notes / "a.txt").write_text("a narwhal too")
        (notes / "sub").rename(notes / "moved")
        until(lambda: found(index, "narwhal") == {"a.txt", "moved/b.txt"})
        (notes / ".semplexignore").write_text("moved/")
        until(lambda: found(index, "narwhal") == {"a.txt"})


def test_a_folder_whose_name_is_not_utf8_does_not_stop_the_watch(index, notes):
    (notes / "caf\udce9").mkdir()
    with Updater(index) as updater:
        updater.watch()
        settle()
        (notes / "b.txt").write_text("narwhal")
        until(lambda: found(index, "narwhal") == {"b.txt"})


def test_the_index_and_hidden_files_or_databases_cause_no_update(index, notes):
    outcomes = []
    with Updater(index, outcomes.append) as updater:
        updater.watch()
        settle()
        updater.request().result()
        outcomes.clear()
        for path in (index / "mine.txt", notes / ".a.txt.swp", notes / "a.db", notes.parent / "beside.txt"):
            path.write_text("noise")
        settle()
    assert outcomes == []


def test_a_single_file_is_followed_through_atomic_saves(notes, tmp_path):
    index = tmp_path / "single"
    with Updater(index) as updater:
        updater.request([notes / "a.txt"]).result()
        updater.watch()
        settle()
        for word in ("narwhal", "orca"):
            (notes / "draft").write_text(word)
            (notes / "draft").replace(notes / "a.txt")
            until(lambda word=word: found(index, word) == {"a.txt"})


def test_a_vanished_source_is_reported_and_followed_when_it_returns(notes, tmp_path):
    index = tmp_path / "outside"
    with Updater(index) as updater:
        updater.watch([notes])
        until(lambda: updater.state.report)
        notes.rename(tmp_path / "away")
        until(lambda: any("unavailable" in note for note in updater.state.report.notes))
        assert found(index, "walrus") == {"a.txt"}
        notes.mkdir()
        (notes / "b.txt").write_text("walrus")
        until(lambda: found(index, "walrus") == {"b.txt"} and not Engine.open(index).status()["unavailable"])
        settle()
        (notes / "c.txt").write_text("orca")
        until(lambda: found(index, "orca"))


def test_changes_are_polled_for_when_the_system_refuses_a_watch(index, notes, monkeypatch, caplog):
    def refuse(*_, **__):
        raise OSError("OS file watch limit reached")

    monkeypatch.setattr("watchfiles.watch", refuse)
    monkeypatch.setattr("semplex.indexer.sources.watcher.POLLING_SECONDS", 0.05)
    with Updater(index) as updater:
        updater.watch()
        until(lambda: updater.state.report)
        (notes / "b.txt").write_text("orca")
        until(lambda: found(index, "orca"))
    assert "watch limit" in caplog.text


def test_a_request_waits_for_another_writer(index):
    with Updater(index) as updater:
        with writing(index):
            future = updater.request(rebuild=True)
            until(lambda: updater.state.is_waiting)
            assert not future.done()
        assert future.result(PATIENCE).added == 1
        assert updater.state.error is None


def test_a_mistaken_request_fails_alone_and_progress_is_readable(index, tmp_path):
    steps = []
    with Updater(index) as updater:
        wrong = updater.request([tmp_path / "absent"])
        right = updater.request(progress=lambda step, *_: steps.append((step, updater.state.step)))
        with pytest.raises(SemplexError, match="does not exist"):
            wrong.result(PATIENCE)
        assert right.result(PATIENCE) == updater.state.report
    assert steps[0] == ("Scanning", "Scanning")
    assert updater.state.step is None


def test_closing_cancels_waiting_requests(index):
    with writing(index), Updater(index) as updater:
        future = updater.request()
        until(lambda: updater.state.is_waiting)
    assert future.cancelled()


def test_polling_sees_a_second_edit_within_the_same_second(index, notes, monkeypatch):
    monkeypatch.setenv("WATCHFILES_FORCE_POLLING", "1")
    monkeypatch.setattr("semplex.indexer.sources.watcher.FORCED_POLLING_SECONDS", 0.02)
    second = int(time.time()) * 10**9
    with Updater(index) as updater:
        updater.watch()
        for step, word in enumerate(("otters", "whales", "sharks")):
            (notes / "a.txt").write_text(word)
            os.utime(notes / "a.txt", ns=(second, second + step))
            until(lambda word=word: found(index, word))


def test_a_mount_that_sends_no_events_is_still_followed(index, notes, monkeypatch):
    monkeypatch.setattr("semplex.indexer.sources.watcher.Watcher.follow", lambda *_: None)
    monkeypatch.setattr("semplex.indexer.schedule.RESCAN_SECONDS", 0.05)
    with Updater(index) as updater:
        updater.watch()
        until(lambda: updater.state.report)
        (notes / "b.txt").write_text("orca")
        until(lambda: found(index, "orca"))


def test_deleted_text_leaves_a_large_segment_after_a_quiet_while(index, notes, monkeypatch):
    (notes / "long.txt").write_text("wings lift " * 500)
    (notes / "secret.txt").write_text("quagmire")
    update_index(index)
    monkeypatch.setattr("semplex.indexer.segments.compaction.QUICK_BYTES", 0)
    monkeypatch.setattr("semplex.indexer.schedule.QUIET_SECONDS", 0.5)
    tombstones = []
    with Updater(index, lambda _: tombstones.append(len(list(index.glob("tombstones-*"))))) as updater:
        (notes / "secret.txt").unlink()
        assert updater.request().result().deleted == 1
        until(lambda: len(tombstones) == 2)
    assert tombstones == [1, 0]
    assert not any(b"quagmire" in file.read_bytes() for file in index.iterdir())
