from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st

from semplex.core.errors import SemplexError
from semplex.indexer import add_documents, delete_documents
from semplex.search import Engine
from semplex.web.app import create_app


@pytest.fixture(scope="module")
def engine(sample_index):
    return Engine.open(sample_index)


def texts(engine, typed, kind=None):
    return [one.text for one in engine.complete(typed, 30) if kind in (None, one.kind)]


def test_words_come_commonest_first_across_segments(tmp_path):
    batches = ["glide " * 3 + "glacier " * 2 + "gluon " + "other " * 200, "glacier " * 2 + "glow " * 2]
    for number, text in enumerate(batches):
        add_documents(tmp_path, [{"id": number, "text": text}])
    counts = Counter("".join(batches).split())
    expected = [word for word, _ in counts.most_common() if word.startswith("gl")]
    assert texts(Engine.open(tmp_path), "GL", "word") == expected


def test_the_earlier_text_is_kept(engine):
    assert "What is the angle of attack" in texts(engine, "What is the angle of a", "concept")
    assert "Why photosynthesis" in texts(engine, "Why photosy", "word")


def test_titles_that_begin_with_the_text_lead(engine_of):
    titles = ["Old café", "Café society today", "Café Müller", "Tea"]
    engine = engine_of([{"_id": title, "title": title, "text": "Open."} for title in titles])
    assert texts(engine, "caf", "title") == ["Café Müller", "Café society today", "Old café"]
    assert texts(engine, "cafe ", "title") == ["Café Müller", "Café society today"]
    assert texts(engine, "cafe mu", "title") == ["Café Müller"]


def test_identifiers_are_completed_whole(engine_of):
    assert "use os.path.join" in texts(engine_of({"a": "Call os.path.join first."}), "use os.pa")


def test_stop_words_are_not_offered(engine):
    assert not {"the", "that", "this"} & set(texts(engine, "th"))


def test_nothing_of_a_deleted_document_is_offered(tmp_path):
    kept = [
        {"id": n, "text": f"Red is colour{n}. The dwarf sleeps. " + f"filler{n} " * 40} for n in range(40)
    ]
    gone = [{"id": f"s{n}", "title": "Redshift", "text": "A red dwarf."} for n in range(30)]
    add_documents(tmp_path, kept + gone)
    engine = Engine.open(tmp_path)
    assert {"red dwarf", "redshift"} <= {text.lower() for text in texts(engine, "red")}
    delete_documents(tmp_path, [record["id"] for record in gone[1:]])
    assert "red dwarf" in texts(engine, "red")
    delete_documents(tmp_path, ["s0"])
    assert texts(engine, "red") == ["red"]


def test_an_empty_index_completes_nothing(engine_of):
    assert engine_of({"a": ""}).complete("win") == []


@given(st.text() | st.text("aes t.-"), st.integers(1, 12))
def test_any_text_gets_at_most_k_distinct_completions(engine, text, k):
    found = engine.complete(text, k)
    assert len({one.text.lower() for one in found}) == len(found) <= k


def test_k_must_be_positive(engine):
    with pytest.raises(SemplexError, match="at least 1"):
        engine.complete("win", 0)


def test_the_api_gives_text_and_kind(engine):
    client = create_app(engine).test_client()
    answer = client.get("/api/complete?q=photosy&k=1").json
    assert answer == {"query": "photosy", "completions": [{"text": "photosynthesis", "kind": "word"}]}
    assert client.get("/api/complete").status_code == 400
    assert client.get("/api/complete?q=a&k=0").status_code == 400
