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
        hit = Engine.open(index).search("gliders").hits[0]
        assert (hit.id, hit.signals["vector"] > 0) == ("gliders.txt", True)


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


def sources(index):
    return Engine.open(index).status()["sources"]


def test_a_source_that_became_a_link_is_followed_and_survives_unplugging(project, tmp_path):
    (project / "notes").rename(tmp_path / "disk")
    (project / "notes").symlink_to(tmp_path / "disk")
    assert update_index(project / ".semplex").deleted == 0
    assert sources(project / ".semplex") == [str(tmp_path / "disk")]
    (tmp_path / "disk").rename(tmp_path / "unplugged")
    assert update_index(project / ".semplex").deleted == 0


@pytest.mark.parametrize("transfer", [shutil.move, shutil.copytree])
def test_uploads_and_a_namesake_do_not_make_a_folder_the_source(tmp_path, write, found, transfer):
    write({"p/README.md": "zebra", "p/plan.md": "walrus", "home/README.md": "other", "home/tax.md": "salary"})
    update_index(tmp_path / "p/.semplex", [tmp_path / "p"])
    with Uploads(tmp_path / "p/.semplex") as uploads:
        for name in "uvwxyz":
            uploads.store(File(f"{name}.txt", BytesIO(name.encode())))
    update_index(tmp_path / "p/.semplex")
    transfer(tmp_path / "p/.semplex", tmp_path / "home/.semplex")
    update_index(tmp_path / "home/.semplex")
    assert found("walrus salary", "home/.semplex") == ["plan.md"]


def test_a_copy_is_followed_although_its_subfolders_were_renamed(tmp_path, write):
    write({"p/notes/2026/a.md": "zebra", "p/notes/2026/b.md": "yak"})
    update_index(tmp_path / "p/.semplex", [tmp_path / "p/notes"])
    shutil.copytree(tmp_path / "p", tmp_path / "q")
    (tmp_path / "q/notes/2026").rename(tmp_path / "q/notes/old")
    update_index(tmp_path / "q/.semplex")
    assert sources(tmp_path / "q/.semplex") == [str(tmp_path / "q/notes")]


def test_an_upload_is_removed_from_a_copied_index_inside_its_source(tmp_path, found):
    (tmp_path / "p").mkdir()
    update_index(tmp_path / "p/.semplex", [tmp_path / "p"])
    with Uploads(tmp_path / "p/.semplex") as uploads:
        uploads.store(File("a.md", BytesIO(b"zebra")))
    update_index(tmp_path / "p/.semplex")
    update_index(index := shutil.copytree(tmp_path / "p", tmp_path / "q") / ".semplex")
    with Uploads(index) as uploads:
        uploads.remove("a.md")
    update_index(index)
    assert found("zebra", "q/.semplex") == []


def test_records_keep_their_ids_and_grades_in_a_renamed_folder(tmp_path, write, found):
    for name, text in (("b", "zebra"), ("a", "walrus")):
        write({f"s/d/{name}.jsonl": f'{{"id": "1", "text": "{text}"}}'})
        update_index(tmp_path / "index", [tmp_path / "s"])
        Judgments(tmp_path / "index").grade(text, found(text)[0], 2)
    (tmp_path / "s/d").rename(tmp_path / "s/e")
    update_index(tmp_path / "index")
    for text, id in (("zebra", "1"), ("walrus", "e/a.jsonl#1")):
        assert (found(text), Judgments(tmp_path / "index").grades(text)) == ([id], {id: 2})


def test_an_unreadable_file_keeps_its_last_version_in_a_renamed_folder(tmp_path, write, found):
    write({"s/d/r.jsonl": '{"id": "1", "text": "zebra"}\n'})
    update_index(tmp_path / "index", [tmp_path / "s"])
    write({"s/d/r.jsonl": '{"id": "1", "text": "zebra"}\n{oops\n'})
    update_index(tmp_path / "index")
    (tmp_path / "s/d").rename(tmp_path / "s/e")
    for _ in range(2):
        update_index(tmp_path / "index")
        assert found("zebra") == ["1"]


def test_an_empty_folder_in_the_place_of_a_renamed_one_is_no_missing_disk(project, found):
    (project / "notes/sub").rename(project / "notes/archive")
    (project / "notes/sub").mkdir()
    update_index(project / ".semplex")
    assert found("flies", "old/.semplex") == ["archive/b.txt"]


def test_grades_follow_a_file_that_is_copied_first_and_deleted_later(project):
    shutil.copy(project / "notes/long.txt", project / "notes/gliders.txt")
    update_index(project / ".semplex")
    (project / "notes/long.txt").unlink()
    update_index(project / ".semplex")
    assert set(Judgments(project / ".semplex").grades("kite")) == {"sub/b.txt", "sub/c.txt", "gliders.txt"}
