"""The one background updater: a thread that updates an index on request, or when its sources change."""

import logging
import os
import threading
import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import CancelledError, Future
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from math import inf
from pathlib import Path
from typing import Any, Self

from semplex.core.errors import SemplexError
from semplex.indexer.attempt import Attempt
from semplex.indexer.progress import Progress, no_progress
from semplex.indexer.schedule import Schedule
from semplex.indexer.sources.catalogue import Catalogue
from semplex.indexer.sources.watcher import Watcher
from semplex.indexer.stages import SLOW_STAGES, Report
from semplex.indexer.storage.manifest import read_manifest
from semplex.indexer.storage.store import BusyIndexError, load
from semplex.indexer.update import PathLike, update_index

FIRST_RETRY_SECONDS = 0.25  # doubled after each failure in a row
LONGEST_RETRY_SECONDS = 60.0
CLOSING_SECONDS = 2.0  # a step that takes longer is left to end with the process, which is safe
KNOCKER_SECONDS = 0.5  # for another writer to take the lock, once an update has given way to it


@dataclass(frozen=True)
class State:
    """Where the running update is, and how earlier ones ended."""

    step: str | None = None  # None between updates
    done: int = 0
    total: int | None = None
    report: Report | None = None  # of the last update that succeeded
    error: str | None = None  # of the last update, if it failed
    is_waiting: bool = False  # that failure was only another writer's lock
    stage: str | None = None  # that the running update works on, once it has accepted its arguments


@dataclass(frozen=True)
class _Request:
    update: Callable[..., Report]  # takes `progress` and `supervisor`
    progress: Progress
    future: Future[Report]


