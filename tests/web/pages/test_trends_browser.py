"""Timelines in Chromium."""

from urllib.parse import parse_qs, urlsplit

import pytest

expect = pytest.importorskip("playwright.sync_api").expect


@pytest.fixture(scope="module")
def dated_site(site_of, chronicle):
    chronicle.trends("comet")
    return site_of(chronicle)


@pytest.fixture
def page(browser):
    page, errors = browser.new_page(viewport={"width": 375, "height": 700}), []
    page.on("pageerror", lambda error: errors.append(error))
    page.on("console", lambda message: message.type == "error" and errors.append(message.text))
    yield page
    page.close()
    assert errors == []


def test_a_click_narrows_to_a_year_and_then_to_a_month(page, dated_site):
    page.goto(f"{dated_site}?q=comet")
    page.get_by_label("2006: 20% (8 of 40)").click()
    expect(page.locator(".summary b")).to_have_text("8 results")
    page.get_by_label("2006-01: ").focus()
    page.keyboard.press("ArrowRight")
    page.keyboard.press("Enter")
    expect(page.locator(".summary b")).to_have_text("1 result")
    assert parse_qs(urlsplit(page.url).query) == {"q": ["comet"], "filter": ["date:2006-02"]}


def test_a_rising_concept_leads_to_its_timeline_and_on_to_its_documents(page, dated_site):
    page.goto(f"{dated_site}trends")
    page.locator(".shifts").get_by_text("solar panels").click()
    page.get_by_label("2011: 55% (22 of 40)").click()
    expect(page.locator(".summary b")).to_have_text("22 results")


@pytest.mark.parametrize("path", ["", "?q=comet", "trends", "trends?q=harbour&by=day"])
def test_the_pages_fit_a_phone_and_pass_the_audit(page, dated_site, serious_findings, path):
    page.goto(dated_site + path)
    assert page.evaluate("document.documentElement.scrollWidth <= document.documentElement.clientWidth")
    assert serious_findings(page) == []
