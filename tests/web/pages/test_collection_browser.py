"""The documents page in headless Chromium."""

from queue import Queue
from threading import Thread

import pytest

from semplex.indexer.sources.uploads import create_empty_index
from semplex.search import Engine
from semplex.web.serving.server import serve

expect = pytest.importorskip("playwright.sync_api").expect

TOKEN = "correct-horse-battery"
PATIENCE = 120_000  # milliseconds; the first update may have to compile its kernels
DROP = """([name, text]) => {
  const dataTransfer = new DataTransfer();
  dataTransfer.items.add(new File([text], name));
  document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true, cancelable: true }));
}"""


@pytest.fixture
def start(tmp_path):
    """Serve an empty index, and return the address of its documents page."""

    def launch(**options):
        create_empty_index(tmp_path)
        urls = Queue()
        arguments = Engine.open(tmp_path), "127.0.0.1", 0, urls.put
        Thread(target=serve, args=arguments, kwargs=options, daemon=True).start()
        return urls.get(timeout=60) + "documents"

    return launch


def chosen(name):
    return {"name": name, "mimeType": "text/plain", "buffer": b"A quokka smiles."}


def test_a_dropped_file_is_indexed_rebuilt_and_removed_without_a_reload(
    browser, start, attack, serious_findings
):
    page = browser.new_page(viewport={"width": 375, "height": 700}, bypass_csp=True)
    page.on("dialog", lambda dialog: dialog.accept())
    page.goto(start())
    page.evaluate(DROP, ["<img src=x onerror=alert(1)>&amp;.txt", attack])
    page.get_by_label("Choose files").set_input_files([chosen("prod.env"), chosen("damaged.pdf")])
    expect(page.get_by_text("Searchable")).to_be_visible(timeout=PATIENCE)
    expect(page.locator("#skipped")).to_contain_text("damaged.pdf", timeout=PATIENCE)
    expect(page.get_by_role("log")).to_contain_text("prod.env: The file holds a private key")
    expect(page.get_by_role("log")).to_contain_text("<img src=x onerror=alert(1)>&amp;.txt is stored")
    assert page.locator("main img").count() == 0
    assert page.evaluate("document.documentElement.scrollWidth") <= 375
    assert serious_findings(page) == []

    page.get_by_role("button", name="Rebuild").click()
    expect(page.get_by_role("log")).to_contain_text("The rebuild was started")
    page.get_by_role("button", name="Remove _img").press("Enter")
    expect(page.get_by_text("The index holds no documents")).to_be_visible(timeout=PATIENCE)


def test_the_token_and_an_upload_need_no_javascript(browser, start):
    page = browser.new_page(java_script_enabled=False)
    page.goto(start(token=TOKEN))
    page.get_by_label("Token").fill(TOKEN)
    page.keyboard.press("Enter")
    page.get_by_label("Choose files").set_input_files(chosen("notes.txt"))
    page.get_by_role("button", name="Upload").click()
    expect(page.get_by_text("notes.txt is stored.")).to_be_visible()


def test_a_script_that_writes_asks_for_the_token_once(browser, start):
    page = browser.new_page()
    page.goto(start(token=TOKEN))
    rescan = "import('/static/api.js').then((api) => api.send('POST', '/api/rescan'))"
    page.evaluate(f"() => {{ window.first = {rescan} }}")
    for token, fault in (("wrong", 1), (TOKEN, 0)):
        page.get_by_role("dialog").get_by_label("Token").fill(token)
        page.keyboard.press("Enter")
        expect(page.get_by_text("That is not the token.")).to_have_count(fault)
    assert "busy" in page.evaluate("window.first")
    assert "busy" in page.evaluate(rescan)


def test_a_new_version_replaces_an_upload_or_is_kept_beside_it(browser, start, serious_findings):
    page = browser.new_page(viewport={"width": 375, "height": 700}, bypass_csp=True)
    page.goto(address := start())

    def has(word):
        return page.request.get(address.replace("documents", f"api/search?q={word}&literal=1")).json()[
            "total"
        ]

    page.evaluate(DROP, ["a.txt", "quokka"])
    expect(page.get_by_text("Searchable")).to_be_visible(timeout=PATIENCE)
    page.evaluate(DROP, ["a.txt", "wombat"])
    expect(page.get_by_role("dialog")).to_contain_text("There is another a.txt")
    assert serious_findings(page) == []
    page.get_by_role("dialog").get_by_role("button", name="Replace").click()
    expect(page.get_by_text("a.txt is replaced.")).to_be_visible()
    page.evaluate(DROP, ["a.txt", "numbat"])
    page.get_by_role("button", name="Keep both").click()
    expect(page.get_by_text("Searchable")).to_have_count(2, timeout=PATIENCE)
    assert (has("quokka"), has("wombat"), has("numbat")) == (0, 1, 1)
    with page.expect_file_chooser() as chooser:
        page.get_by_role("button", name="Replace a (2).txt").click()
    chooser.value.set_files(chosen("other.txt"))
    expect(page.get_by_text("a (2).txt is replaced.")).to_be_visible()
    assert page.evaluate("document.documentElement.scrollWidth") <= 375


def test_leaving_with_uploads_in_the_queue_asks_first(browser, start):
    page, held = browser.new_page(bypass_csp=True), []
    page.goto(start())
    page.route("**/api/uploads*", lambda route: held.append(route))
    page.get_by_role("heading", name="Documents", exact=True).click()  # browsers ask only after a gesture
    page.evaluate(DROP, ["a.txt", "quokka"])
    expect(page.get_by_text("Uploading a.txt")).to_be_visible()
    asked = []
    page.on("dialog", lambda dialog: asked.append(dialog.type) or dialog.dismiss())
    page.get_by_role("link", name="Explore").click(no_wait_after=True)
    page.wait_for_timeout(500)
    assert (asked, page.url.endswith("/documents")) == (["beforeunload"], True)


def test_the_bar_never_moves_back(browser, start):
    page, shares = browser.new_page(bypass_csp=True), [0.3, 0.1, 0, 0.5, 0.2]
    state = {"busy": True, "step": "Reading", "done": 0, "total": None, "generation": 0, "error": None}
    page.route(
        "**/api/progress", lambda route: route.fulfill(json=state | {"share": shares.pop(0) if shares else 0})
    )
    page.goto(start())
    seen = []
    while shares:
        seen.append(page.evaluate("document.getElementById('bar').value"))
        page.wait_for_timeout(50)
    assert seen == sorted(seen)
    assert seen[-1] == 0.5