class Updater:
    """Runs one update at a time, inside a `with` block. Any thread may read `state` or make a request.

    `on_outcome` gets the state after each update, on the updater's thread. `progress` follows the updates
    that nobody requested. A long embedding gives way to any change or request: its update ends with a note,
    and a later one finishes the vectors.
    """

    def __init__(
        self,
        index: PathLike,
        on_outcome: Callable[[State], None] = lambda _: None,
        progress: Progress = no_progress,
    ) -> None:
        self.index, self.state = Path(index).absolute(), State()
        self._on_outcome, self._progress = on_outcome, progress
        self._requests: deque[_Request] = deque()
        self._new_sources: list[Path] = []  # to watch, but not yet known to be in the index
        self._is_watching = self._is_stale = self._is_closed = False
        self._rescan_future: Future[Report] | None = None
        self._wake = threading.Event()
        self._watcher = Watcher(self._mark_stale)
        self._schedule = Schedule()
        self._thread = threading.Thread(target=self._run, name="semplex-updater", daemon=True)

    def __enter__(self) -> Self:
        self._thread.start()
        return self

    def __exit__(self, *_: object) -> None:
        """Cancel the waiting requests, and the running update at its next step."""
        self._is_closed = True
        self._wake.set()
        self._thread.join(CLOSING_SECONDS)
        self._watcher.stop()
        for request in self._requests.copy():
            request.future.cancel()

    @property
    def is_busy(self) -> bool:
        """Whether an update is running, or a request is waiting."""
        return bool(self._requests) or self.state.step is not None

    def request(
        self, sources: Iterable[PathLike] = (), *, progress: Progress = no_progress, **options: Any
    ) -> Future[Report]:
        """Queue a call of `update_index`. It waits out another writer; other errors go to the future."""
        if self._is_closed:
            raise RuntimeError("The updater is closed.")
        sources = list(sources) if isinstance(sources, Iterator) else sources  # it may be tried again
        request = _Request(partial(update_index, self.index, sources, **options), progress, Future())
        self._requests.append(request)
        self._wake.set()
        return request.future

    def rescan(self) -> None:
        """Queue a plain update, unless one is waiting already that has not begun."""
        if not any(request.future is self._rescan_future for request in list(self._requests)[1:]):
            self._rescan_future = self.request()

    def watch(self, sources: Iterable[PathLike] = ()) -> None:
        """From now on, keep the index current with its sources and these, retrying after any failure."""
        self._new_sources = [Path(source).expanduser().resolve() for source in sources]
        self._is_watching = True
        self._mark_stale()

    def _mark_stale(self) -> None:
        self._is_stale = True
        self._wake.set()

    def _run(self) -> None:
        pause = FIRST_RETRY_SECONDS
        while not self._is_closed:
            if self._requests or self._is_stale:
                is_settled = self._serve_request() if self._requests else self._rescan()
                if is_settled:
                    pause = FIRST_RETRY_SECONDS
                    continue
                self._wake.wait(pause)
                if not self.state.is_waiting:  # trying a lock costs nothing
                    pause = min(2 * pause, LONGEST_RETRY_SECONDS)
            else:
                due = min(self._schedule.purge_at, self._schedule.rescan_at if self._is_watching else inf)
                if not self._wake.wait(None if due == inf else due - time.monotonic()):
                    self._is_stale = True
            self._wake.clear()

    def _serve_request(self) -> bool:
        """Run the oldest request. False if it has to wait for another writer."""
        request = self._requests[0]
        outcome = (
            None if request.future.cancelled() else self._attempt(request.update, request.progress, request)
        )
        if isinstance(outcome, BusyIndexError):
            return False
        self._requests.popleft()
        if request.future.set_running_or_notify_cancel():
            if isinstance(outcome, Report):
                request.future.set_result(outcome)
            else:
                request.future.set_exception(outcome)
        self._follow_sources()
        return True

    def _rescan(self) -> bool:
        """Bring the index up to date. False if that failed and is still to be done."""
        self._is_stale, sources = False, self._new_sources
        outcome = self._attempt(partial(update_index, self.index, sources), self._progress)
        self._follow_sources()
        if isinstance(outcome, Exception):
            self._is_stale = True
            return False
        sources.clear()
        return True

    def _follow_sources(self) -> None:
        if self._is_watching and not self._is_closed:
            sources, folders = list(self._new_sources), []
            with suppress(SemplexError, OSError):  # the update reports it
                manifest = read_manifest(self.index)
                sources += [Path(source.path) for source in manifest.sources]
                sources += [Path(file.path) for file in manifest.vocabularies]
                if manifest.catalogue:
                    inventory = load(self.index, manifest.catalogue, Catalogue).inventory
                    admitted = (entry.path for entry in inventory.entries if entry.is_admitted)
                    folders = [Path(os.fsdecode(path)) for path in (*inventory.folders, *admitted)]
            self._watcher.follow(sources, folders)

    def _attempt(
        self, update: Callable[..., Report], progress: Progress, request: _Request | None = None
    ) -> Report | Exception:
        def advance(step: str, done: int, total: int | None) -> None:
            if self._is_closed:
                raise CancelledError
            self.state = replace(self.state, step=step, done=done, total=total)
            progress(step, done, total)

        def is_wanted() -> bool:
            return self._is_stale or len(self._requests) > (1 if request else 0)

        def enter(stage: str) -> None:
            self.state = replace(self.state, stage=stage)
            if stage in SLOW_STAGES:
                self._follow_sources()

        attempt = Attempt(self.index, self._schedule, enter, is_wanted)
        attempt.is_unasked = request is None

        outcome: Report | Exception
        try:
            outcome = update(progress=advance, supervisor=attempt)
            self.state = State(report=outcome)
        except Exception as error:
            if not isinstance(error, SemplexError) and not self._is_closed:
                logging.getLogger(__name__).exception("An update failed unexpectedly.")
            outcome = error
            message, is_waiting = str(error) or type(error).__name__, isinstance(error, BusyIndexError)
            self.state = State(report=self.state.report, error=message, is_waiting=is_waiting)
        if not self._is_closed:
            try:
                self._on_outcome(self.state)
            except Exception:  # a closed terminal, say, must not end the updates
                logging.getLogger(__name__).exception("The outcome of an update could not be reported.")
        self._is_stale |= attempt.has_paused  # so that the rest is taken up again
        time.sleep(KNOCKER_SECONDS * attempt.was_knocked)
        return outcome
