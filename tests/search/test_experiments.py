"""Changing the ranking from Python, without editing the package."""

import bm25s
import numpy as np
import pytest

from semplex.indexer import update_index
from semplex.search import Engine, SemplexError
from semplex.search.evaluation import QuerySet, compare_systems, evaluate, read_queryset

WORDS = ["alpha", "bravo", "delta", "gamma", "kappa", "sigma"]


@pytest.fixture(scope="module")
def engine(sample_index):
    return Engine.open(sample_index)


def ids(results):
    return [hit.id for hit in results.hits]


@pytest.mark.parametrize(("k1", "b"), [(0.1, 0), (0.9, 0.4), (3, 1)])
def test_k1_and_b_give_the_scores_of_bm25s(engine_of, k1, b):
    random = np.random.default_rng(0)
    texts = [random.choice(WORDS, random.integers(1, 30)).tolist() for _ in range(200)]
    engine = engine_of(
        {str(n): " ".join(text) for n, text in enumerate(texts)}, vectors=False, knowledge=False
    )
    peer = bm25s.BM25(k1=k1, b=b)
    peer.index(texts, show_progress=False)
    hits = engine.with_bm25(k1, b).search("alpha sigma", mode="keyword").hits
    assert [hit.score for hit in hits] == pytest.approx(
        np.sort(peer.get_scores(["alpha", "sigma"]))[:-11:-1], rel=1e-4
    )


def test_one_weight_changes_and_the_others_stay(engine):
    changed = engine.with_weights({"title": 0}).with_weights({"bm25": 3})
    assert changed.weights == {**engine.weights, "title": 0, "bm25": 3}
    assert set(changed.search("wing").hits[0].signals) == set(engine.search("wing").hits[0].signals) - {
        "title"
    }


def test_an_own_signal_has_its_share_and_can_be_dropped(engine):
    last = ids(engine.search("wing"))[-1]
    own = engine.with_signal(
        "mine", lambda _, documents: [float(one.id == last) - 1 for one in documents], 100
    )
    assert ids(own.search("wing"))[0] == last
    assert own.search("wing").hits[0].signals["mine"] > 0.8
    assert ids(own.with_weights({"mine": 0}).search("wing")) == ids(engine.search("wing"))


def test_a_candidate_is_its_document(engine):
    seen = {}
    engine.with_signal(
        "spy", lambda _, documents: [len(seen.setdefault(one.id, [one])) for one in documents]
    ).search("wing")
    [candidate], document = seen["flight/stall.md"], engine.document("flight/stall.md")
    assert (candidate.title, candidate.fields) == (document.title, document.fields)
    assert all(passage.text in candidate.text for passage in document.passages)


@pytest.mark.parametrize("mode", ["keyword", "full"])
def test_a_reranker_reorders_the_best_on_every_page_alike(engine, mode):
    plain = ids(engine.search("water", 8, mode))
    own = engine.with_reranker(lambda _, hits: range(len(hits)), depth=5)
    results = own.search("water", 8, mode)
    assert ids(results) == plain[4::-1] + plain[5:]
    assert ids(own.search("water", 2, mode, offset=2)) == ids(results)[2:4]
    assert [hit.score for hit in results.hits] == sorted((hit.score for hit in results.hits), reverse=True)
    assert all(sum(hit.signals.values()) == pytest.approx(1) for hit in results.hits)


def test_a_varied_engine_follows_commits(tmp_path):
    (tmp_path / "a.txt").write_text("quokka")
    update_index(tmp_path / "index", [tmp_path], vectors=False)
    engine = Engine.open(tmp_path / "index").with_bm25(b=0)
    (tmp_path / "b.txt").write_text("quokka")
    update_index(tmp_path / "index")
    assert engine.search("quokka").total == 2


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (lambda engine: engine.with_bm25(b=2), "b from 0 to 1"),
        (lambda engine: engine.with_weights({"title": "1"}), "Cannot weigh 'title'"),
        (lambda engine: engine.with_signal("title", len), "already"),
        (lambda engine: engine.with_signal("mine", lambda *_: [1]), "signal 'mine' must return"),
        (lambda engine: engine.with_reranker(lambda *_: None), "reranker must return"),
        (lambda engine: engine.with_reranker(lambda _, hits: [np.nan] * len(hits)), "finite"),
    ],
)
def test_a_mistake_is_named(engine, change, cause):
    with pytest.raises(SemplexError, match=cause):
        change(engine).search("wing")


def test_named_systems_are_compared_in_one_table(engine, sample):
    queryset = read_queryset(sample)
    keyword = evaluate(engine, queryset, "keyword")
    table = compare_systems({"bm25": (engine, "keyword"), "full": engine, "saved": keyword.run}, queryset)
    first, full, saved = table.rows
    assert (first["nDCG@10"], first["p_value"]) == (keyword.metrics["nDCG@10"], None)
    assert full["difference"] == pytest.approx(full["nDCG@10"] - first["nDCG@10"])
    assert (saved["system"], saved["wins"], saved["losses"]) == ("saved", 0, 0)
    assert len(table.per_query) == 3 * len(queryset.judgments)
    assert str(table).splitlines()[1].split()[:2] == ["bm25", f"{first['nDCG@10']:.4f}"]


def test_every_key_of_the_json_is_an_attribute(engine):
    results = engine.search("wing stall")
    hit = results.hits[0]
    assert [key for key in results.to_json(facets=True) if not hasattr(results, key)] == []
    assert [key for key, value in hit.to_json().items() if getattr(hit, key) != value] == [
        "passage",
        "passages",
    ]


def test_a_note_says_where_beirs_scorer_would_differ(engine_of):
    engine = engine_of({"q": "fox fox", "a": "fox den"}, vectors=False, knowledge=False)
    queryset = QuerySet({"q": "fox"}, {"q": {"a": 1}})
    [note] = evaluate(engine, queryset, "keyword").notes
    assert f"changes nDCG@10 by {1 - 1 / np.log2(3):+.4f}" in note
    assert evaluate(engine, queryset, "keyword", drop_self=True).notes == ()
