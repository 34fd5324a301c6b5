"""Tells when something in the sources may have changed. A scan finds out what."""

import logging
import os
import stat
import sys
import threading
from collections.abc import Callable, Iterable
from contextlib import suppress
from pathlib import Path

import watchfiles

from semplex.corpora.files.exclusions import Reason, why_by_name
from semplex.corpora.files.ignoring import IGNORE_FILES

QUIET_MILLISECONDS = 20  # a burst of events, such as an editor's save, ends after this long without one
LONGEST_BURST_MILLISECONDS = 500
POLLING_SECONDS = 5.0  # between scans while the system refuses a watch
FORCED_POLLING_SECONDS = 1.0
FORCE_POLLING = "WATCHFILES_FORCE_POLLING"  # watchfiles' own polling compares whole seconds, and misses edits
# Binary files that are written all the time. The periodic scan counts them.
BUSY_ENDINGS = (".db", ".sqlite", ".sqlite3", "-wal", "-shm", "-journal", ".vmdk", ".qcow2", ".msf")
WATCHES_TREES = sys.platform != "linux"  # inotify takes one folder at a time, and fails on an unreadable one


class Watcher:
    """Calls `on_change` from threads of its own: on changes, and once a new watch is in place.

    Each source is watched through its parent too, since a watch on the source itself would stay
    with the old file or folder when another is renamed over it.
    """

    def __init__(self, on_change: Callable[[], None]) -> None:
        self._on_change = on_change
        self._sources: set[Path] = set()
        self._folders: set[Path] = set()
        self._watched: dict[Path, int] = {}  # with their inodes
        self._is_outdated = False  # a folder was made anew, perhaps under the same inode number
        self._threads: list[threading.Thread] = []
        self._stopped = threading.Event()

    def follow(self, sources: Iterable[Path], folders: Iterable[Path]) -> None:
        """Watch these resolved sources, the folders that their last scan went through, and files let in."""
        self._sources = set(sources)
        self._folders = self._sources.union(folders)
        parents = _watchable(source.parent for source in self._sources)
        watched = parents | _watchable(self._folders)
        if watched == self._watched and self._threads and not self._is_outdated:
            return
        self.stop()
        self._watched, self._is_outdated, self._stopped = watched, False, threading.Event()
        trees = self._sources & watched.keys() if WATCHES_TREES else set()
        for paths, recursive in ((trees, True), (set(parents if WATCHES_TREES else watched), False)):
            if paths:
                self._threads.append(threading.Thread(target=self._run, args=(paths, recursive), daemon=True))
                self._threads[-1].start()

    def stop(self) -> None:
        self._stopped.set()
        threads, self._threads = self._threads, []
        for thread in threads:
            thread.join()

    def _run(self, paths: set[Path], recursive: bool) -> None:
        is_forced = os.environ.get(FORCE_POLLING, "").lower() not in ("", "false", "disable", "disabled")
        has_warned = False
        while not self._stopped.is_set():
            try:
                if not is_forced:
                    self._watch(paths, recursive)
            except (OSError, RuntimeError) as error:
                if (remaining := set(_watchable(paths))) and remaining != paths:  # one went after the scan
                    paths = remaining
                    continue
                if not has_warned:
                    has_warned = True
                    message = "Cannot watch for changes (%s). Scanning every %g seconds until that works."
                    logging.getLogger(__name__).warning(message, error, POLLING_SECONDS)
            if not self._stopped.is_set():
                self._on_change()
                self._stopped.wait(FORCED_POLLING_SECONDS if is_forced else POLLING_SECONDS)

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
            force_polling=False,
            ignore_permission_denied=False,
        )
        for number, changes in enumerate(bursts):
            for change, path in changes:
                self._is_outdated |= change == watchfiles.Change.added and Path(path) in self._watched
            if changes or number == 0:  # the first covers the time before the watch began
                self._on_change()

    def _matters(self, path: Path) -> bool:
        if path in self._folders or (path.parent in self._folders and path.name in IGNORE_FILES):
            return True
        if path.parent not in self._folders:
            return False
        if path.name[0] == ".":  # in a Maildir, it may be a new subfolder
            return path.parent / "cur" in self._folders and path.is_dir()
        is_passing = path.name.endswith(BUSY_ENDINGS) or why_by_name(path.name, False) == Reason.TEMPORARY
        return not is_passing or path.is_dir()


def _watchable(paths: Iterable[Path]) -> dict[Path, int]:
    inodes = {}
    for path in paths:
        with suppress(
            OSError, UnicodeError
        ):  # watchfiles takes only UTF-8; the periodic scan covers the rest
            str(path).encode()
            if stat.S_ISDIR((status := path.stat()).st_mode) and os.access(path, os.R_OK):
                inodes[path] = status.st_ino
    return inodes
