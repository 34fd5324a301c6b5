import os
import shutil
from io import BytesIO

import pytest
from hypothesis import given
from hypothesis import strategies as st

from semplex.core.errors import SemplexError
from semplex.indexer import update_index
from semplex.indexer.sources import uploads
from semplex.indexer.sources.uploads import File, Uploads, create_empty_index, list_uploads
from semplex.search import Engine


@pytest.fixture
def index(tmp_path):
    create_empty_index(tmp_path / "index")
    return tmp_path / "index"


def store(index, name, text="A quokka smiles."):
    with Uploads(index) as shelf:
        return shelf.store(File(name, BytesIO(text.encode())))


def uploaded_files(index):
    return list_uploads(index).files


def found(index, query, **options):
    update_index(index, **options)
    return sorted(hit.id for hit in Engine.open(index).search(query, mode="keyword").hits)


def test_an_upload_survives_a_rebuild_and_the_last_one_may_go(index):
    store(index, "Notes é.md")
    assert found(index, "quokka") == found(index, "quokka", rebuild=True) == ["uploads/Notes é.md"]
    with Uploads(index) as shelf:
        shelf.remove("Notes é.md")
    assert found(index, "quokka") == []
    assert list((index / "uploads").iterdir()) == []


def test_a_name_used_again_keeps_both_files_and_a_repeat_adds_none(index):
    outcomes = [store(index, "a.txt", f"quokka {word}") for word in ("one", "two", "one", "two")]
    assert [one.name for one in outcomes] == ["a.txt", "a (2).txt"] * 2
    assert [one.is_new for one in outcomes] == [True, True, False, False]
    assert (found(index, "one"), found(index, "two")) == (["uploads/a.txt"], ["uploads/a (2).txt"])


def test_uploads_move_with_a_copy_of_the_index(index, tmp_path):
    store(index, "a.txt")
    update_index(index)
    copy = shutil.copytree(index, tmp_path / "copy")
    shutil.rmtree(index)
    assert found(copy, "quokka") == ["uploads/a.txt"]
    assert Engine.open(copy).search("quokka").hits[0].url.startswith(copy.as_uri())


def test_a_source_around_the_index_does_not_index_an_upload_twice(index, tmp_path):
    (tmp_path / "a.txt").write_text("quokka")
    store(index, "a.txt")
    assert found(index, "quokka", sources=[tmp_path]) == ["a.txt", "uploads/a.txt"]


def test_faulty_records_cost_only_themselves_and_sound_ones_are_read_once(index):
    store(index, "bad.jsonl", "{")
    assert [one.id for one in update_index(index).skipped] == ["uploads/bad.jsonl"]
    store(index, "good.jsonl", '{"id": "r1", "text": "quokka"}')
    assert found(index, "quokka") == ["r1"]
    assert update_index(index).changed == 0


@given(st.lists(st.sampled_from(["..", "/", "\\", ".", "~$", "\0", "CON", "é" * 150, " "]) | st.text()))
def test_any_name_is_listed_and_stays_in_a_folder_of_its_own(tmp_path_factory, pieces):
    folder = tmp_path_factory.mktemp("names")
    stored = store(folder, "".join(pieces) + ".md")
    (path,) = [path for path in folder.rglob("*") if path.is_file()]
    assert (path.parent.parent, path.name) == (folder / "uploads", stored.name)
    assert [file.name for file in uploaded_files(folder)] == [f"uploads/{stored.name}"]


@pytest.mark.parametrize(
    ("name", "text", "cause"),
    [
        ("a.exe", "\0\1\2\0", "format"),
        ("id_rsa", "x", "private key"),
        ("a.md", "", "empty"),
        ("a.md", "x" * 11, "over"),
    ],
)
def test_a_refused_file_leaves_nothing(index, monkeypatch, name, text, cause):
    monkeypatch.setattr(uploads, "LARGEST_UPLOAD", 10)
    with pytest.raises(SemplexError, match=cause):
        store(index, name, text)
    assert list(index.glob("uploads/*")) == []


def test_the_draft_of_a_killed_upload_is_never_indexed_and_is_cleared(index):
    draft = index / "uploads" / ".draft-0"
    draft.mkdir(parents=True)
    (draft / "half.txt").write_text("quokka")
    os.utime(draft, (0, 0))
    assert found(index, "quokka") == []
    store(index, "a.txt")
    assert not draft.exists()


@pytest.mark.parametrize(("name", "text"), [("r.jsonl", '{"text": "quokka"}'), ("r.ipynb", '{"cells": []}')])
def test_an_unreadable_replacement_leaves_the_upload_as_it_was(index, name, text):
    store(index, name, text)
    with Uploads(index) as shelf, pytest.raises(SemplexError, match="earlier version stays") as refusal:
        shelf.replace(name, File(name, BytesIO(b"{oops")))
    assert str(index) not in str(refusal.value)
    assert next(index.glob(f"uploads/*/{name}")).read_text() == text


def test_an_update_deletes_what_a_killed_upload_left(index):
    (draft := index / "uploads" / f"{uploads.DRAFT}1").mkdir(parents=True)
    (draft / "1").write_text("A quokka")
    os.utime(draft, (0, 0))
    update_index(index)
    assert not draft.exists()


def test_a_link_in_an_upload_leads_to_the_upload_of_that_name(index):
    store(
        index,
        "a.md",
        "See [b](Gr%C3%BC%C3%9Fe.md), [c](../deeper/c.md#part), [d](d) and [e](https://example.org/e.md).",
    )
    for name in ("Grüße.md", "c.md", "d.md", "e.md"):
        store(index, name, f"A quokka called {name}.")
    assert found(index, "cited-by:uploads/a.md") == ["uploads/Grüße.md", "uploads/c.md", "uploads/d.md"]
