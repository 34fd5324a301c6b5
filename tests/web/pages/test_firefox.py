"""What the pages' scripts do, once more in Firefox. Playwright cannot open a page in Debian's build."""

import shutil
import socket

import pytest
from marionette_driver import By, Keys, Wait
from marionette_driver.marionette import Marionette

from semplex.indexer import add_documents
from semplex.indexer.judgments import Judgments
from semplex.search import Engine


@pytest.fixture(scope="module")
def firefox(tmp_path_factory):
    if not (program := shutil.which("firefox-esr")):
        pytest.skip("no firefox-esr on PATH")
    with socket.create_server(("127.0.0.1", 0)) as listener:
        port = listener.getsockname()[1]
    folder = tmp_path_factory.mktemp("firefox")
    options = {
        "headless": True,
        "workspace": str(folder),
        "gecko_log": str(folder / "log"),
        "startup_timeout": 300,
    }
    driver = Marionette(port=port, bin=program, **options)
    driver.start_session()
    yield driver
    driver.quit(in_app=False)


@pytest.fixture(scope="module")
def gliders(tmp_path_factory):
    index = tmp_path_factory.mktemp("gliders") / "index"
    add_documents(index, [{"id": "g", "title": "Glider", "text": "It soars. It soars again."}], vectors=False)
    return Engine.open(index)


def expect(firefox, selector, texts):
    script = "return [...document.querySelectorAll(arguments[0])].map((one) => one.textContent.trim())"
    Wait(firefox, timeout=60).until(
        lambda _: firefox.execute_script(script, [selector]) == texts, message=selector
    )


def test_typing_searches_and_a_hit_opens_at_its_match(firefox, site_of, gliders):
    firefox.navigate(site_of(gliders))
    box = firefox.find_element(By.NAME, "q")
    box.send_keys("soar")
    expect(firefox, ".hit [data-step]", ["Glider"])
    box.send_keys(Keys.ENTER)
    Wait(firefox, timeout=60).until(lambda _: "partial" not in firefox.get_url())
    firefox.find_element(By.CSS_SELECTOR, ".hit [data-step]").click()
    expect(firefox, ".document mark", ["soars", "soars"])


def test_a_grade_is_saved_and_back_shows_it_as_it_is_now(firefox, site_of, gliders):
    site = site_of(gliders)
    for url, grade in ((f"{site}?q=glider#grade", "1"), (f"{site}evaluate/grades", "2")):
        firefox.navigate(url)
        firefox.find_element(By.CSS_SELECTOR, f".grades [value='{grade}']").click()
        expect(firefox, ".grades [aria-pressed=true] b", [grade])
    firefox.go_back()
    expect(firefox, ".hit .grades [aria-pressed=true] b", ["2"])
    assert Judgments(gliders.snapshot.folder).grades("glider") == {"g": 2}
