"""Tells when something in the sources may have changed. A scan finds out what."""

import logging
import threading
from collections.abc import Callable, Iterable
from pathlib import Path

import watchfiles

from semplex.corpora.files.ignoring import IGNORE_FILES
from semplex.corpora.formats.table import document_format, record_format

QUIET_MILLISECONDS = 20  # a burst of events, such as an editor's save, ends after this long without one
LONGEST_BURST_MILLISECONDS = 500
POLLING_SECONDS = 5.0  # between scans while the system refuses a watch


class Watcher:
    """Calls `on_change` from threads of its own: on changes, and once a new watch is in place.

    Each source is watched through its parent too, since a watch on the source itself would stay
    with the old file or folder when another is renamed over it.
    """

    def __init__(self, index: Path, on_change: Callable[[], None]) -> None:
        self._index, self._on_change = index.resolve(), on_change
        self._watched: dict[Path, tuple[int | None, int | None]] = {}
        self._is_outdated = False  # a folder was made anew, perhaps under the same inode number
        self._threads: list[threading.Thread] = []
        self._stopped = threading.Event()

    def follow(self, sources: Iterable[Path]) -> None:
        """Watch these resolved paths and no others. Call it again after a change: a folder may be new."""
        watched = {source: (_folder_identity(source), _folder_identity(source.parent)) for source in sources}
        if watched == self._watched and not self._is_outdated:
            return
        self.stop()
        self._watched, self._is_outdated, self._stopped = watched, False, threading.Event()
        folders = {source for source, (folder, _) in watched.items() if folder is not None}
        parents = {source.parent for source, (_, parent) in watched.items() if parent is not None}
        for paths, recursive in ((folders, True), (parents, False)):
            if paths:
                self._threads.append(threading.Thread(target=self._run, args=(paths, recursive), daemon=True))
                self._threads[-1].start()

    def stop(self) -> None:
        self._stopped.set()
        threads, self._threads = self._threads, []
        for thread in threads:
            thread.join()
        self._watched = {}

    def _run(self, paths: set[Path], recursive: bool) -> None:
        has_warned = False
        while not self._stopped.is_set():
            try:
                self._watch(paths, recursive)
            except (OSError, RuntimeError) as error:
                if not has_warned:
                    has_warned = True
                    message = "Cannot watch for changes (%s). Scanning every %g seconds until that works."
                    logging.getLogger(__name__).warning(message, error, POLLING_SECONDS)
                self._on_change()
                self._stopped.wait(POLLING_SECONDS)

    def _watch(self, paths: set[Path], recursive: bool) -> None:
        bursts = watchfiles.watch(
            *paths,
            watch_filter=lambda _, path: self._matters(Path(path)),
            recursive=recursive,
            step=QUIET_MILLISECONDS,
            debounce=LONGEST_BURST_MILLISECONDS,
            rust_timeout=LONGEST_BURST_MILLISECONDS,
            yield_on_timeout=True,
            stop_event=self._stopped,
            ignore_permission_denied=True,
        )
        for number, changes in enumerate(bursts):
            for change, path in changes:
                if change == watchfiles.Change.added and Path(path) in self._watched and Path(path).is_dir():
                    self._is_outdated = True
            if changes or number == 0:  # the first covers the time before the watch began
                self._on_change()

    def _matters(self, path: Path) -> bool:
        if path in self._watched:
            return True
        if path.is_relative_to(self._index):
            return False
        visible = path.parent if path.name in IGNORE_FILES else path
        is_inside = any(
            visible.is_relative_to(source)
            and not any(part.startswith(".") for part in visible.relative_to(source).parts)
            for source in self._watched
        )
        is_known = path.name in IGNORE_FILES or document_format(path.name) or record_format(path.name)
        return is_inside and (bool(is_known) or not path.is_file())


def _folder_identity(path: Path) -> int | None:
    try:
        return path.stat().st_ino if path.is_dir() else None
    except OSError:
        return None
