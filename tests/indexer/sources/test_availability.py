"""Nothing is deleted for what could not be read, and it holds up nothing else."""

import shutil

import pytest

from semplex.indexer import SemplexError, update_index
from semplex.search import Engine

BOTH = pytest.mark.parametrize("rebuild", [False, True])


@pytest.fixture
def index(tmp_path, write):
    write({"disk/a.txt": "glider", "disk/sub/b.txt": "glider", "home/c.txt": "kite"})
    update_index(tmp_path / "index", [tmp_path / "disk", tmp_path / "home"])
    return tmp_path / "index"


def unavailable(index):
    return [(part["path"], part["documents"]) for part in Engine.open(index).status()["unavailable"]]


@BOTH
@pytest.mark.parametrize(
    ("name", "leaves_folder", "count"), [("disk", False, 2), ("disk", True, 2), ("disk/sub", True, 1)]
)
def test_what_is_unplugged_keeps_its_documents_until_it_is_back(
    index, tmp_path, write, found, rebuild, name, leaves_folder, count
):
    (tmp_path / name).rename(tmp_path / "away")
    if leaves_folder:
        (tmp_path / name).mkdir()
    write({"home/d.txt": "balloon"})
    for _ in range(2):
        update_index(index, rebuild=rebuild)
        assert found("glider balloon") == ["a.txt", "d.txt", "sub/b.txt"]
        assert unavailable(index) == [(str(tmp_path / name), count)]
    (tmp_path / "away").replace(tmp_path / name)
    assert update_index(index).deleted == 0
    assert (unavailable(index), found("glider")) == ([], ["a.txt", "sub/b.txt"])


@pytest.mark.parametrize(("name", "left"), [("disk", []), ("disk/sub", ["a.txt"])])
def test_what_is_unavailable_can_be_forgotten(index, tmp_path, found, name, left):
    (tmp_path / name).rename(tmp_path / "away")
    (tmp_path / name).mkdir()
    report = update_index(index)
    assert any("--forget" in note for note in report.notes) == (name == "disk")
    update_index(index, forget=[tmp_path / name])
    update_index(index)
    assert (found("glider"), unavailable(index)) == (left, [])


def test_a_remembered_source_may_be_named_while_it_is_away(index, tmp_path):
    shutil.rmtree(tmp_path / "disk")
    assert update_index(index, [tmp_path / "disk"]).documents == 3


def test_a_folder_that_was_really_emptied_is_emptied(index, tmp_path, found):
    for name in ("disk/sub/b.txt", "home/c.txt"):
        (tmp_path / name).unlink()
    assert update_index(index).deleted == 2
    assert (found("glider kite"), unavailable(index)) == (["a.txt"], [])


@BOTH
def test_a_document_that_no_longer_parses_keeps_its_last_version(index, tmp_path, found, rebuild):
    (tmp_path / "home/c.txt").write_bytes(bytes(range(256)) * 20)
    (skipped,) = update_index(index, rebuild=rebuild).skipped
    assert (skipped.id, "stays searchable" in skipped.reason, found("kite")) == ("c.txt", True, ["c.txt"])
    (tmp_path / "home/c.txt").unlink()
    assert update_index(index).deleted == 1


@BOTH
@pytest.mark.parametrize("fault", ["missing", "malformed"])
def test_a_vocabulary_that_cannot_be_read_holds_up_nothing(index, tmp_path, write, found, rebuild, fault):
    write({"synonyms.txt": "glider, sailplane"})
    update_index(index, vocabularies=[tmp_path / "synonyms.txt"])
    write({"synonyms.txt": "alone", "home/d.txt": "balloon"})
    if fault == "missing":
        (tmp_path / "synonyms.txt").unlink()
    assert any("synonyms.txt" in note for note in update_index(index, rebuild=rebuild).notes)
    assert found("balloon") == ["d.txt"]
    assert Engine.open(index).search("sailplane").total == 2


def test_a_new_source_that_cannot_be_read_at_all_is_a_wrong_argument(index, tmp_path, write):
    write({"bad.jsonl": "{oops", "picture.xyz": "\0\1\2\0"})
    for name in ("bad.jsonl", "picture.xyz"):
        with pytest.raises(SemplexError, match=name):
            update_index(index, [tmp_path / name])
    assert len(Engine.open(index).status()["sources"]) == 2


def test_links_to_folders_are_followed_inside_the_source_and_listed_otherwise(index, tmp_path, write, found):
    write({"disk/.store/e.txt": "zeppelin", "disk/build/f.txt": "zeppelin", "out/g.txt": "zeppelin"})
    write({"disk/.gitignore": "build/"})
    links = {
        "current": ".store",
        "twin": "sub",
        "sub/loop": "..",
        "built": "build",
        "out": "../out",
        "own": "../home",
    }
    for name, target in links.items():
        (tmp_path / "disk" / name).symlink_to(target)
    (skipped,) = update_index(index).skipped
    assert (skipped.id, f"semplex index {tmp_path}/disk/out" in skipped.reason) == ("out", True)
    assert found("zeppelin glider") == ["a.txt", "current/e.txt", "sub/b.txt"]
    assert update_index(index, [tmp_path / "disk" / "out"]).skipped == []
