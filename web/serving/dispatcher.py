"""Hands searches to searcher processes once they crowd each other, since threads share one core for Python.

Everything else stays in the server's own process, which holds the updater and the evaluation runs.
"""

import logging
import os
import threading
import time
from collections.abc import Iterable
from concurrent.futures import Future
from contextlib import suppress
from pathlib import Path
from queue import Empty, SimpleQueue
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment

from msgspec import msgpack

from semplex.core.child import Child
from semplex.web.security.access import Access
from semplex.web.serving import searcher
from semplex.web.serving.searcher import Reply, Request

# A GET of one of these depends on nothing but the index folder.
SEARCH_PATHS = frozenset(
    {"/", "/document", "/explore", "/concept", "/related", "/trends", "/api/trends", "/topics", "/api/topics"}
    | {"/api/search", "/api/complete", "/api/document", "/api/concept", "/api/links", "/api/related"}
)
CROWDED_SECONDS = 0.1  # the summed ages of the unanswered searches: one slow one, or many quick ones
IDLE_SECONDS = 60.0  # then a searcher ends, and lets go of its memory and of an old commit's files
FEWEST_SEARCHERS = 2  # a single one would keep every search waiting behind a slow one
MOST_SEARCHERS = 8


class Dispatcher:
    """A WSGI application that answers as `app` does. `app` itself takes any search that no searcher can."""

    def __init__(self, app: WSGIApplication, index: Path, access: Access) -> None:
        self._app, self._index, self._access = app, index, access
        self._lock = threading.Lock()
        self._arrivals: list[float] = []  # of the unanswered searches
        self._waiting: SimpleQueue[tuple[bytes, Future[bytes]]] = SimpleQueue()
        cores = os.process_cpu_count() or 1
        self._unstarted = min(cores + 1, MOST_SEARCHERS)  # one to spare for a slow search
        self._ready = 0

    def __call__(self, environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        if environ["REQUEST_METHOD"] != "GET" or environ["PATH_INFO"] not in SEARCH_PATHS:
            return self._app(environ, start_response)
        arrival = self._arrive()
        try:
            if not (message := self._ask_searcher(environ)):
                return self._app(environ, start_response)
            reply = msgpack.decode(message, type=Reply)
            start_response(reply.status, reply.headers)
            return [reply.body]
        finally:
            with self._lock:
                self._arrivals.remove(arrival)

    def _arrive(self) -> float:
        """Note a search's arrival, and start the missing searchers if it meets a crowd."""
        with self._lock:
            now = time.monotonic()
            if self._unstarted and sum(now - arrival for arrival in self._arrivals) >= CROWDED_SECONDS:
                for _ in range(self._unstarted):
                    threading.Thread(target=self._run_searcher, name="semplex-searcher", daemon=True).start()
                self._unstarted = 0
            self._arrivals.append(now)
            return now

    def _ask_searcher(self, environ: WSGIEnvironment) -> bytes:
        """The reply, or nothing if too few searchers are ready or the one that was asked has died."""
        reply: Future[bytes] = Future()
        with self._lock:
            if self._ready < FEWEST_SEARCHERS:
                return b""
            self._waiting.put((msgpack.encode(Request.of(environ, self._access)), reply))
        return reply.result()

    def _run_searcher(self) -> None:
        """The life of one searcher. The next crowd replaces it, unless it could not even start."""
        try:
            child = Child(searcher.__name__, str(self._index))
        except OSError as error:
            logging.getLogger(__name__).warning("Searching with one process fewer. %s", error)
            return
        with self._lock:
            self._ready += 1
        self._feed(child)
        with self._lock:
            self._ready -= 1
            self._unstarted += 1
            while not self._ready and not self._waiting.empty():
                _, reply = self._waiting.get()
                reply.set_result(b"")
        child.stop()

    def _feed(self, child: Child) -> None:
        """Give it the waiting searches, oldest first, until it dies or stays idle."""
        with suppress(Empty):
            while True:
                request, reply = self._waiting.get(timeout=IDLE_SECONDS)
                reply.set_result(message := child.ask(request))
                if not message:
                    return
