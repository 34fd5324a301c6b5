"""Grading and the evaluation pages in headless Chromium."""

from math import log2
from threading import Event

import pytest

from semplex.indexer.judgments import Judgments
from semplex.search import Engine
from semplex.web.evaluation import trials

expect = pytest.importorskip("playwright.sync_api").expect

SECOND = "two\r\nlines"


@pytest.fixture
def engine(engine_of, attack):
    """By keywords, `wing stall` finds the hostile document, and then SECOND."""
    records = [
        {"_id": attack, "title": attack, "text": "wing stall", "kind": "memo"},
        {"_id": SECOND, "text": "wing flutter", "kind": "note"},
        {"_id": "bread", "text": "bread", "kind": "note"},
    ]
    return engine_of(records)


@pytest.fixture
def site(site_of, engine):
    return site_of(engine)


@pytest.fixture
def page(browser):
    page = browser.new_page(viewport={"width": 375, "height": 700})
    yield page
    page.close()


def test_hits_are_graded_by_keyboard_and_mouse_while_the_list_changes(page, site, engine, attack, inspect):
    page.goto(f"{site}?q=bread&mode=keyword")
    expect(page.locator(".grades")).to_be_hidden()
    page.get_by_role("switch", name="Grade results").click()
    page.locator("[name=q]").fill("wing stall")
    page.keyboard.press("Enter")
    expect(page.locator(".grades")).to_have_count(2)
    page.wait_for_url("**/?q=wing+stall&mode=keyword")
    for key in ("ArrowDown", "1", "2", "ArrowDown", "0"):
        page.keyboard.press(key)
    pressed = page.locator(".grades [aria-pressed=true]")
    expect(pressed).to_have_text(["2 Answers it", "0 Not relevant"])
    page.reload()
    expect(pressed).to_have_count(2)
    inspect()
    pressed.last.click()
    expect(pressed).to_have_count(1)
    assert Judgments(engine.snapshot.folder).grades("wing stall") == {attack: 2}


def test_a_grade_keeps_its_filter_and_is_evaluated_with_it(page, site):
    page.goto(f"{site}?q=wing+stall&filter=kind:note#grade")
    page.get_by_role("button", name="Helpful").click()
    expect(page.locator(".grades [aria-pressed=true]")).to_have_count(1)
    page.get_by_role("link", name="Evaluate your grades").click()
    page.get_by_role("button", name="Run your grades").click()
    expect(page.locator(".changes tbody :is(th, td:not(.bars))")).to_have_text(
        ["kind:note wing stall", "1.000", "1.000", "0"]
    )


def test_grading_side_by_side_changes_the_score(page, site, engine, inspect):
    Judgments(engine.snapshot.folder).grade("wing stall", SECOND, 1)
    page.goto(f"{site}evaluate")
    page.get_by_role("button", name="Run your grades").click()
    page.locator(".changes tbody a").click()
    expect(page.locator("[data-mode=keyword]")).to_have_text(f"{1 / log2(3):.3f}")
    page.get_by_role("region", name="Keyword").get_by_role("link").first.press("2")
    expect(page.locator("[data-mode=keyword]")).to_have_text("1.000")
    inspect()


def test_an_uploaded_set_runs_to_its_chart_and_rankings(page, site, attack, inspect, monkeypatch):
    release, search = Event(), Engine.search
    monkeypatch.setattr(trials, "PATIENCE_SECONDS", 0)
    monkeypatch.setattr(Engine, "search", lambda *given, **named: release.wait() and search(*given, **named))
    page.goto(f"{site}evaluate")
    inspect()
    files = {"queries": f"1\tbreaad\n2\tbread {attack}\n", "qrels": "1 0 bread 2\n2 0 bread 1\n"}
    for name, text in files.items():
        page.set_input_files(f"[name={name}]", {"name": attack, "mimeType": "", "buffer": text.encode()})
    page.get_by_role("button", name="Run these files").click()
    expect(page.get_by_text("0 of 4 searches")).to_be_visible()
    release.set()
    expect(page.get_by_text("Stages measured: keyword, knowledge")).to_be_visible(timeout=60_000)
    inspect()
    page.locator("figure rect").first.click()  # only full ranking mends the typo
    expect(page.locator("[data-mode]")).to_have_text(["0.000", "1.000"])
    expect(page.get_by_text("grade 2")).to_be_visible()
    inspect()


def test_grades_are_corrected_in_one_place_and_back_shows_them_as_they_are(page, site, engine, inspect):
    judgments = Judgments(engine.snapshot.folder)
    judgments.grade("bread", "bread", 1)
    judgments.grade("wing", SECOND, 2)
    page.goto(f"{site}/?q=bread#grade")
    expect(page.locator(".grades [aria-pressed=true] b")).to_have_text(["1"])
    page.goto(f"{site}/evaluate/grades")
    expect(page.locator(".grades [aria-pressed=true] b")).to_have_text(["2", "1"])
    inspect()
    page.locator(".grades [value='0']").last.click()
    expect(page.locator(".grades [aria-pressed=true] b")).to_have_text(["2", "0"])
    page.go_back()
    expect(page.locator(".grades [aria-pressed=true] b")).to_have_text(["0"])
    page.locator(".grades [value='1']").click()
    expect(page.locator(".grades [aria-pressed=true] b")).to_have_text(["1"])
    assert judgments.grades("bread") == {"bread": 1}
    page.goto(f"{site}/evaluate")
    page.get_by_role("button", name="Run your grades").click()
    expect(page.get_by_role("link", name="Run files")).to_be_visible(timeout=60_000)
    judgments.grade("bread", "bread", 2)
    page.goto(f"{site}/evaluate")
    expect(page.locator(".saved")).to_contain_text("older than the grades")
    inspect()
