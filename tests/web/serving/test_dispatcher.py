import os
import signal
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import pytest
from werkzeug.test import Client

from semplex.core.child import Child
from semplex.indexer import update_index
from semplex.search import Engine
from semplex.web.app import create_app
from semplex.web.security.access import OWN_MACHINE, Access
from semplex.web.serving import dispatcher

TOKEN = "a-token-of-some-length"
GLIDER = "/api/search?q=glider"


def wait_until(condition):
    deadline = time.monotonic() + 300
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.01)


class Site:
    """A dispatcher for two searchers, which notes its children and what it answers by itself."""

    def __init__(self, folder, patch, access=OWN_MACHINE):
        self.notes, self.index, self.children, self.own = folder / "notes", folder / "index", [], []
        self.notes.mkdir()
        (self.notes / "glider.txt").write_text("A glider soars over Zürich.", encoding="utf-8")
        update_index(self.index, [self.notes], vectors=False)
        self.app = create_app(Engine.open(self.index), access)
        patch.setattr("os.process_cpu_count", lambda: 1)
        patch.setattr(dispatcher, "Child", self._start_child)
        self.dispatcher = dispatcher.Dispatcher(self._answer, self.index, access)
        self._release = threading.Event()

    def _start_child(self, *arguments):
        self.children.append(child := Child(*arguments))
        return child

    def _answer(self, environ, start_response):
        self.own.append(environ["PATH_INFO"])
        if environ["QUERY_STRING"] == "q=slow":
            self._release.wait()
        return self.app(environ, start_response)

    def get(self, url, **options):
        return Client(self.dispatcher, use_cookies=False).get(url, **options)

    def crowd(self):
        """Let a search meet a slow one."""
        self._release.clear()
        self.own.clear()
        with ThreadPoolExecutor() as pool:
            pool.submit(self.get, "/api/search?q=slow")
            wait_until(lambda: self.own)
            time.sleep(dispatcher.CROWDED_SECONDS)
            self.get(GLIDER)
            self._release.set()

    def start_searchers(self):
        self.crowd()
        wait_until(lambda: self.dispatcher._ready == 2)
        self.own.clear()

    def kill_searchers(self):
        for child in self.children:
            child._process.kill()
            child._process.wait()


@pytest.fixture
def fresh(tmp_path, monkeypatch):
    yield (site := Site(tmp_path, monkeypatch))
    site.kill_searchers()


@pytest.fixture(scope="module")
def busy(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        site = Site(tmp_path_factory.mktemp("busy"), patch, Access(token=TOKEN))
        site.start_searchers()
    yield site
    site.kill_searchers()


@pytest.mark.parametrize(
    ("url", "headers", "status"),
    [
        (GLIDER, {}, 200),
        (GLIDER, {"Authorization": f"Bearer {TOKEN}"}, 200),
        ("/", {}, 200),
        ("/document?id=glider.txt&q=z%C3%BCrich", {}, 200),
        ("/api/complete?q=gli", {}, 200),
        ("/api/document?id=absent", {}, 404),
        (f"{GLIDER}&k=0", {}, 400),
        pytest.param(GLIDER + "x" * 10_000, {}, 400, id="long"),
        (GLIDER, {"Host": "example.org"}, 403),
        (GLIDER, {"Origin": "https://example.org"}, 403),
    ],
)
def test_a_searcher_answers_and_refuses_as_the_server_does(busy, url, headers, status):
    busy.own.clear()
    response, expected = busy.get(url, headers=headers), busy.app.test_client().get(url, headers=headers)
    assert (response.status_code, busy.own) == (status, [])
    assert (response.data, list(response.headers)) == (expected.data, list(expected.headers))


def test_every_search_path_is_a_route(busy):
    assert {rule.rule for rule in busy.app.url_map.iter_rules()} >= dispatcher.SEARCH_PATHS


def test_progress_and_changes_stay_in_the_server(busy):
    busy.own.clear()
    busy.get("/api/progress")
    busy.get("/")
    assert Client(busy.dispatcher).post("/api/rescan").status_code == 401
    assert busy.own == ["/api/progress", "/api/rescan"]


def test_searchers_see_a_commit_at_once(busy):
    (busy.notes / "kite.txt").write_text("A kite climbs.")
    update_index(busy.index)
    assert [busy.get("/api/search?q=kite").json["total"] for _ in range(4)] == [1] * 4


@pytest.mark.skipif(not hasattr(signal, "SIGSTOP"), reason="needs SIGSTOP")
def test_a_stuck_searcher_holds_up_only_its_own_search(busy):
    os.kill(stuck := busy.children[0]._process.pid, signal.SIGSTOP)
    with ThreadPoolExecutor(8) as pool:
        searches = [pool.submit(busy.get, GLIDER) for _ in range(8)]
        try:
            wait_until(lambda: sum(search.done() for search in searches) >= 7)
        finally:
            os.kill(stuck, signal.SIGCONT)
    assert [search.result().json["total"] for search in searches] == [1] * 8


def test_one_search_after_another_starts_no_process(fresh):
    for _ in range(20):
        fresh.get(GLIDER)
    assert (len(fresh.own), fresh.dispatcher._unstarted, fresh.children) == (20, 2, [])


def test_dead_searchers_fail_no_request_and_are_replaced_until_idle(fresh, monkeypatch):
    fresh.start_searchers()
    fresh.kill_searchers()
    with ThreadPoolExecutor(8) as pool:
        assert [response.json["total"] for response in pool.map(fresh.get, [GLIDER] * 16)] == [1] * 16
    wait_until(lambda: fresh.dispatcher._ready < 2)
    monkeypatch.setattr(dispatcher, "IDLE_SECONDS", 0.01)
    fresh.crowd()
    wait_until(lambda: len(fresh.children) > 2 and not any(child.is_alive() for child in fresh.children))
    assert fresh.get(GLIDER).json["total"] == 1


def test_the_server_answers_if_no_searcher_can_start(fresh, monkeypatch, caplog):
    monkeypatch.setattr(dispatcher, "Child", lambda *_: Child("semplex.absent", quiet=True))
    fresh.crowd()
    wait_until(lambda: caplog.text.count("one process fewer") == 2)
    assert fresh.get(GLIDER).json["total"] == 1
