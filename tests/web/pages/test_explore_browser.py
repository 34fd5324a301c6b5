"""The pages of the knowledge base in headless Chromium."""

from itertools import combinations
from urllib.parse import urlencode

import pytest

from semplex.search import Engine

expect = pytest.importorskip("playwright.sync_api").expect

LONG_WORD = "Mwwm" * 7
LABEL_BOXES = """() => [...document.querySelectorAll(".node text:not(.relation), .hub rect")]
  .map(label => label.getBoundingClientRect().toJSON()).filter(box => box.width)"""


@pytest.fixture(scope="module")
def engine(sample_index):
    engine = Engine.open(sample_index)
    engine.concepts(), engine.links(), engine.concept("wing")  # compile before a browser waits
    return engine


def assert_fits(page, width):
    boxes = page.evaluate(LABEL_BOXES)
    assert page.evaluate("document.documentElement.scrollWidth") <= width
    assert all(box["left"] >= 0 and box["right"] <= width and box["height"] >= 13 for box in boxes)
    for one, other in combinations(boxes, 2):
        is_beside = max(one["left"], other["left"]) >= min(one["right"], other["right"])
        assert is_beside or max(one["top"], other["top"]) >= min(one["bottom"], other["bottom"])
    return len(boxes)


def test_the_keyboard_leads_from_the_overview_to_a_document_without_javascript(browser, site):
    page = browser.new_page(java_script_enabled=False)
    page.goto(f"{site}explore")
    page.get_by_label("Concept", exact=True).fill("boundry layer")
    page.keyboard.press("Enter")
    page.get_by_role("link", name="boundary layer", exact=True).press("Enter")
    neighbour = page.get_by_role("group", name="Neighbours of boundary layer").get_by_role("link").first
    name = neighbour.locator("title").text_content().partition(":")[0]
    neighbour.press("Enter")
    expect(page.locator("h1")).to_have_text(name, ignore_case=True)
    page.get_by_label("Other concept").fill("wing")
    page.keyboard.press("Enter")
    expect(page.locator(".route a").last).to_have_text("wing")
    page.locator("ol.ruled a").first.press("Enter")
    page.locator(".knowledge .chips a").first.press("Enter")
    expect(page.get_by_role("heading", name="Neighbourhood")).to_be_visible()


@pytest.mark.parametrize("width", [375, 1280])
def test_labels_are_readable_and_never_overlap(browser, site, serious_findings, width):
    page = browser.new_page(viewport={"width": width, "height": 800})
    for name in ("cellular respiration", "carbon dioxide", "wing"):
        page.goto(f"{site}concept?name={name}&to=planet")
        assert 10 < assert_fits(page, width) <= 14 + 1
    assert serious_findings(page) == []


def test_hostile_text_stays_text_and_fits_a_phone(browser, site_of, engine_of, attack, serious_findings):
    ids = [f"{attack}{number}" for number in range(4)]
    hostile = [
        {"_id": id, "title": attack, "text": f"A quokka. A {LONG_WORD}. " * 3, "links": ids} for id in ids
    ]
    others = [{"_id": str(number), "text": "A glider soars."} for number in range(12)]
    site = site_of(engine_of(hostile + others, vectors=False))
    page = browser.new_page(viewport={"width": 375, "height": 700}, bypass_csp=True)
    for path, parameters in [
        ("explore", {}),
        ("concept", {"name": "quokka", "to": attack}),
        ("concept", {"name": attack}),
        ("document", {"id": ids[0]}),
    ]:
        page.goto(f"{site}{path}?{urlencode(parameters)}")
        assert attack in page.inner_text(".knowledge" if path == "document" else "main")
        assert page.locator("main script, main img").count() == 0
        assert_fits(page, 375)
        assert serious_findings(page) == []
