import pytest

from semplex.indexer import update_index
from semplex.search import Engine


@pytest.mark.parametrize(
    ("texts", "query", "expected"),
    [
        ([""], "wing", []),
        (["", " ", "?!"], "wing", []),
        (["wing"], "wing", [0]),
        (["wing wing"], "wing", [0]),
        (["", "wing flow", ""], "wing", [1]),
        (["wing flow", "wing flow"], "wing flow", [0, 1]),
        (["wing of flow"] * 30, "wing of flow", range(30)),
        (["to be or not to be", "the who"], "the who", [1]),
        (["of of of"] * 4, "of", range(4)),
        (["1 2 3", "3.14 42", "42"], "42", [1, 2]),
        (["語"], "語", [0]),
        (["x" * 5000], "x" * 5000, [0]),
    ],
    ids=lambda value: repr(value)[:24],
)
def test_tiny_and_odd_collections_index_and_search(engine_of, texts, query, expected):
    engine = engine_of(dict(enumerate(texts)))
    assert engine.status()["documents"] == len(texts)
    for mode in ("keyword", "full"):
        results = engine.search(query, k=500, mode=mode).to_json()
        assert sorted(int(hit["id"]) for hit in results["hits"]) == list(expected)
        assert results["total"] == len(expected)
        assert all(hit["score"] > 0 for hit in results["hits"])


def test_an_empty_folder_gives_an_empty_index(tmp_path):
    (tmp_path / "empty").mkdir()
    assert update_index(tmp_path / "index", [tmp_path / "empty"]).documents == 0
    engine = Engine.open(tmp_path / "index")
    assert engine.search("wing").to_json()["hits"] == []
    assert engine.status()["documents"] == 0
    assert engine.document("wing") is None
