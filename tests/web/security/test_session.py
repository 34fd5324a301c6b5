"""Wrong tokens and the Lock button, on every form and script that writes, in headless Chromium."""

from io import BytesIO
from threading import Event

import pytest

from semplex.indexer.judgments import Judgments
from semplex.indexer.sources.uploads import File, Uploads
from semplex.search import Engine
from semplex.web.app import create_app
from semplex.web.evaluation import trials
from semplex.web.security.access import Access

expect = pytest.importorskip("playwright.sync_api").expect

PATIENCE = 120_000  # milliseconds; kernels may have to be compiled
EITHER_WAY = pytest.mark.parametrize("scripted", [True, False], ids=["scripted", "plain"])


@pytest.fixture
def site(start, token):
    return start(token)


@pytest.fixture
def page(browser, scripted):
    with browser.new_context(java_script_enabled=scripted, viewport={"width": 320, "height": 700}) as context:
        page = context.new_page()
        page.on("dialog", lambda dialog: dialog.accept())
        yield page


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


def choose(page, **texts):
    for name, text in texts.items():
        page.set_input_files(
            f"[name={name}]", {"name": f"{name}.txt", "mimeType": "", "buffer": text.encode()}
        )


def answer(page, token, **files):
    """Give a token to the dialog, or to the page that asks, which also wants the files again."""
    asking = page.locator(".token-dialog, .token-needed")
    asking.locator("[name=token]").fill(token)
    if not page.locator(".token-dialog").count():
        choose(page, **files)
    button(asking, "Continue").click()


def correct(page, token, **files):
    expect(page.get_by_text("That is not the token.")).to_be_visible()
    answer(page, token, **files)


def press_with_wrong_token(page, name):
    page.locator("form").filter(has=button(page, name)).get_by_label("Token").fill("wrong")
    button(page, name).click()


def unlock(page, site, token):
    page.goto(f"{site}documents")
    press_with_wrong_token(page, "Unlock")
    correct(page, token)
    expect(button(page, "Rescan")).to_be_visible()
    page.wait_for_load_state()


@EITHER_WAY
def test_lock_forgets_the_token_and_stays_on_the_page(page, site, token):
    unlock(page, site, token)
    page.goto(f"{site}?q=wing")
    for width in (630, 530, 375, 320):
        page.set_viewport_size({"width": width, "height": 700})
        box = button(page, "Lock").bounding_box()
        assert box["x"] + box["width"] <= width
    button(page, "Lock").click()
    expect(button(page, "Lock")).to_be_hidden()
    assert (page.url, page.context.cookies()) == (f"{site}?q=wing", [])


@EITHER_WAY
@pytest.mark.parametrize("action", ["Rescan", "Rebuild", "Remove old.txt", "Upload"])
def test_the_documents_page_acts_after_a_lost_cookie(page, site, token, own_engine, scripted, action):
    with Uploads(own_engine.snapshot.folder) as uploads:
        uploads.store(File("old.txt", BytesIO(b"quokka")))
    unlock(page, site, token)
    if scripted:  # a list that is redrawn without the cookie has no buttons
        for settled in ("Searchable", "No update is running."):
            expect(page.get_by_text(settled)).to_be_visible(timeout=PATIENCE)
        page.wait_for_load_state("networkidle")
    page.context.clear_cookies()
    files = {"file": "A quokka smiles."} if action == "Upload" else {}
    with page.expect_response(lambda response: response.status == 401):
        choose(page, **files)
        if not (files and scripted):
            button(page, action).click()
    answer(page, "wrong", **files)

    def is_retry(response):
        return response.request.method != "GET" and response.status < 400 and "session" not in response.url

    with page.expect_response(is_retry) as retry:
        correct(page, token, **files)
    if files:
        expect(page.get_by_text("file.txt is stored.")).to_be_visible()
    else:
        assert action.split()[-1].lower() in retry.value.url + (retry.value.request.post_data or "")
    expect(button(page, "Lock")).to_be_visible()


@EITHER_WAY
def test_grades_are_run_and_run_again_after_a_wrong_token(page, site, token, own_engine):
    Judgments(own_engine.snapshot.folder).grade("wing", "stall", 2)
    page.goto(f"{site}evaluate")
    for name in ("Run your grades", "Run again with your latest grades"):
        before = page.url
        press_with_wrong_token(page, name)
        correct(page, token)
        expect(page.get_by_text("Stages measured")).to_be_visible(timeout=PATIENCE)
        expect(page).not_to_have_url(before)
        page.wait_for_load_state()
        button(page, "Lock").click()
        expect(page.get_by_label("Token")).to_be_visible()
        page.wait_for_load_state()


@EITHER_WAY
def test_files_are_run_and_stopped_after_a_wrong_token(page, site, token, monkeypatch):
    release, search = Event(), Engine.search
    monkeypatch.setattr(trials, "PATIENCE_SECONDS", 0)
    monkeypatch.setattr(Engine, "search", lambda *given, **named: release.wait() and search(*given, **named))
    files = {"queries": "1\tbread\n", "qrels": "1 0 bread 2\n"}
    page.goto(f"{site}evaluate")
    choose(page, **files)
    press_with_wrong_token(page, "Run these files")
    correct(page, token, **files)
    expect(button(page, "Stop")).to_be_visible()
    page.context.clear_cookies()
    page.goto(running := page.url)
    press_with_wrong_token(page, "Stop")
    correct(page, token)
    page.wait_for_url(f"{site}evaluate")
    release.set()
    assert page.request.get(running.replace("evaluate", "api/evaluations")).json()["state"] == "stopped"


@pytest.mark.parametrize("scripted", [True])
def test_a_grade_is_saved_after_a_wrong_token_and_not_after_cancel(page, site, token, own_engine):
    page.goto(f"{site}?q=wing#grade")
    page.get_by_role("button", name="Answers it").click()
    button(page, "Cancel").click()
    expect(page.get_by_text("Nothing was changed")).to_be_visible()
    page.get_by_role("button", name="Helpful").click()
    answer(page, "wrong")
    correct(page, token)
    expect(page.locator(".grades [aria-pressed=true]")).to_have_count(1)
    assert Judgments(own_engine.snapshot.folder).grades("wing") == {"stall": 1}
    expect(button(page, "Lock")).to_be_visible()


@pytest.mark.parametrize("back", ["https://evil.test/", "http://localhost//evil.test", "/\\evil.test", "//["])
def test_locking_never_leads_to_another_site(engine, token, back):
    client = create_app(engine, Access(token=token)).test_client()
    assert client.post("/lock", headers={"Referer": back}).location in ("/", "/evil.test")


def test_a_refused_form_comes_back_escaped_and_without_the_wrong_token(engine, token, attack):
    client = create_app(engine, Access(token=token)).test_client()
    response = client.post("/documents", data={attack: attack, "back": attack, "token": "nearly-right"})
    assert response.status_code == 401
    assert "<script>" not in response.text
    assert "nearly-right" not in response.text
