"""Switches, facets and the keyboard on the search page, in Chromium."""

from urllib.parse import parse_qs, urlsplit

import pytest

from semplex.search import Engine

expect = pytest.importorskip("playwright.sync_api").expect

SWITCHES = ".expansions .switch"


@pytest.fixture(scope="module")
def sample_site(site_of, sample_index):
    return site_of(Engine.open(sample_index))


@pytest.fixture
def page(browser, sample_site):
    page, errors = browser.new_page(), []
    page.on("pageerror", lambda error: errors.append(error))
    page.goto(f"{sample_site}?q=water")
    page.get_by_text("How it was understood").click()
    yield page
    page.close()
    assert errors == []


def at_once(page, *selectors):
    """Click them all before any answer can come, and give the parameters that the page ends with."""
    page.evaluate("all => all.forEach(one => document.querySelector(one).click())", list(selectors))
    expect(page.locator("#answer[aria-busy]")).to_have_count(0)
    return parse_qs(urlsplit(page.url).query)


def concepts(page, state):
    return [
        one.get_attribute("aria-label") for one in page.locator(f"{SWITCHES}[aria-checked={state}]").all()
    ]


@pytest.mark.parametrize("has_script", [True, False])
def test_an_expansion_stays_off_when_the_query_is_submitted_again(browser, page, sample_site, has_script):
    concept = concepts(page, "true")[0]
    other = browser.new_page(java_script_enabled=has_script)
    other.goto(f"{sample_site}?q=water&without={concept}&page=2")
    other.locator("[name=q]").press("Enter")
    other.wait_for_url(lambda url: "page=" not in url)
    assert concepts(other, "false") == [concept]
    other.close()


def test_quick_clicks_all_count(page):
    first, second, *_ = concepts(page, "true")
    asked = at_once(page, "#expansion-1", "#expansion-3", "#expansion-2", "#expansion-3")
    assert asked["without"] == concepts(page, "false") == [first, second]
    asked = at_once(page, "#expansion-1", ".facet a", ".facet a", "#sort-newest", "#search button")
    assert (asked["without"], len(asked["filter"]), asked["sort"]) == ([second], 1, ["newest"])


def test_a_refused_correction_stays_refused_until_the_text_changes(page, sample_site):
    page.goto(f"{sample_site}?q=wing+glidder&literal=1")
    assert at_once(page, "#search button")["literal"] == ["1"]
    page.get_by_role("combobox").fill("glidder ")
    expect(page.locator(".notice b")).to_have_text("glider")


def test_facets_and_hits_are_both_a_few_tabs_away(page):
    page.get_by_text("How it was understood").click()  # closes it
    page.get_by_role("combobox").focus()
    for presses, target in ((3, ".facet a"), (1, "#export-csv"), (3, ".hit h2 a")):
        for _ in range(presses):
            page.keyboard.press("Tab")
        expect(page.locator(target).first).to_be_focused()


def test_the_arrow_keys_reach_every_facet(page):
    items = page.locator("[aria-label=Filters] :is(a, summary)").all()
    items[0].focus()
    for item in items:
        expect(item).to_be_focused()
        if item.evaluate("one => one.matches('summary')"):
            page.keyboard.press("Enter")
        page.keyboard.press("ArrowDown")
    expect(items[0]).to_be_focused()
