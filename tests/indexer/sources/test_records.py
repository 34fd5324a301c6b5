"""Files of records: ids that clash, and files that are malformed or caught while they are rewritten."""

import json
import sys

import pytest

from semplex.indexer import add_documents, update_index
from semplex.search import Engine


def lines(texts, **more):
    return "".join(json.dumps({"id": id, "text": text, **more}) + "\n" for id, text in texts.items())


GLIDERS = {str(number): f"glider {number}" for number in range(2500)}


@pytest.fixture(params=["data", "data/r.jsonl"])
def index(request, tmp_path, write):
    """The file is in a folder, or a source of its own."""
    write({"data/r.jsonl": lines(GLIDERS), "notes/a.txt": "kite"})
    update_index(tmp_path / "index", [tmp_path / request.param, tmp_path / "notes"], knowledge=False)
    return tmp_path / "index"


@pytest.mark.parametrize("rebuild", [False, True])
@pytest.mark.parametrize("line", ["{broken", "[1]", '{"text": "no id"}'])
def test_a_malformed_file_costs_only_itself_and_loses_nothing(index, write, found, line, rebuild):
    edited = dict.fromkeys(list(GLIDERS)[:1500], "rocket")
    write({"data/r.jsonl": lines(edited) + line, "notes/b.txt": "kite"})
    (skipped,) = update_index(index, rebuild=rebuild).skipped
    assert (skipped.id, "line 1501" in skipped.reason) == ("r.jsonl", True)
    assert (found("rocket"), found("kite")) == ([], ["a.txt", "b.txt"])
    assert Engine.open(index).search("glider").total == len(GLIDERS)


def test_a_malformed_file_that_is_named_beside_a_sound_one_costs_only_itself(tmp_path, write, found):
    write({"bad.jsonl": lines(GLIDERS) + "{broken", "good.jsonl": lines({"7": "kite"})})
    report = update_index(tmp_path / "index", [tmp_path / "bad.jsonl", tmp_path / "good.jsonl"])
    assert ([one.id for one in report.skipped], found("glider kite")) == (["bad.jsonl"], ["7"])


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux tells that a file is open")
@pytest.mark.parametrize("written", [0, 10])
def test_a_file_that_its_writer_still_has_open_deletes_nothing(index, tmp_path, written):
    with (tmp_path / "data/r.jsonl").open("w") as file:
        print(lines({str(number): "rocket" for number in range(written)}), end="", file=file, flush=True)
        assert update_index(index).documents == len(GLIDERS) + 1
        file.write(lines({"last": "rocket"}))
    assert update_index(index).documents == written + 2


def test_a_file_that_is_rewritten_in_pieces_deletes_nothing(index, tmp_path, write, monkeypatch):
    def go_on(_):
        write({"data/r.jsonl": lines(GLIDERS)})

    write({"data/r.jsonl": lines({"0": "glider 0"})})
    monkeypatch.setattr("semplex.indexer.sources.ingest.await_next_tick", lambda _: None)
    monkeypatch.setattr("semplex.corpora.files.stamp._sleep_until", go_on)
    (skipped,) = update_index(index).skipped
    assert "still being written" in skipped.reason
    monkeypatch.undo()
    report = update_index(index)
    assert (report.added, report.deleted, report.skipped) == (0, 0, [])


def test_a_log_that_stays_open_and_grows_is_read(index, tmp_path, found):
    with (tmp_path / "data/r.jsonl").open("a") as file:
        print(lines({"new": "rocket"}), end="", file=file, flush=True)
        update_index(index)
    assert found("rocket") == ["new"]


def test_records_of_two_files_with_one_id_are_both_kept_and_keep_their_ids(tmp_path, write, found):
    write({"data/b.jsonl": lines({1: "kite"})})
    update_index(tmp_path / "index", [tmp_path / "data"])
    write({"data/a.jsonl": lines({1: "glider", 2: "rocket"}), "data/b.jsonl": lines({1: "kite again"})})
    assert update_index(tmp_path / "index").skipped == []
    assert (found("kite"), found("glider rocket")) == (["1"], ["2", "a.jsonl#1"])
    (tmp_path / "data/b.jsonl").unlink()
    update_index(tmp_path / "index", rebuild=True)
    assert found("kite glider") == ["a.jsonl#1"]


def test_a_link_leads_to_the_record_of_its_own_file(tmp_path, write):
    write({f"data/{name}.jsonl": lines({1: name}, links=[2]) + lines({2: name}) for name in ("a", "b")})
    update_index(tmp_path / "index", [tmp_path / "data"])
    (link,) = Engine.open(tmp_path / "index").explore_document("b.jsonl#1")["links_out"]["top"]
    assert link["id"] == "b.jsonl#2"


def test_numbered_records_of_namesake_files_and_other_clashes_lose_nothing(tmp_path, write, found):
    add_documents(tmp_path / "index", [{"id": "a.txt", "text": "kite"}])
    write({f"data/{year}/r.jsonl": '{"text": "kite"}' for year in (2020, 2021)} | {"data/a.txt": "kite"})
    update_index(tmp_path / "index", [tmp_path / "data"])
    assert found("kite") == ["./a.txt", "2021/r.jsonl#1", "a.txt", "r.jsonl#1"]
    assert update_index(tmp_path / "index").added == 0


def test_a_record_that_moves_to_another_file_keeps_its_id(tmp_path, write, found):
    write({"data/a.jsonl": lines({1: "kite"}), "data/b.jsonl": lines({2: "kite", 3: "kite"})})
    update_index(tmp_path / "index", [tmp_path / "data"])
    write({"data/a.jsonl": lines({2: "kite"}), "data/b.jsonl": lines({1: "kite", 3: "kite"})})
    update_index(tmp_path / "index")
    assert found("kite") == ["1", "2", "3"]


def test_a_stray_file_of_queries_hides_nothing_and_takes_no_id(tmp_path, write, found):
    write(
        {
            "data/queries.jsonl": lines({1: "why"}),
            "data/records.jsonl": lines({1: "kite"}),
            "data/a.txt": "kite",
        }
    )
    update_index(tmp_path / "index", [tmp_path / "data"])
    assert found("kite") == ["1", "a.txt"]
