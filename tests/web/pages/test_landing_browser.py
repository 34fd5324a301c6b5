"""Where Chromium lands in real files and their originals, on a phone."""

from urllib.parse import urlencode

import pytest

from semplex.indexer import add_documents, update_index
from semplex.search import Engine

expect = pytest.importorskip("playwright.sync_api").expect

IS_IN_VIEW = """text => {
  const walker = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT);
  while (walker.nextNode() && !walker.currentNode.data.includes(text));
  const range = new Range(), start = walker.currentNode.data.indexOf(text);
  range.setStart(walker.currentNode, start);
  range.setEnd(walker.currentNode, start + text.length);
  const { top, bottom } = range.getBoundingClientRect();
  return top >= 0 && bottom <= innerHeight;
}"""
OVERFLOW = "document.documentElement.scrollWidth - document.documentElement.clientWidth"


@pytest.fixture(scope="module")
def files(data, tmp_path_factory):
    index = tmp_path_factory.mktemp("files") / "index"
    update_index(index, [data / "files" / "docs"], vectors=False, ocr=False)
    return Engine.open(index)


@pytest.fixture(scope="module")
def files_site(site_of, files):
    return site_of(files)


@pytest.fixture
def phone(browser):
    page, errors = browser.new_page(viewport={"width": 375, "height": 600}), []
    page.on("pageerror", lambda error: errors.append(error))
    yield page
    page.close()
    assert errors == []


def open_at(page, site, files, id, phrase):
    number = next(n for n, one in enumerate(files.document(id).passages) if phrase in one.text)
    page.goto(
        f"{site}document?{urlencode({'id': id, 'passage': number, 'q': f'"{phrase}"'})}#passage-{number}"
    )


@pytest.mark.parametrize(
    ("id", "phrase"),
    [
        ("norwich-city.txt", "Division Three table"),
        ("docs-sre-book.html", "only worry about"),
        ("steel-datasheet-utf16.html", "Compare other grades"),
    ],
)
def test_the_document_and_its_original_scroll_to_the_phrase(phone, files_site, files, id, phrase):
    open_at(phone, files_site, files, id, phrase)
    expect(phone.locator("[aria-current] .goal")).to_have_text(phrase)
    expect(phone.locator("[aria-current] .goal")).to_be_in_viewport()
    phone.get_by_role("link", name="Open original").click()
    phone.wait_for_url("**/original?*")
    for _ in range(50):  # the sandbox runs no timer, which `wait_for_function` would need
        if is_seen := phone.evaluate(IS_IN_VIEW, phrase):
            break
        phone.wait_for_timeout(100)
    assert is_seen


def test_the_original_follows_the_arrows(phone, files_site, files):
    id = "paper-two-column.pdf"
    open_at(phone, files_site, files, id, "needs a large number")
    assert phone.locator("#original").get_attribute("href").endswith("#page=1")
    pages = [one.page for one in files.document(id).passages if "BM25" in one.text]
    assert len(set(pages)) > 1
    phone.goto(f"{files_site}document?id={id}&q=bm25")
    for page in [*pages, pages[0]]:
        phone.get_by_role("button", name="Next match").click()
        expect(phone.locator("[aria-current] .goal")).to_be_in_viewport()
        assert phone.locator("#original").get_attribute("href").endswith(f"#page={page}")


def test_an_original_in_shift_jis_is_readable(phone, files_site, data):
    phone.goto(f"{files_site}original?id=shift-jis.csv")
    stored = (data / "files" / "docs" / "shift-jis.csv").read_text("cp932")
    assert phone.inner_text("body").split() == stored.split()


def test_the_arrows_cross_the_parts_of_a_long_document(phone, site_of, tmp_path):
    text = [
        f"{'Sand drifts over dunes. ' * 45}{'Oasis' if n in (3, 250, 420) else 'Rock'}." for n in range(450)
    ]
    add_documents(tmp_path / "index", [{"id": "a", "text": text}], vectors=False, knowledge=False)
    phone.goto(f"{site_of(Engine.open(tmp_path / 'index'))}document?id=a&q=oasis&passage=260#passage-260")
    phone.get_by_role("button", name="Next match").focus()
    for place, number in ((4, 420), (1, 3), (2, 250), (3, 260)):
        phone.keyboard.press("Enter")
        expect(phone.locator(f"#passage-{number}[aria-current]")).to_be_in_viewport()
        expect(phone.get_by_role("button", name="Next match")).to_be_focused()
        expect(phone.locator("#matches [role=status]")).to_have_text(f"{place} of 4")


@pytest.mark.parametrize("width", [320, 375])
def test_no_page_is_wider_than_a_phone(phone, files_site, width):
    phone.set_viewport_size({"width": width, "height": 600})
    documents = ("winter-sports.epub", "norwich-city.txt", "table.csv")
    others = ("", "?q=data", "explore", "concept?name=layout", "evaluate", "documents")
    for path in (*(f"document?id={id}&q=the&passage=0" for id in documents), *others):
        phone.goto(files_site + path)
        phone.evaluate("document.querySelectorAll('details').forEach(one => one.open = true)")
        assert phone.evaluate(OVERFLOW) <= 0, path
