import json
import shutil
from queue import Queue
from threading import Thread

import pytest

from semplex.indexer import update_index
from semplex.search import Engine
from semplex.web.app import create_app
from semplex.web.serving.server import serve

ATTACK = "\"'><script>document.title='owned'</script><img src=x onerror=\"document.title='owned'\">"
ODD_IDS = ["a/b c.md", "../../up", "..", "/x//y/", "a?b=1&c#d", "100%2F+", "日本語", "two\nlines", "<b>"]
OFFLINE_FLAGS = [
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]


@pytest.fixture(scope="session")
def attack():
    return ATTACK


@pytest.fixture(scope="session")
def odd_ids():
    return ODD_IDS


@pytest.fixture(scope="session")
def engine(tmp_path_factory):
    """25 documents on gliders, a hostile one, a very long one, and untitled ones with odd ids."""
    long_text = "\n\n".join(["Sand drifts over the dunes. " * 40] * 450 + ["An oasis lies at the end."])
    records = [
        *({"_id": f"g{n}", "title": f"Flight {n}", "text": "A glider soars."} for n in range(25)),
        *({"_id": id, "text": f"Quokka number{n}."} for n, id in enumerate(ODD_IDS)),
        {
            "_id": ATTACK,
            "title": f"Hostile {ATTACK}",
            "text": f"😀 & <hostile> {ATTACK} {'w' * 200}",
            "url": "javascript:document.title='owned'",
            "author": ATTACK,
        },
        {"_id": "long", "title": "Desert", "text": long_text, "url": "https://example.org/desert"},
        {"_id": "empty", "title": "Blank", "text": ""},
    ]
    folder = tmp_path_factory.mktemp("web")
    (folder / "records.jsonl").write_text("".join(json.dumps(record) + "\n" for record in records))
    update_index(folder / "index", [folder / "records.jsonl"])
    return Engine.open(folder / "index")


@pytest.fixture
def client(engine):
    return create_app(engine).test_client()


@pytest.fixture(scope="module")
def browser():
    playwright = pytest.importorskip("playwright.sync_api")
    if not (chromium := shutil.which("chromium")):
        pytest.skip("no chromium on PATH")
    with playwright.sync_playwright() as driver:
        yield driver.chromium.launch(executable_path=chromium, args=OFFLINE_FLAGS)


@pytest.fixture(scope="session")
def site_of():
    """Serve an engine with waitress, and return the URL."""

    def start(engine):
        engine.search("glider").to_json()  # compile the kernels before a browser waits for them
        engine.complete("glider so")
        urls = Queue()
        Thread(target=serve, args=(engine, "127.0.0.1", 0, urls.put), daemon=True).start()
        return urls.get(timeout=60)

    return start


@pytest.fixture(scope="module")
def site(site_of, engine):
    return site_of(engine)


@pytest.fixture(scope="session")
def serious_findings():
    """What axe-core finds serious or critical on a page, in either theme."""
    axe = pytest.importorskip("axe_playwright_python.sync_playwright").Axe()

    def audit(page):
        findings = []
        for theme in ("light", "dark"):
            page.emulate_media(color_scheme=theme)
            findings += [
                (theme, violation["id"], node["html"])
                for violation in axe.run(page).response["violations"]
                if violation["impact"] in ("serious", "critical")
                for node in violation["nodes"]
            ]
        return findings

    return audit


@pytest.fixture
def inspect(page, serious_findings):
    """Checks the test's `page` on a phone: accessible, no wider than the screen, and with text still text."""

    def check():
        assert serious_findings(page) == []
        assert page.evaluate("document.documentElement.scrollWidth") <= 375
        assert page.locator("main img, main script").count() == 0

    return check
