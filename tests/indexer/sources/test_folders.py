"""A user's folder, with all that is wrong with it."""

import os
import signal
import sys

import pytest

from semplex.core.child import Child
from semplex.corpora.files import worker
from semplex.indexer import Columns, update_index
from semplex.indexer.executors import local
from semplex.search import Engine


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "notes").mkdir()
    (tmp_path / "notes" / "good.txt").write_text("glider")
    return tmp_path / "notes"


@pytest.fixture
def index(tmp_path):
    return tmp_path / "index"


@pytest.fixture
def reads(monkeypatch):
    """The ids of the files that are read from now on."""
    ids = []
    monkeypatch.setattr(
        local, "read_isolated", lambda path, id: ids.append(id) or worker.read_isolated(path, id)
    )
    return ids


def found(index, query):
    return [hit.id for hit in Engine.open(index).search(query).hits]


def test_the_end_of_a_very_long_document_is_searchable(folder, index):
    (folder / "long.txt").write_text("Plain filler words go here.\n\n" * 100_000 + "An ornithopter ends it.")
    update_index(index, [folder])
    hit = Engine.open(index).search("ornithopter").hits[0]
    assert hit.id == "long.txt"
    assert "ornithopter" in hit.snippet


def test_contents_pages_do_not_crowd_out_the_answer(folder, index):
    entries = "".join(f'<li><a href="stall.html#{n}">Why wings stall, part {n}</a></li>' for n in range(30))
    (folder / "contents.html").write_text(f"<h1>Contents</h1><ul>{entries}</ul>")
    (folder / "stall.html").write_text("<h1>Flight</h1><p>Wings stall when the flow separates.</p>")
    update_index(index, [folder])
    assert found(index, "why wings stall")[0] == "stall.html"


def test_a_broken_file_is_listed_and_not_read_again_until_it_changes(folder, index, reads):
    (folder / "bad.txt").write_bytes(bytes(range(256)) * 20)
    (folder / "bad.jsonl").write_text('{"id": "1", "text": "kite"}\n{oops\n')
    skipped = {one.id: one.reason for one in update_index(index, [folder]).skipped}
    assert sorted(skipped) == ["bad.jsonl", "bad.txt"]
    assert "line 2" in skipped["bad.jsonl"]
    assert found(index, "glider kite") == ["good.txt"]
    reads.clear()
    assert len(update_index(index).skipped) == 2
    assert reads == []
    (folder / "bad.txt").write_text("mended")
    assert [one.id for one in update_index(index).skipped] == ["bad.jsonl"]
    assert reads == ["bad.txt"]


def kill_readers(monkeypatch, number, times):
    """The next readers die as they are asked. The list has an item for each death to come."""
    doomed, ask = [number] * times, Child.ask

    def killing(child, request):
        if doomed:
            os.kill(child._process.pid, doomed.pop())
            child._process.wait()
        return ask(child, request)

    monkeypatch.setattr(Child, "ask", killing)
    return doomed


@pytest.mark.skipif(sys.platform != "linux", reason="needs named pipes and Linux's memory limit")
class TestLimits:
    def test_a_reader_that_hangs_is_ended(self, folder, monkeypatch):
        os.mkfifo(folder / "hangs.txt")
        monkeypatch.setattr(worker, "MOST_SECONDS", 0.3)
        assert "took over 0.3 seconds" in worker.read_isolated(bytes(folder / "hangs.txt"), "a").reason
        monkeypatch.undo()
        assert worker.read_isolated(bytes(folder / "good.txt"), "b").passages[0].text == "glider"

    @pytest.mark.parametrize(
        ("number", "kills"), [(signal.SIGKILL, 1), (signal.SIGKILL, 6), (signal.SIGSEGV, 2)]
    )
    def test_a_file_whose_reader_was_killed_is_read_again(self, folder, index, monkeypatch, number, kills):
        doomed = kill_readers(monkeypatch, number, kills)
        while doomed:
            report = update_index(index, [folder])
            assert len(report.skipped) == (kills > 1)
        assert (update_index(index).skipped, found(index, "glider")) == ([], ["good.txt"])

    def test_a_file_that_always_crashes_its_reader_is_given_up(self, folder, index, monkeypatch):
        doomed = kill_readers(monkeypatch, signal.SIGSEGV, 100)
        for _ in range(4):
            (skipped,) = update_index(index, [folder]).skipped
        assert ("crashed" in skipped.reason, len(doomed)) == (True, 100 - 4)

    def test_a_reader_that_takes_too_much_memory_is_stopped(self, folder, index, monkeypatch):
        (folder / "huge.html").write_text("<p>word</p>" * 3_000_000)
        worker.stop_workers()
        monkeypatch.setattr(worker, "MOST_MEGABYTES", 150)
        report = update_index(index, [folder])
        worker.stop_workers()
        assert [one.id for one in report.skipped] == ["huge.html"]
        assert found(index, "glider") == ["good.txt"]


