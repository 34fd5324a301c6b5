import html

import pytest
from hypothesis import given
from hypothesis import strategies as st
from selectolax.lexbor import LexborHTMLParser

from semplex.search import Engine
from semplex.web.app import create_app
from semplex.web.pages.presentation import highlight


def visit(client, url, **parameters):
    response = client.get(url.partition("#")[0], query_string=parameters or None)
    assert response.status_code == 200
    return LexborHTMLParser(response.text)


def texts(page, selector):
    return [node.text().strip() for node in page.css(selector)]


@given(st.text("a<>&\"'😀;", max_size=12), st.lists(st.tuples(st.integers(0, 11), st.integers(1, 4))))
def test_highlighting_marks_exactly_the_given_characters(text, runs):
    spans = [(start, min(start + length, len(text))) for start, length in runs if start < len(text)]
    pieces = str(highlight(text, spans)).replace("</mark>", "<mark>").split("<mark>")
    assert not any("<" in piece for piece in pieces)
    shown = [(character, n % 2 == 1) for n, piece in enumerate(pieces) for character in html.unescape(piece)]
    assert shown == [(one, any(start <= at < end for start, end in spans)) for at, one in enumerate(text)]


def test_the_empty_page_says_what_the_index_holds(client, odd_ids):
    assert f"{25 + len(odd_ids) + 3} documents" in visit(client, "/", q=" ").text()


def test_nonsense_gets_advice(client):
    assert texts(visit(client, "/", q="zzyzx"), "h2") == ["No results for “zzyzx”"]


def test_paging_shows_each_hit_once_and_keeps_the_mode(client):
    page = visit(client, "/", q="glider", mode="keyword")
    titles = texts(page, ".hit h2")
    while link := page.css_first("a[rel=next]"):
        assert "mode=keyword" in link.attributes["href"]
        page = visit(client, link.attributes["href"])
        titles += texts(page, ".hit h2")
    assert sorted(titles) == sorted(f"Flight {n}" for n in range(25))


def test_a_page_past_the_end_points_to_the_last(client):
    assert "page=3" in visit(client, "/", q="glider", page=9).css_first(".message a").attributes["href"]


def test_any_id_opens_its_own_document(client, odd_ids):
    for n in range(len(odd_ids)):
        link = visit(client, "/", q=f"number{n}", mode="keyword").css_first(".hit h2 a")
        assert link.text() == f"Quokka number{n}."
        assert texts(visit(client, link.attributes["href"]), "section") == [f"Quokka number{n}."]


def test_a_long_document_is_paged_without_loss(client):
    page = visit(client, "/document", id="long")
    assert page.css_first(".fields a").attributes["href"] == "https://example.org/desert"
    shown = texts(page, "section p")
    while link := page.css_first("a[rel=next]"):
        page = visit(client, link.attributes["href"])
        shown += texts(page, "section p")
    assert shown == [("Sand drifts over the dunes. " * 40).strip()] * 450 + ["An oasis lies at the end."]


def test_a_document_without_text_is_found_and_shown(client):
    link = visit(client, "/", q="blank").css_first(".hit h2 a")
    assert "no text" in visit(client, link.attributes["href"]).text()


@pytest.mark.parametrize(
    ("url", "status"),
    [("/document?id=../records.jsonl", 404), ("/document", 400), ("/document?id=g1&passage=x", 400)],
)
def test_only_indexed_text_can_be_read(client, url, status):
    response = client.get(url)
    assert (response.status_code, response.mimetype) == (status, "text/html")


def test_expansions_and_signals_are_shown(sample_index):
    engine = Engine.open(sample_index)
    results = engine.search("how do wings stall")
    page = visit(create_app(engine).test_client(), "/", q=results.query)
    assert results.expansions
    assert set(texts(page, ".expansions .concept")) == {one.concept for one in results.expansions}
    shares = [float(meter.attributes["value"]) for meter in page.css_first(".hit").css("meter")]
    assert sum(shares) == pytest.approx(1, abs=0.01)


def test_an_expansion_can_be_switched_off_and_on_again(sample_index):
    client = create_app(Engine.open(sample_index)).test_client()
    switch = visit(client, "/", q="wing stall").css_first(".switch")
    concept, off = switch.attributes["aria-label"], switch.attributes["href"]
    assert concept not in [one["concept"] for one in client.get(f"/api/search{off[1:]}").json["expansions"]]
    switch = visit(client, off).css_first("details[open] .switch")
    assert (switch.attributes["aria-label"], switch.attributes["aria-checked"]) == (concept, "false")
    assert switch.attributes["href"] == "/?q=wing+stall"


def test_the_empty_page_suggests_concepts_without_analysing_links(sample_index, monkeypatch):
    monkeypatch.setattr(Engine, "links", pytest.fail)
    client = create_app(Engine.open(sample_index)).test_client()
    links = visit(client, "/").css(".suggestions a")
    assert links
    assert all(visit(client, link.attributes["href"]).css(".hit") for link in links)


def test_facets_filter_and_dates_sort(engine_of):
    dates = {"Old": "2001", "New": "2020-05", "Newer": "2020-06"}
    engine = engine_of([{"_id": id, "title": id, "text": "A wing.", "date": on} for id, on in dates.items()])
    client = create_app(engine).test_client()
    page = visit(client, "/", q='wing "')
    assert texts(page, ".facet a") == ["2020 2", "2001 1"]
    page = visit(client, page.css_first(".facet a").attributes["href"])
    page = visit(client, page.css_first("#sort-newest").attributes["href"])
    assert texts(page, ".hit h2") == ["Newer", "New"]
    page = visit(client, page.css_first(".chosen a").attributes["href"])
    assert texts(page, ".hit h2") == ["Newer", "New", "Old"]


def test_a_correction_is_announced_and_can_be_refused(client):
    page = visit(client, "/", q="glidder")
    assert texts(page, ".notice b") == ["glider"]
    assert not visit(client, page.css_first(".notice[data-announce] a").attributes["href"]).css(".hit")


@pytest.mark.parametrize(
    ("typed", "searched"),
    [
        ("photosy", "photosynthesis"),
        ("boundary la", "boundary layer"),
        ("angle of att", "angle of attack"),
        *((whole, whole) for whole in ("star", "what is the", "photosy ", "wing -sta", "type:mark", "qqq")),
    ],
)
def test_a_half_typed_word_is_finished_and_not_corrected(sample_index, typed, searched):
    client = create_app(Engine.open(sample_index)).test_client()
    answer = client.get("/api/search", query_string={"q": typed, "partial": 1}).json
    assert answer["query"] == searched
    assert typed == searched or answer["corrected"] is None


def test_code_is_set_as_code(engine_of):
    listing = "def soar(wing):\n    return wing.lift()"
    client = create_app(engine_of({"a": f"Call it so:\n\n{listing}\n\nThe wing rises."})).test_client()
    for page in (visit(client, "/", q="wing"), visit(client, "/document", id="a", q="wing")):
        assert texts(page, "pre") == [listing]
        assert texts(page, "pre mark") == ["wing", "wing"]
