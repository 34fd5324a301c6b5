"""A long document costs no more to show than one of middling length."""

import pytest

from semplex.indexer import add_documents
from semplex.indexer.segments.content import Content
from semplex.search import Engine
from semplex.web.app import create_app

PASSAGES, OPENING, PAGE = 5_000, 2_000, 200
FILLER = "Sand drifts over the dunes. " * 40


@pytest.fixture(scope="module")
def client(tmp_path_factory):
    index = tmp_path_factory.mktemp("long") / "index"
    text = [f"Camel number{n}. {FILLER}" for n in range(PASSAGES)]
    others = [{"id": n, "text": f"A camel walks over sand number{n}."} for n in range(20)]
    wide = {"id": "wide", "title": "x " * 50_000, **{f"field{n}": n for n in range(600)}}
    add_documents(index, [{"id": "long", "text": text}, wide, *others], vectors=False)
    return create_app(Engine.open(index)).test_client()


@pytest.fixture
def passages_read(monkeypatch):
    numbers, passage = set(), Content.passage
    monkeypatch.setattr(Content, "passage", lambda self, row, n: numbers.add(n) or passage(self, row, n))
    return numbers


def test_the_page_reads_what_it_shows_and_the_opening(client, passages_read):
    page = client.get(f"/document?id=long&passage={PASSAGES - 1}").text
    assert page.count("<section id=") == PAGE
    assert f"number{PASSAGES - 1}." in page
    assert passages_read <= {*range(OPENING), *range(PASSAGES - PAGE - 1, PASSAGES)}


def test_concepts_are_counted_in_the_opening(client, passages_read):
    concepts = client.get("/api/document?id=long").json["concepts"]
    assert max(concept["mentions"] for concept in concepts) == 40 * OPENING
    assert passages_read <= set(range(OPENING))


def test_a_long_title_and_many_fields_are_cut_short(client):
    page = client.get("/document?id=wide").text
    assert "100 more fields" in page
    assert page.count("x ") < 6_000
