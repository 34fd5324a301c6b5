"""The overview, a concept's page and a document's knowledge panel, read without a browser."""

import pytest
from selectolax.lexbor import LexborHTMLParser

from semplex.search import Engine
from semplex.web.app import create_app


@pytest.fixture(scope="module")
def engine(sample_index):
    return Engine.open(sample_index)


def read(client, url, status=200):
    response = client.get(url, follow_redirects=True)
    assert response.status_code == status
    return LexborHTMLParser(response.text)


def texts(page, selector):
    return [node.text().strip() for node in page.css(selector)]


@pytest.mark.parametrize(
    "url", ["/explore", "/concept?name=wing&to=planet", "/document?id=astronomy/black-hole.md"]
)
def test_every_link_to_a_concept_opens(client, url):
    links = {link.attributes["href"] for link in read(client, url).css("main a[href^='/concept?']")}
    assert len(links) >= 10
    assert [link for link in sorted(links)[:25] if client.get(link).status_code != 200] == []


def test_a_concepts_page_shows_what_the_api_reports(client):
    page, report = read(client, "/concept?name=wing"), client.get("/api/concept?name=wing&k=14").json
    assert sorted(texts(page, ".attribute-tree a")) == sorted(one["concept"] for one in report["attributes"])
    assert sorted(texts(page, "[data-frame=narrow] title")) == sorted(
        "{concept}: {stratum}, {relation}".format(**one) for one in report["neighbours"]
    )
    assert texts(page, "ol.ruled a") == [one["title"] for one in report["documents"]]


def test_the_edges_between_neighbours_are_those_of_semnet(engine):
    report = engine.concept("wing", 8)
    names = [one["concept"] for one in report["neighbours"]]
    joined = [frozenset(names[end] for end in edge["ends"]) for edge in report["neighbour_edges"]]
    listed = {
        frozenset((name, other["concept"]))
        for name in names
        for other in engine.concept(name, 100)["neighbours"]
        if other["concept"] in names
    }
    assert listed
    assert listed <= set(joined)
    assert len(joined) == len(set(joined))


def test_an_unknown_name_gets_suggestions_at_either_end_of_a_path(client):
    assert texts(read(client, "/concept?name=boundry+layer", 404), ".chips a")[0] == "boundary layer"
    assert texts(read(client, "/concept?name=back+hole", 404), ".chips a")[0] == "black hole"
    assert texts(read(client, "/concept?name=wing&to=boundry+layer"), "#path a")[0] == "boundary layer"


@pytest.mark.parametrize(
    ("records", "options", "words"),
    [
        ({}, {}, "Nothing to explore yet"),
        ({"a": "A wing."}, {"knowledge": False}, "No concepts yet"),
        ({"a": "A wing."}, {}, "No concept leads yet"),
        ({"a": ""}, {}, "do not link to one another"),
    ],
)
def test_an_index_with_little_to_show_says_why(engine_of, records, options, words):
    client = create_app(engine_of(records, vectors=False, **options)).test_client()
    assert words in read(client, "/explore").text()
    assert words in read(client, "/concept?name=+").text()
    assert client.get("/concept?name=zeppelin").status_code in (302, 404)
    for id in records:
        assert not read(client, f"/document?id={id}").css(".knowledge .related")


def test_a_full_list_leads_to_a_longer_one_that_begins_alike(client):
    first = read(client, "/concept?name=wing&to=planet")
    [link] = [link for link in first.css(".more a") if link.text() == "Show more attributes"]
    second = read(client, "/concept" + link.attributes["href"].partition("#")[0])
    assert set(texts(first, ".attribute-tree a")) < set(texts(second, ".attribute-tree a"))
    assert texts(first, ".route") == texts(second, ".route")
    assert not read(client, "/concept?name=wing&more=4").css(".more")
    assert client.get("/concept?name=wing&more=5").status_code == 400


def test_a_step_of_a_path_quotes_a_sentence_and_opens_its_passage(client):
    quotation = read(client, "/concept?name=wing&to=planet").css_first(".route .quotation")
    opened = read(client, quotation.css_first("a").attributes["href"].partition("#")[0])
    assert len(quotation.css("mark")) == 2
    assert quotation.css_first("span").text().strip("… ") in " ".join(
        opened.css_first("[aria-current=location]").text().split()
    )


def test_related_documents_are_offered_above_the_text(client):
    page = read(client, "/document?id=astronomy/black-hole.md")
    assert texts(page, "article .to-knowledge a")[:5] == texts(page, "#knowledge .related a")
