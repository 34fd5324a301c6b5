"""The page says how well it found something, and reads passages only for a submitted question."""

import pytest
from selectolax.lexbor import LexborHTMLParser

from semplex.indexer import update_index
from semplex.search import Engine
from semplex.web.app import create_app

QUESTION = "why does a wing stall?"
UNANSWERED = "who won the football world cup in the year of the moon landing?"


@pytest.fixture(scope="module")
def index(sample, model, tmp_path_factory):
    folder = tmp_path_factory.mktemp("answers")
    update_index(folder, [sample / "articles"], model=model)
    return folder


@pytest.fixture
def get(index):
    client = create_app(Engine.open(index)).test_client()
    return lambda **parameters: LexborHTMLParser(client.get("/", query_string=parameters).text)


@pytest.mark.parametrize(
    ("parameters", "mode"),
    [
        ({"q": QUESTION}, "Deep"),
        ({"q": QUESTION, "partial": 1}, "Full"),
        ({"q": QUESTION, "typing": 1, "mode": "deep"}, "Full"),
        ({"q": QUESTION, "mode": "full"}, "Full"),
        ({"q": "wing stall"}, "Full"),
    ],
)
def test_only_a_submitted_question_is_read(get, default_model, parameters, mode):
    assert get(**parameters).css_first("[id^=mode-][aria-current]").text() == mode


def test_without_the_reader_the_page_says_so_and_does_not_wait(get):
    page = get(q=QUESTION)
    assert "has not been downloaded yet" in page.css_first(".notice[data-announce]").text()
    assert page.css(".hit")


def test_the_api_reads_only_on_request(index, default_model):
    client = create_app(Engine.open(index)).test_client()
    full, deep = (
        client.get("/api/search", query_string={"q": QUESTION, **more}).json
        for more in ({}, {"mode": "deep", "passages": 2})
    )
    assert (full["mode"], full["answered"], len(full["hits"][0]["passages"])) == ("full", None, 1)
    assert (deep["mode"], deep["answered"]) == ("deep", True)
    assert client.get("/api/search?q=wing&passages=101").status_code == 400


def test_in_a_browser(index, default_model, browser, site_of, serious_findings):
    page = browser.new_page(viewport={"width": 375, "height": 700})
    page.goto(site_of(Engine.open(index)))
    page.locator("[name=q]").press_sequentially(UNANSWERED)
    page.wait_for_url("**landing%3F*")
    assert not page.locator(".unanswered").count()
    page.keyboard.press("Enter")
    assert "Nothing here seems to answer this" in page.locator(".unanswered").inner_text()
    assert page.locator(".missing s").first.is_visible()
    assert not serious_findings(page)
    assert page.evaluate("document.documentElement.scrollWidth") <= 375

    page.fill("[name=q]", "volcano lava")
    page.keyboard.press("Enter")
    page.locator(".unanswered").wait_for(state="detached")
    page.wait_for_url("**q=volcano+lava")
    matches = Engine.open(index).search("volcano lava").matches
    assert page.locator(".hits:not(.weak) > .hit").count() == matches
    assert page.locator("#weak + .weak > .hit").count()
