import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from semplex.core.ragged import Ragged
from semplex.indexer import add_documents
from semplex.indexer.segments.phrases import find_phrases
from semplex.knowledge.sample import PUNCTUATION
from semplex.search import Engine

PAPER = {
    "id": "paper",
    "title": "Creep buckling of slender columns",
    "doi": "10.1000/xyz.12",
    "text": "Results.",
}


def links(engine):
    graph, name = engine.snapshot.links.cited, engine.snapshot.identify
    return {(name(source), name(target)) for source, target in zip(graph.rows, graph.values, strict=True)}


@pytest.mark.parametrize(
    "text",
    [
        "See “Creep Buckling of\nSlender Columns”, 1960.",
        "doi:10.1000/XYZ.12.",
        "https://doi.org/10.1000/xyz.12",
    ],
)
def test_a_mention_of_a_title_or_doi_is_a_link(engine_of, text):
    assert links(engine_of([PAPER, {"id": "review", "text": text}])) == {("review", "paper")}


@pytest.mark.parametrize(
    "others",
    [
        [{"id": "b", "text": "creep buckling of columns, doi 10.1000/xyz.123"}],
        [{"id": "b", "text": "the results"}, {"id": "c", "title": "The results", "text": "short title"}],
        [{"id": "b", "text": PAPER["title"]}, {"id": "twin", "title": PAPER["title"], "text": "again"}],
    ],
)
def test_near_misses_and_common_titles_are_no_links(engine_of, others):
    assert links(engine_of([PAPER, *others])) == set()


def test_an_old_document_links_to_one_that_is_added_later(tmp_path):
    add_documents(tmp_path, [{"id": "review", "text": f"As in {PAPER['title']}. " + "More words. " * 99}])
    add_documents(tmp_path, [PAPER])
    engine = Engine.open(tmp_path)
    assert len(engine.snapshot.segments) == 2
    assert links(engine) == {("review", "paper")}


@pytest.fixture(scope="module")
def letters(tmp_path_factory):
    rows = np.random.default_rng(0).choice(list("xyz"), (30, 9)).tolist()
    folder = tmp_path_factory.mktemp("letters")
    add_documents(folder, [{"id": n, "text": " ".join(row)} for n, row in enumerate(rows)])
    return rows, Engine.open(folder).snapshot.segments[0]


@given(phrase=st.lists(st.sampled_from("xyzq"), min_size=1, max_size=4))
def test_phrases_are_found_where_brute_force_finds_them(letters, phrase):
    rows, segment = letters
    terms = Ragged.of([segment.postings.terms.find(phrase).tolist()])
    found = find_phrases(segment, terms, np.full(len(phrase), PUNCTUATION, np.uint8))
    expected = [
        9 * n + i for n, row in enumerate(rows) for i in range(9) if row[i : i + len(phrase)] == phrase
    ]
    assert found[0].tolist() == expected
