"""version-1.tar.gz is an index in format 1. Never regenerate it: every later release must open it, whole.

It was built from seven sample articles on flight, with vectors and the synonyms "wing, pinion". Then drag.md
was deleted, a file uploaded, a record added from Python, two hits graded and the title's weight tuned.
"""

import shutil
import tarfile
from pathlib import Path

import pytest

from semplex.corpora.reading import read_document
from semplex.indexer import add_documents, check_index, delete_documents, update_index
from semplex.indexer.judgments import Judgments
from semplex.indexer.vectors.stage import EMBEDDING
from semplex.search import Engine

ARTICLES = ["airfoil", "angle-of-attack", "boundary-layer", "lift", "stall", "wing"]


@pytest.fixture
def index(tmp_path):
    with tarfile.open(Path(__file__).with_name("version-1.tar.gz")) as archive:
        archive.extractall(tmp_path, filter="data")
    return tmp_path / "index"


def found(index, query, mode="full"):
    return [hit.id for hit in Engine.open(index).search(query, mode=mode).hits]


def test_every_file_and_stage_opens(index):
    status = Engine.open(index).status()
    assert check_index(index).ok
    assert (status["documents"], status["stages"]) == (len(ARTICLES) + 2, ["keyword", "knowledge", "vectors"])
    assert status["endorsed"] > 0


def test_the_documents_are_whole_and_the_deleted_one_stays_deleted(index, sample):
    engine = Engine.open(index)
    for name in ARTICLES:
        original = read_document(sample / "articles" / "flight" / f"{name}.md", f"{name}.md")
        assert engine.document(f"{name}.md").passages == original.passages
    assert engine.document("r1").fields == {"author": ["semplex"], "date": "2027-01-04"}
    assert engine.document("drag.md") is None


def test_postings_phrases_concepts_and_synonyms_answer(index):
    assert found(index, "stall", "keyword")[0] == "stall.md"
    assert found(index, '"rising warm air"') == ["uploads/gliders.txt"]
    assert "wing.md" in found(index, "pinion")
    assert Engine.open(index).concept("angle of attack")["neighbours"]


def test_the_vectors_answer(index, default_model):
    assert "uploads/gliders.txt" in found(index, "soaring")
    assert Engine.open(index).search("balloon").hits[0].signals["vector"] > 0


def test_judgments_weights_uploads_and_records_survive_updates_and_a_rebuild(index):
    add_documents(index, [{"id": "r2", "text": "A kite needs wind."}])
    status = Engine.open(index).status()
    update_index(index, forget=[*status["sources"], *status["vocabularies"]], rebuild=True)
    assert sorted(found(index, "glider balloon kite", "keyword")) == ["r1", "r2", "uploads/gliders.txt"]
    assert Judgments(index).grades("how do wings stall") == {"stall.md": 2, "lift.md": 0}
    assert Engine.open(index).weights["title"] == 1.25


def test_the_first_update_migrates_it_whole_although_its_source_is_away(index, default_model):
    before = {name: Engine.open(index).document(f"{name}.md") for name in ARTICLES}
    steps = []
    report = update_index(index, progress=lambda step, *_: steps.append(step))
    status = Engine.open(index).status()
    assert (status["format"], status["stages"]) == (2, ["keyword", "knowledge", "topics", "vectors"])
    assert (report.documents, report.added, report.deleted) == (len(ARTICLES) + 2, 0, 0)
    assert [part["documents"] for part in status["unavailable"]] == [len(ARTICLES)]
    assert {name: Engine.open(index).document(f"{name}.md") for name in ARTICLES} == before
    assert "wing.md" in found(index, "pinion")
    assert EMBEDDING not in steps


def test_it_finds_its_source_beside_it_and_its_grades_still_fit(index, sample):
    (index.parent / "flight").mkdir()
    for name in ARTICLES:
        shutil.copy(sample / "articles" / "flight" / f"{name}.md", index.parent / "flight")
    report = update_index(index)
    assert (report.added, report.deleted) == (0, 0)
    assert Engine.open(index).status()["sources"] == [str(index.parent / "flight")]
    assert Judgments(index).grades("how do wings stall") == {"stall.md": 2, "lift.md": 0}


def test_it_keeps_its_language_whatever_is_added(index):
    text = "Die alten Häuser am Marktplatz wurden nach dem großen Brand wieder aufgebaut und neu bezogen."
    delete_documents(index, ["r1"])
    report = add_documents(index, [{"id": n, "text": text} for n in range(500)], vectors=False)
    assert (report.language, report.recognised, report.multilingual) == ("english", False, False)
    assert found(index, "stall", "keyword")[0] == "stall.md"
