"""Projects that are moved or copied, and files that are renamed."""

import shutil
import unicodedata
from io import BytesIO

import pytest

from semplex.indexer import update_index
from semplex.indexer.judgments import Judgments
from semplex.indexer.sources.uploads import File, Uploads
from semplex.indexer.vectors.stage import EMBEDDING
from semplex.search import Engine
from semplex.search.evaluation import QuerySet, evaluate

LONG = "\n\n".join(f"Gliders number {number} soar. " * 50 for number in range(5))
FILES = {
    "a.md": "A [kite](sub/b.txt).",
    "sub/b.txt": "A kite flies.",
    "sub/c.txt": "Kites pull.",
    "long.txt": LONG,
}
GRADES = {"sub/b.txt": 2, "sub/c.txt": 1, "long.txt": 0}


@pytest.fixture
def project(tmp_path, write):
    write({f"old/notes/{name}": text for name, text in FILES.items()} | {"old/synonyms.txt": "kite, drachen"})
    index = tmp_path / "old/.semplex"
    update_index(index, [tmp_path / "old/notes"], vocabularies=[tmp_path / "old/synonyms.txt"])
    with Uploads(index) as uploads:
        uploads.store(File("up.txt", BytesIO(b"A kite.")))
    update_index(index)
    for id, grade in GRADES.items():
        Judgments(index).grade("kite", id, grade)
    return tmp_path / "old"


@pytest.mark.parametrize("transfer", [shutil.move, shutil.copytree])
def test_a_moved_or_copied_project_follows_its_own_files(project, tmp_path, write, found, transfer):
    transfer(project, tmp_path / "new")
    write({"new/notes/d.txt": "kite"})
    report = update_index(tmp_path / "new/.semplex")
    engine = Engine.open(tmp_path / "new/.semplex")
    status = engine.status()
    assert (report.added, report.deleted, status["unavailable"], status["links"]) == (1, 0, [], 1)
    assert status["sources"] + status["vocabularies"] == [
        str(tmp_path / "new" / one) for one in ("notes", "synonyms.txt")
    ]
    assert found("kite", "new/.semplex") == ["a.md", "d.txt", "sub/b.txt", "sub/c.txt", "uploads/up.txt"]
    assert all(hit.url.startswith((tmp_path / "new").as_uri()) for hit in engine.search("kite").hits)


def test_an_index_that_moves_alone_keeps_its_sources(project, tmp_path, write):
    write({"other/notes/unrelated.txt": "moon"})
    shutil.move(project / ".semplex", tmp_path / "other/.semplex")
    report = update_index(tmp_path / "other/.semplex")
    assert (report.added, report.deleted) == (0, 0)
    assert Engine.open(tmp_path / "other/.semplex").status()["sources"] == [str(project / "notes")]


def test_naming_the_new_place_of_a_source_moves_it(project):
    (project / "notes").rename(project / "papers")
    report = update_index(project / ".semplex", [project / "papers"])
    assert (report.added, report.deleted) == (0, 0)
    assert Engine.open(project / ".semplex").status()["sources"] == [str(project / "papers")]


@pytest.mark.parametrize("rebuild", [False, True])
def test_grades_follow_renamed_files_also_when_they_were_edited(project, write, rebuild):
    (project / "notes/sub").rename(project / "notes/toys")
    (project / "notes/long.txt").rename(project / "notes/gliders.txt")
    write({"old/notes/toys/c.txt": "Kites pull hard.", "old/notes/gliders.txt": LONG + " The end."})
    update_index(project / ".semplex", rebuild=rebuild)
    assert Judgments(project / ".semplex").grades("kite") == {
        "toys/b.txt": 2,
        "toys/c.txt": 1,
        "gliders.txt": 0,
    }


def test_grades_do_not_pass_to_an_unrelated_new_file(project, write):
    (project / "notes/sub/b.txt").unlink()
    write({"old/notes/b.txt": "Something else."})
    update_index(project / ".semplex")
    assert Judgments(project / ".semplex").grades("kite") == GRADES


def test_grades_follow_after_a_kill_between_the_commit_and_their_move(project, monkeypatch):
    def die(*_):
        raise KeyboardInterrupt

    (project / "notes/long.txt").rename(project / "notes/gliders.txt")
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):  # noqa: PT012
        patch.setattr(Judgments, "rename", die)
        update_index(project / ".semplex")
    update_index(project / ".semplex")
    assert "gliders.txt" in Judgments(project / ".semplex").grades("kite")


def test_renaming_and_moving_embed_nothing(project, tmp_path, default_model):
    update_index(project / ".semplex", model=default_model)
    (project / "notes/sub").rename(project / "notes/toys")
    (project / "notes/long.txt").rename(project / "notes/gliders.txt")
    shutil.copytree(project, tmp_path / "copy")
    for index in (project / ".semplex", tmp_path / "copy/.semplex"):
        steps = []
        update_index(index, progress=lambda step, *_, steps=steps: steps.append(step))
        assert EMBEDDING not in steps
        assert Engine.open(index).search("sailplanes").hits[0].id == "gliders.txt"


def test_composed_and_decomposed_names_are_one_id(tmp_path, write, found):
    decomposed = unicodedata.normalize("NFD", "café.txt")
    write({f"notes/{decomposed}": "espresso", "notes/a.md": "[See](café.txt)"})
    update_index(tmp_path / "index", [tmp_path / "notes"])
    engine = Engine.open(tmp_path / "index")
    assert (found("espresso"), engine.document(decomposed).id, engine.status()["links"]) == (
        ["café.txt"],
        "café.txt",
        1,
    )
    assert evaluate(engine, QuerySet({"q": "espresso"}, {"q": {decomposed: 1}})).metrics["MRR"] == 1
    (tmp_path / "notes" / decomposed).rename(tmp_path / "notes/café.txt")
    report = update_index(tmp_path / "index")
    assert (report.added, report.changed, report.deleted) == (0, 0, 0)


def test_a_source_that_was_away_during_the_move_is_found_when_it_returns(project, tmp_path):
    (project / "notes").rename(tmp_path / "away")
    project.rename(tmp_path / "new")
    assert update_index(tmp_path / "new/.semplex").deleted == 0
    (tmp_path / "away").rename(tmp_path / "new/notes")
    assert update_index(tmp_path / "new/.semplex").deleted == 0
    assert Engine.open(tmp_path / "new/.semplex").status()["sources"] == [str(tmp_path / "new/notes")]
