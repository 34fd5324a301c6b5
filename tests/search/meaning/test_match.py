import random
import string

import numpy as np
import pytest

from semplex.indexer import add_documents, delete_documents, update_index
from semplex.indexer.vectors.embedding import passage_text
from semplex.search import Engine
from semplex.search.meaning.match import VectorMatch
from semplex.search.meaning.model import model_of

TINY = {
    "car": "The car would not start, so the mechanic replaced its battery.",
    "doctor": "The doctor examined the patient and prescribed medicine.",
    "bread": "Knead the dough, let it rise and bake the bread.",
    "moon": "The moon pulls the ocean into tides.",
}


@pytest.fixture(scope="module")
def engine(model, sample, tmp_path_factory):
    folder = tmp_path_factory.mktemp("vectors")
    update_index(folder, [sample / "articles"], model=model)
    return Engine.open(folder)


def found(engine, query, k=10):
    return [hit.id for hit in engine.search(query, k).hits]


def test_nonsense_gets_no_results(engine):
    rng = random.Random(1)
    typed = [
        "asdfgh",
        "xyzzy",
        "ሰላም",
        "what is a zxq",
        "zzzz",
        "blorptastic",
        "wug blick dax",
        "???",
        "😀",
        "98765432101",
        "the zxqvk",
    ]
    typed += ["".join(rng.choices(string.ascii_lowercase, k=rng.randint(4, 12))) for _ in range(200)]
    assert [query for query in typed if engine.search(query, correct=False).hits] == []


@pytest.mark.parametrize("query", ["volcano zxqvk", "volcano \udcff"])
def test_one_unknown_word_does_not_empty_the_results(engine, query):
    assert found(engine, query)[0] == "earth-and-oceans/volcano.md"


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ("automobile", ["car"]),
        ("physician", ["doctor"]),
        ("automobile zxqvk", ["car"]),
        ("bread", ["bread"]),
        ("parliament", []),
    ],
)
def test_a_tiny_collection_gives_what_is_meant_and_no_more(engine_of, model, query, expected):
    assert found(engine_of(TINY, model=model), query) == expected


def test_operators_bind_the_vectors_before_the_top_is_cut(engine_of, model):
    records = [{"id": str(id), "text": f"An automobile, number {id}.", "kind": "new"} for id in range(150)]
    records += [{"id": "old", "text": "A rusty car or truck stands in the shed.", "kind": "old"}]
    engine = engine_of(records, model=model)
    for query in ("automobile kind:old", "automobile -number", 'automobile "rusty car"'):
        assert found(engine, query, 200) == ["old"]


def test_the_scan_agrees_with_numpy_on_unrounded_vectors(model, tmp_path):
    records = [{"id": id, "text": text} for id, text in TINY.items()]
    add_documents(tmp_path, records, model=model)
    long = "\n\n".join(text * 30 for text in TINY.values())
    add_documents(tmp_path, [{"id": "long", "text": long}, {"id": "title", "title": "Trucks"}])
    snapshot = Engine.open(tmp_path).snapshot
    sentences = model_of(snapshot)
    query, expected = sentences.embed_query("engine trouble"), []
    for segment in snapshot.segments:
        for row in range(len(segment)):
            numbers = range(max(segment.content.passage_count(row), 1))
            texts = [passage_text(segment.content, row, number) for number in numbers]
            expected.append(max(sentences.embed_passage(text) @ query for text in texts))
    similarities = VectorMatch.scan(snapshot, sentences, "engine trouble").similarities
    cosines = similarities / sentences.scale.stretch + sentences.scale.unrelated
    assert cosines == pytest.approx(np.array(expected), abs=0.005)


def test_a_known_word_that_the_index_lacks_outweighs_an_unknown_one(engine):
    assert not engine.search("jetliner zxqvk", mode="keyword").hits
    assert found(engine, "jetliner zxqvk")[0].startswith("flight/")


def test_an_empty_document_is_never_a_hit(engine_of, model):
    engine = engine_of({**TINY, "empty": ""}, model=model)
    assert engine.document("empty")
    assert [word for word in ("banana", "pizza", "thing", "nothing") if "empty" in found(engine, word)] == []


def test_a_deleted_document_is_not_found_by_its_vector(model, tmp_path):
    add_documents(tmp_path, [{"id": id, "text": text} for id, text in TINY.items()], model=model)
    delete_documents(tmp_path, ["car"])
    assert found(Engine.open(tmp_path), "automobile") == []


def test_a_real_word_that_the_collection_lacks_is_no_typo(engine_of, model):
    texts = {str(number): "Computed tomography scans the body." for number in range(200)}
    assert engine_of(texts, vectors=False).search("computed topography").corrected == "computed tomography"
    engine = engine_of(texts, model=model)
    assert engine.search("computed topography").corrected is None
    assert engine.search("computed tomograhpy").corrected == "computed tomography"
