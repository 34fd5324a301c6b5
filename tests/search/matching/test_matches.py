import random

import pytest

from semplex.indexer import update_index
from semplex.search import Engine

MODES = ("keyword", "full", "deep")
PAPER_QUERIES = (
    "volume rendering of medical data",
    "how can large graphs be drawn without clutter?",
    "treemap",
    '"parallel coordinates" clustering',
    "flow visualisation -vortex",
    "colour maps after:2005",
)
BIRDS = {
    "both": "The heron waits beside the river for a fish.",
    "again": "A river runs past, and a heron stands in it.",
    **{f"river{n}": f"The river floods field number {n} in spring." for n in range(8)},
    **{f"desert{n}": f"Sand covers road number {n}." for n in range(8)},
}


@pytest.fixture(scope="module")
def papers(data, tmp_path_factory):
    folder = tmp_path_factory.mktemp("papers")
    update_index(folder, [data / "linked" / "reading-lists"], vectors=False)
    return Engine.open(folder)


def matches(engine, query, mode):
    results = engine.search(query, 5000, mode)
    return [hit.id for hit in results.hits[: results.matches]]


@pytest.mark.parametrize("mode", ["keyword", "full"])
def test_documents_with_a_common_word_alone_are_weak_hits(engine_of, mode):
    results = engine_of(BIRDS).search("the heron by the river", 20, mode)
    assert results.matches == 2
    assert {hit.id for hit in results.hits[:2]} == {"both", "again"}
    assert results.total >= 10
    assert [hit.missing for hit in results.hits[:3]] == [[], [], ["heron"]]


@pytest.mark.parametrize("mode", ["keyword", "full"])
def test_nothing_matches_if_the_collection_lacks_the_gist(engine_of, mode):
    results = engine_of(BIRDS).search("Amazon river dolphin", mode=mode, correct=False)
    assert results.total
    assert not results.matches
    assert not results.facets
    assert results.hits[0].missing == ["Amazon", "dolphin"]


@pytest.mark.parametrize(
    ("query", "missing"),
    [
        ("Herons waiting", []),
        ("please find papers about a heron", []),
        ("heron H5N1-virus", ["H5N1-virus"]),
        ("heron -sand", []),
        ("heron flood*", ["flood*"]),
    ],
)
def test_missing_words_are_given_as_typed(engine_of, query, missing):
    hits = engine_of(BIRDS).search(query, correct=False).hits
    assert next(hit for hit in hits if hit.id == "both").missing == missing


@pytest.mark.parametrize("mode", MODES)
@pytest.mark.usefixtures("default_model")
def test_choosing_a_facet_value_gives_exactly_its_count(papers, mode):
    rng = random.Random(0)
    for query in PAPER_QUERIES:
        before, facets = set(matches(papers, query, mode)), papers.search(query, mode=mode).facets
        values = [value for own in facets.values() for value in own]
        for value in rng.sample(values, 4 if mode == "deep" else 15):
            after = matches(papers, f"{value.filter} {query}", mode)
            assert len(after) == value.count, (query, value)
            assert before.issuperset(after)


def test_facet_counts_are_exact_with_vectors(sample, tmp_path, default_model):
    update_index(tmp_path, [sample / "articles"])
    engine = Engine.open(tmp_path)
    for query in ("automobile engines", "what keeps things in the sky?", "heat and energy", "physician"):
        for value in (value for own in engine.search(query).facets.values() for value in own):
            assert engine.search(f"{value.filter} {query}").matches == value.count, (query, value)


@pytest.mark.parametrize("mode", ["keyword", "full"])
def test_matches_are_few_and_pages_cross_into_the_weak_hits(papers, mode):
    for query in PAPER_QUERIES[:2]:
        whole = papers.search(query, 5000, mode)
        assert 0 < whole.matches < whole.total / 4
        assert len(whole.hits) == whole.total
        assert all(hit.missing for hit in whole.hits[whole.matches :])
        assert (scores := [hit.score for hit in whole.hits]) == sorted(scores, reverse=True)
        for offset in (0, whole.matches - 3, whole.matches + 40):
            page = papers.search(query, 7, mode, offset=offset)
            assert [hit.id for hit in page.hits] == [hit.id for hit in whole.hits[offset : offset + 7]]


def test_a_sort_orders_the_matches_and_leaves_the_weak_hits(papers):
    plain, newest = (papers.search(PAPER_QUERIES[0], 5000, sort=sort) for sort in ("relevance", "newest"))
    count = plain.matches
    assert {hit.id for hit in newest.hits[:count]} == {hit.id for hit in plain.hits[:count]}
    assert (dates := [hit.fields["date"] for hit in newest.hits[:count]]) == sorted(dates, reverse=True)
    assert [hit.id for hit in newest.hits[count:]] == [hit.id for hit in plain.hits[count:]]
