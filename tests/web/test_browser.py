"""The pages as headless Chromium shows them, served by waitress."""

import shutil
from queue import Queue
from threading import Thread
from urllib.parse import urlencode

import pytest

from semplex.web.server import serve

playwright = pytest.importorskip("playwright.sync_api")

OFFLINE_FLAGS = [
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]


@pytest.fixture(scope="module")
def browser():
    if not (chromium := shutil.which("chromium")):
        pytest.skip("no chromium on PATH")
    with playwright.sync_playwright() as driver:
        yield driver.chromium.launch(executable_path=chromium, args=OFFLINE_FLAGS)


@pytest.fixture(scope="module")
def site(engine):
    engine.search("glider").to_json()  # compile the kernels before a browser waits for them
    urls = Queue()
    Thread(target=serve, args=(engine, "127.0.0.1", 0, urls.put), daemon=True).start()
    return urls.get(timeout=60)


def test_a_search_leads_to_the_best_passage_without_javascript(browser, site):
    page = browser.new_page(java_script_enabled=False)
    page.goto(site)
    page.get_by_role("searchbox").fill("oasis")
    page.keyboard.press("Enter")
    page.get_by_text("Why this result").first.click()
    playwright.expect(page.get_by_text("Your words").first).to_be_visible()
    page.get_by_role("link", name="Desert").click()
    playwright.expect(page.locator("section:target mark", has_text="oasis")).to_be_in_viewport()


@pytest.mark.parametrize("bypass_csp", [False, True])
def test_hostile_text_stays_text_and_fits_a_phone(browser, site, attack, bypass_csp):
    page = browser.new_page(viewport={"width": 375, "height": 700}, bypass_csp=bypass_csp)
    requests, messages = [], []
    page.on("request", lambda request: requests.append(request.url))
    page.on("console", lambda message: messages.append(message.text))
    query = f"hostile {attack}"
    page.goto(f"{site}?{urlencode({'q': query})}")
    for url in (page.url, page.locator(".hit h2 a").first.evaluate("link => link.href")):
        page.goto(url)
        assert page.get_by_role("searchbox").input_value() == query
        assert attack in page.inner_text("main")
        assert "hostile" in page.locator("p mark").all_inner_texts()
        assert page.locator("script, main img, a[href^='javascript']").count() == 0
        assert page.evaluate("document.documentElement.scrollWidth") <= 375
    assert messages == []
    assert all(url.startswith(site) for url in requests)


def test_the_server_refuses_a_foreign_host(browser, site):
    assert browser.new_page().request.get(site, headers={"Host": "evil.test"}).status == 403
