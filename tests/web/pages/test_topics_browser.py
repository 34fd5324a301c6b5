"""The map of topics and the suggested categories in headless Chromium."""

import pytest

from semplex.indexer.categories import Categories

expect = pytest.importorskip("playwright.sync_api").expect

CLIPPED = """tiles => tiles.filter((tile) =>
    tile.querySelector(".size").getBoundingClientRect().bottom >
    tile.getBoundingClientRect().bottom).length"""


@pytest.fixture
def engine(engine_of, themed, attack):
    records = themed(list(themed.words), labelled=3) + themed(["sky"], 60, first=20)
    hostile = (one | {"title": attack} if one["_id"].startswith("food") else one for one in records)
    return engine_of([one | {"kind": attack} if one.get("kind") == "food" else one for one in hostile])


@pytest.fixture
def page(browser, site_of, engine):
    page = browser.new_page(viewport={"width": 375, "height": 700}, base_url=site_of(engine))
    yield page
    page.close()


def test_explore_opens_on_a_map_whose_tiles_lead_to_their_documents(page, engine, inspect):
    topics = engine.topics()["topics"]
    page.goto("/explore")
    tiles = page.locator(".topic-map:visible a")
    for width in (1200, 700, 375):
        page.set_viewport_size({"width": width, "height": 700})
        assert sorted(tiles.locator("b").all_inner_texts()) == sorted(topic["label"] for topic in topics)
        assert tiles.evaluate_all(CLIPPED) == 0
    inspect()
    tiles.filter(has_text=topics[0]["label"]).click()
    expect(page.locator(".summary b")).to_have_text(f"{topics[0]['documents']} results")
    page.goto("/topics?q=planet+OR+bread&k=2")
    expect(page.locator(".topic-cards > li")).to_have_count(2)
    inspect()


def test_a_suggestion_on_a_hit_is_corrected_and_taken_back(page, engine, inspect):
    def confirmed():
        return Categories(engine.snapshot.folder).read()["kind"].confirmed

    page.goto("/categorise?field=kind")
    inspect()
    page.get_by_label("Show these suggestions in search").check()
    expect(page.locator("#showing")).to_have_text("Saved.")
    page.goto("/?q=suggested.kind:ship")
    page.get_by_role("link", name="suggested kind: ship").first.click()
    row, status = page.locator(".decision"), page.locator(".decision [role=status]")
    row.get_by_role("combobox").fill("Boats")
    page.keyboard.press("Enter")
    expect(status).to_have_text("Confirmed")
    assert confirmed() == {row.get_attribute("data-id"): "Boats"}
    row.get_by_role("button", name="Undo").click()
    expect(status).to_contain_text("Suggested")
    assert confirmed() == {}
    row.get_by_role("button", name="None").click()
    expect(status).to_have_text("No value fits")
    assert list(confirmed().values()) == [""]
