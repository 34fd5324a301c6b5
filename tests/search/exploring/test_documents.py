import json

import pytest

from semplex.core.errors import SemplexError
from semplex.indexer import update_index
from semplex.search import Engine
from semplex.search.exploring.analysis import Analysis
from semplex.search.exploring.documents import LONGEST_TEXT

TOPICS = {
    "air": "The boundary layer is thin, and the wings are stalling.",
    "sea": "A coral reef is where the turtles are feeding.",
    "sky": "The solar wind is why the comets are glowing.",
}
TEXTS = {
    f"{topic}{n}": f"{text} It is tag{topic}{n // 2}." for topic, text in TOPICS.items() for n in range(8)
}


@pytest.fixture
def engine(engine_of):
    return engine_of(TEXTS | {"blank": ""}, vectors=False)


def test_a_new_text_gets_whole_concepts_in_its_own_words(engine):
    report = engine.analyse("Boundary layers, a boundary, a zeppelin and a wing that stalled.")
    assert {one["concept"] for one in report["concepts"]} == {"Boundary layers", "wing", "stalled"}
    assert report["concepts"][0]["concept"] == "Boundary layers"
    assert engine.status()["documents"] == len(TEXTS) + 1


def test_related_documents_share_the_topic_and_say_how(engine):
    related = engine.explore_document("sea0", k=50)["related"]
    assert {one["id"] for one in related} == {f"sea{n}" for n in range(1, 8)}
    assert related[0]["id"] == "sea1"
    assert all("coral reef" in one["reason"] for one in related)


def test_analysing_an_indexed_text_finds_its_stored_simplexes(sample, tmp_path):
    update_index(tmp_path / "index", [sample / "articles"], vectors=False)
    snapshot = Engine.open(tmp_path / "index").snapshot
    (segment,) = snapshot.segments
    stored = segment.matches.documents
    assert len(stored.values) > 0
    for row in range(len(segment)):
        analysis = Analysis.of_new(segment.content.document(row), snapshot, snapshot.knowledge, 10)
        assert sorted(analysis.simplexes) == stored.rows[stored.values == row].tolist()
        assert analysis.concepts == Analysis.of_indexed(row, snapshot, snapshot.knowledge, 10).concepts


def test_deleted_documents_are_gone_and_added_ones_appear(tmp_path):
    records = {id: {"_id": id, "text": text, "links": ["sea0", "sea1"]} for id, text in TEXTS.items()}
    source = tmp_path / "records.jsonl"
    for _ in range(2):
        source.write_text("\n".join(map(json.dumps, records.values())))
        update_index(tmp_path / "index", [source], vectors=False)
        records.pop("sea1", None)
        records["added"] = {"_id": "added", "text": TEXTS["sea0"]}
    engine = Engine.open(tmp_path / "index")
    report = engine.explore_document("sea0", k=50)
    assert '"sea1"' not in json.dumps(report)
    assert report["related"][0]["id"] == "added"
    with pytest.raises(SemplexError, match="No document"):
        engine.explore_document("sea1")


@pytest.mark.parametrize("text", ["?!", "the of", "zeppelin", "😀\0\ud800", "日本語"])
def test_a_text_with_nothing_known_has_an_empty_analysis(engine, text):
    report = engine.analyse(text)
    assert report["concepts"] == report["simplexes"] == report["related"] == []


def test_an_empty_document_has_an_empty_analysis(engine):
    assert engine.explore_document("blank")["concepts"] == []


def test_a_collection_without_keywords_can_be_explored(engine_of):
    engine = engine_of({"only": "zeppelin"}, vectors=False)
    assert engine.explore_document("only")["related"] == engine.analyse("a zeppelin")["related"] == []


def test_mistakes_get_their_remedy(engine, engine_of):
    with pytest.raises(SemplexError, match="no text"):
        engine.analyse(" \n")
    with pytest.raises(SemplexError, match="at most"):
        engine.analyse("x" * (LONGEST_TEXT + 1))
    with pytest.raises(SemplexError, match="--knowledge"):
        engine_of(TEXTS, vectors=False, knowledge=False).analyse("wings")