def test_an_edit_that_keeps_size_and_time_is_seen(folder, index):
    update_index(index, [folder])
    before = (folder / "good.txt").stat()
    (folder / "good.txt").write_text("rocket")
    os.utime(folder / "good.txt", ns=(before.st_atime_ns, before.st_mtime_ns))
    assert update_index(index).changed == 1


def test_similar_paths_get_distinct_ids(tmp_path, index):
    for name in ("a/docs/x.txt", "a/docs/x.md", "a/docs/X.txt", "b/docs/x.txt", "c/docs/x.txt"):
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text("glider")
    update_index(index, [tmp_path / name / "docs" for name in "abc"])
    assert sorted(found(index, "glider")) == ["X.txt", "c/docs/x.txt", "docs/x.txt", "x.md", "x.txt"]


def test_an_id_never_passes_to_another_file(folder, index, tmp_path):
    (tmp_path / "other").mkdir()
    (tmp_path / "other" / "jaguar.txt").write_text("car")
    update_index(index, [folder, tmp_path / "other"])
    (folder / "jaguar.txt").write_text("cat")
    update_index(index)
    assert (found(index, "car"), found(index, "cat")) == (["jaguar.txt"], ["notes/jaguar.txt"])
    (tmp_path / "other" / "jaguar.txt").rename(tmp_path / "other" / "rover.txt")
    update_index(index, rebuild=True)
    assert found(index, "cat") == ["notes/jaguar.txt"]


def test_a_repeated_record_id_is_reported(folder, index):
    (folder / "r.jsonl").write_text('{"id": 1, "text": "kite"}\n{"id": "1", "text": "balloon"}\n')
    (skipped,) = update_index(index, [folder / "r.jsonl"]).skipped
    assert (skipped.id, "r.jsonl" in skipped.reason) == ("1", True)


def test_hidden_files_and_the_index_itself_are_not_indexed(folder):
    (folder / ".secret.txt").write_text("glider")
    update_index(folder / "index", [folder])
    (folder / "index" / "stray.txt").write_text("glider")
    assert update_index(folder / "index").documents == 1


def test_named_columns_are_remembered_and_a_new_choice_rereads(folder, index):
    (folder / "r.csv").write_text("code,pros,cons\nk1,quiet,slow\n")
    update_index(index, [folder / "r.csv"], columns=Columns(id="code", text=("pros",)))
    update_index(index, rebuild=True)
    assert (found(index, "quiet"), found(index, "slow")) == (["k1"], [])
    update_index(index, [folder / "r.csv"], columns=Columns(id="code", text=("cons",)))
    assert found(index, "slow") == ["k1"]


def test_paths_to_forget_may_come_from_an_iterator(folder, index, tmp_path):
    (tmp_path / "synonyms.txt").write_text("glider, sailplane")
    update_index(index, [folder], vocabularies=[tmp_path / "synonyms.txt"])
    update_index(index, forget=tmp_path.glob("*.txt"))
    assert Engine.open(index).status()["vocabularies"] == []
