import json
import random
from concurrent.futures import ThreadPoolExecutor

import pytest
from hypothesis import given
from hypothesis import strategies as st

from semplex.indexer import SemplexError, update_index
from semplex.search import Engine

MODES = ["keyword", "full"]
JUDGED = ["cacm", "cranfield", "med", "mlquestions", "nfcorpus", "npl", "scifact"]


@pytest.fixture(scope="module")
def engine(sample_index):
    return Engine.open(sample_index)


@pytest.fixture(scope="module")
def queries(engine):
    snapshot = engine.snapshot
    return [engine.document(snapshot.identify(i)).title for i in range(0, snapshot.document_count, 4)]


def assert_pages_fit_together(engine, query, mode):
    whole = engine.search(query, k=1000, mode=mode)
    pages = [engine.search(query, 25, mode, offset=offset) for offset in range(0, whole.total + 25, 25)]
    ids = [hit.id for page in pages for hit in page.hits]
    assert ids == [hit.id for hit in whole.hits]
    assert len(ids) == len(set(ids)) == whole.total > 150
    assert [hit.score for hit in whole.hits] == sorted((hit.score for hit in whole.hits), reverse=True)


@pytest.mark.parametrize("mode", MODES)
def test_pages_neither_repeat_nor_skip_a_hit(engine_of, mode):
    chance, vocabulary = random.Random(0), ["wing", "flow", "shock", "wave", "heat", "drag", "lift", "plate"]
    engine = engine_of({i: " ".join(chance.choices(vocabulary, k=chance.randint(1, 6))) for i in range(500)})
    for query in ("wing", "shock wave", "heat flow drag"):
        assert_pages_fit_together(engine, query, mode)


@pytest.mark.parametrize("mode", MODES)
@pytest.mark.parametrize("text", ["42", "7 42", "42 42 9", "the who"])
def test_ties_keep_the_order_of_indexing_on_every_page(engine_of, text, mode):
    engine = engine_of(dict.fromkeys(range(220), text) | {"other": "1 2 3"})
    assert [hit.id for hit in engine.search(text, 220, mode).hits] == list(map(str, range(220)))
    assert_pages_fit_together(engine, text, mode)


@pytest.mark.parametrize("mode", MODES)
def test_scores_are_positive_and_shares_add_up_to_one(engine, queries, mode):
    for query in queries:
        hits = engine.search(query, k=10**9, mode=mode).hits
        assert hits
        for hit in hits:
            assert hit.score > 0
            assert min(hit.signals.values()) >= 0
            assert sum(hit.signals.values()) == pytest.approx(1)


@given(st.text() | st.text('ab the-"+:.*()\ud800'), st.sampled_from(MODES))
def test_every_string_is_a_query(engine, query, mode):
    results = engine.search(query, k=2, mode=mode)
    assert len(results.to_json()["hits"]) == min(2, results.total)


def test_an_unknown_word_does_not_empty_the_results_and_nonsense_does(engine, queries):
    assert engine.search(f"{queries[0]} zzqxjk").hits
    assert engine.search("zzqxjk").hits == []


@pytest.mark.parametrize("options", [{"k": 0}, {"offset": -1}, {"mode": "magic"}, {"query": "x " * 10**5}])
def test_a_bad_request_is_explained(engine, options):
    with pytest.raises(SemplexError):
        engine.search(**{"query": "wing"} | options)


def test_threads_can_share_an_engine(sample_index, engine, queries):
    shared = Engine.open(sample_index)
    with ThreadPoolExecutor(4) as pool:
        answers = list(pool.map(lambda query: shared.search(query, k=3).to_json(), queries * 3))
    assert answers == [engine.search(query, k=3).to_json() for query in queries] * 3


@pytest.mark.parametrize("name", JUDGED)
def test_a_judged_collection_indexes_and_searches(data, tmp_path, name):
    folder = data / "judged" / name
    assert update_index(tmp_path, [folder]).skipped == []
    engine = Engine.open(tmp_path)
    for line in (folder / "queries.jsonl").read_text().splitlines()[:3]:
        keyword, full = (engine.search(json.loads(line)["text"], mode=mode).to_json() for mode in MODES)
        assert full["mode"] == "full"
        assert {hit["id"] for hit in keyword["hits"]} & {hit["id"] for hit in full["hits"]}
