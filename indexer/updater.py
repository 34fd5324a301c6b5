"""The one background updater: a thread that updates an index on request, or when its sources change."""

import logging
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
from semplex.indexer.job import Supervisor
from semplex.indexer.progress import Progress, no_progress
from semplex.indexer.sources.watcher import Watcher
from semplex.indexer.stages import Report
from semplex.indexer.storage.manifest import read_manifest
from semplex.indexer.storage.store import BusyIndexError
from semplex.indexer.update import PathLike, update_index

FIRST_RETRY_SECONDS = 0.25  # doubled after each failure in a row
LONGEST_RETRY_SECONDS = 60.0
CLOSING_SECONDS = 2.0  # a step that takes longer is left to end with the process, which is safe
TURN_SECONDS = 1.0  # that embedding may keep a change or a request waiting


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


class _Turns(Supervisor):
    """Gives a slow stage TURN_SECONDS before it asks whether anything waits."""

    def __init__(self, on_stage: Callable[[str], None], is_wanted: Callable[[], bool]) -> None:
        self._on_stage, self._is_wanted, self._turn_ends = on_stage, is_wanted, inf

    def enter(self, stage: str) -> None:
        self._turn_ends = inf
        self._on_stage(stage)

    def wants_pause(self) -> bool:
        self._turn_ends = min(self._turn_ends, time.monotonic() + TURN_SECONDS)
        return time.monotonic() >= self._turn_ends and self._is_wanted()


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
        self._wake = threading.Event()
        self._watcher = Watcher(self.index, self._mark_stale)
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
                self._wake.wait()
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
        self._follow_sources()
        outcome = self._attempt(partial(update_index, self.index, sources), self._progress)
        if isinstance(outcome, Exception):
            self._is_stale = True
            return False
        sources.clear()
        return True

    def _follow_sources(self) -> None:
        if self._is_watching and not self._is_closed:
            sources = list(self._new_sources)
            with suppress(SemplexError, OSError):  # the update reports it
                manifest = read_manifest(self.index)
                sources += [Path(source.path) for source in manifest.sources]
                sources += [Path(file.path) for file in manifest.vocabularies]
            self._watcher.follow(sources)

    def _attempt(
        self, update: Callable[..., Report], progress: Progress, request: _Request | None = None
    ) -> Report | Exception:
        def advance(step: str, done: int, total: int | None) -> None:
            if self._is_closed:
                raise CancelledError
            self.state = replace(self.state, step=step, done=done, total=total)
            progress(step, done, total)

        def wants_pause() -> bool:
            is_wanted = self._is_stale or len(self._requests) > (1 if request else 0)
            self._is_stale |= is_wanted  # so that the rest is taken up again
            return is_wanted

        def enter(stage: str) -> None:
            self.state = replace(self.state, stage=stage)

        outcome: Report | Exception
        try:
            outcome = update(progress=advance, supervisor=_Turns(enter, wants_pause))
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
        return outcome
