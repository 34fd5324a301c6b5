"""The search page and the document view as headless Chromium shows them, served by waitress."""

from urllib.parse import urlencode

import pytest

from semplex.indexer import update_index
from semplex.search import Engine

expect = pytest.importorskip("playwright.sync_api").expect


@pytest.fixture(scope="module")
def sample_site(site_of, sample_index):
    return site_of(Engine.open(sample_index))


@pytest.fixture
def page(browser):
    page, errors = browser.new_page(), []
    page.on("pageerror", lambda error: errors.append(error))
    yield page
    page.close()
    assert errors == []


def test_a_search_leads_to_the_best_passage_without_javascript(browser, site):
    page = browser.new_page(java_script_enabled=False)
    page.goto(site)
    page.get_by_role("searchbox").fill("oasis")
    page.keyboard.press("Enter")
    page.get_by_text("Why this result").first.click()
    expect(page.get_by_text("Your words").first).to_be_visible()
    page.get_by_role("link", name="Desert").click()
    expect(page.locator("section:target mark", has_text="oasis")).to_be_in_viewport()


def test_the_keyboard_alone_completes_searches_and_opens(page, sample_site):
    page.goto(f"{sample_site}?q=moon")
    page.keyboard.press("/")
    page.keyboard.type("photosy")
    expect(page.locator(".hit h2").first).to_have_text("Photosynthesis")
    expect(page.get_by_role("option").first).to_have_text("photosynthesis")
    page.keyboard.press("ArrowDown")
    expect(page.get_by_role("combobox")).to_have_attribute("aria-activedescendant", "completion-0")
    page.keyboard.press("Enter")
    expect(page).to_have_url(f"{sample_site}?q=photosynthesis")
    for key in ("ArrowDown", "ArrowDown", "ArrowUp", "Enter"):
        page.keyboard.press(key)
    expect(page.locator("article h1")).to_have_text("Photosynthesis")
    page.go_back()
    page.go_back()
    expect(page.get_by_role("combobox")).to_have_value("moon")
    expect(page.locator(".hit h2").first).to_contain_text("Moon")


def test_filters_outlast_typing_and_back_undoes_them(page, sample_site):
    page.goto(f"{sample_site}?q=mercury")
    page.locator(".facet a", has_text="chemistry-and-life").click()
    expect(page.locator(".chosen a")).to_have_count(1)
    page.get_by_role("combobox").fill("water ")
    expect(page.locator(".hit h2").first).to_have_text("Water")
    assert all(place.startswith("chemistry") for place in page.locator(".hit > .place").all_inner_texts())
    page.go_back()
    page.go_back()
    expect(page.get_by_role("combobox")).to_have_value("mercury")
    expect(page.locator(".chosen")).to_have_count(0)


def test_a_late_answer_never_replaces_a_newer_one(page, sample_site):
    held = []
    page.route(lambda url: "/?q=comet" in url, lambda route: held.append(route))
    page.goto(sample_site)
    with page.expect_request(lambda request: "/?q=comet" in request.url):
        page.get_by_role("combobox").fill("comet")
    expect(page.locator(".welcome")).to_be_visible()
    with page.expect_event("requestfailed", lambda request: "/?q=comet" in request.url):
        page.get_by_role("combobox").fill("volcano")
    expect(page.locator(".hit h2").first).to_have_text("Volcano")


def test_a_refused_query_says_why(page, sample_site):
    page.goto(sample_site)
    page.get_by_role("combobox").fill("a" * 10_001)
    expect(page.locator("#answer")).to_contain_text("Shorten it")


def test_a_switch_keeps_the_focus_and_its_panel_open(page, sample_site):
    page.goto(f"{sample_site}?q=wing+stall")
    page.get_by_text("How it was understood").click()
    switch = page.locator(".expansions").get_by_role("switch").first
    for state in ("false", "true"):
        switch.press(" ")
        expect(page.locator("#answer[aria-busy]")).to_have_count(0)
        expect(switch).to_have_attribute("aria-checked", state)
        expect(switch).to_be_focused()
        assert ("without=" in page.url) == (state == "false")


def test_axe_finds_nothing_serious(page, sample_site, serious_findings):
    page.goto(sample_site)
    assert serious_findings(page) == []
    page.get_by_role("combobox").fill("wnig of a glider sta")
    page.get_by_role("option").first.wait_for()
    page.locator(".hit").first.wait_for()
    page.evaluate(
        "document.querySelectorAll('#understanding, .hit:first-child details').forEach(d => d.open = 1)"
    )
    assert serious_findings(page) == []
    page.locator(".hit h2 a").first.click()
    page.locator("article").wait_for()
    assert serious_findings(page) == []


@pytest.mark.parametrize("bypass_csp", [False, True])
def test_hostile_text_stays_text_and_fits_a_phone(browser, site, attack, bypass_csp):
    page = browser.new_page(viewport={"width": 375, "height": 700}, bypass_csp=bypass_csp)
    requests, messages = [], []
    page.on("request", lambda request: requests.append(request.url))
    page.on("console", lambda message: messages.append(message.text))

    def assert_inert():
        assert attack in page.inner_text("main")
        assert "hostile" in page.locator("p mark").all_inner_texts()
        assert page.locator("script:not([src]), main img, a[href^='javascript']").count() == 0
        assert page.evaluate("document.documentElement.scrollWidth") <= 375

    page.goto(f"{site}?{urlencode({'q': f'hostile {attack}'})}")
    assert_inert()
    page.get_by_role("combobox").fill("hostil")
    expect(page.get_by_role("option").last).to_contain_text(attack)
    page.wait_for_url("**partial=1")
    assert_inert()
    page.locator(".hit h2 a").first.click()
    page.locator("article").wait_for()
    assert_inert()
    assert messages == []
    assert all(url.startswith(site) for url in requests)


def test_an_original_page_runs_no_script(page, site_of, tmp_path):
    (source := tmp_path / "source").mkdir()
    script = "<script>document.title = 'owned'</script>"
    (source / "a.html").write_text(f"<title>Kept</title><p>A walrus.</p>{script}<svg>{script}</svg>")
    update_index(tmp_path / "index", [source])
    page.goto(f"{site_of(Engine.open(tmp_path / 'index'))}document?id=a.html")
    page.get_by_role("link", name="Open original").click()
    page.wait_for_url("**/original?id=a.html")
    assert (page.title(), page.evaluate("origin")) == ("Kept", "null")


def test_the_server_refuses_a_foreign_host(page, site):
    assert page.request.get(site, headers={"Host": "evil.test"}).status == 403
