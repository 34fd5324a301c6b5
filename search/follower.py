"""Keeps a reader on the latest commit of an index, whichever process makes it."""

import logging
import os
import threading
import time
from pathlib import Path

from semplex.core.errors import SemplexError
from semplex.indexer.snapshot import Snapshot
from semplex.indexer.storage.manifest import MANIFEST
from semplex.search.searcher import Searcher

RETRY_SECONDS = 5.0  # before a commit that would not open is tried again; it may be half copied
type Stamp = tuple[int, int, int] | None


class Follower:
    """Holds one generation. An earlier one is unmapped when the last results that use it are dropped."""

    def __init__(self, folder: Path) -> None:
        self._folder, self._manifest = folder, str(folder / MANIFEST)
        self._opening = threading.Lock()
        self._refused: tuple[Stamp, float] | None = None  # a commit, and when to try it again
        self._stamp = self._read_stamp()  # first, so that a commit made meanwhile is not missed
        self._searcher = Searcher(Snapshot.open(folder))

    def latest(self) -> Searcher:
        """The newest commit that opens. While there is no new one, this costs one `stat`."""
        stamp = self._read_stamp()
        if stamp != self._stamp:
            with self._opening:
                if stamp != self._stamp:
                    self._advance(stamp)
        return self._searcher

    def _advance(self, stamp: Stamp) -> None:
        is_known_bad = False
        if self._refused and self._refused[0] == stamp:
            if time.monotonic() < self._refused[1]:
                return
            is_known_bad = True
        try:
            self._searcher = Searcher(Snapshot.open(self._folder, self._searcher.snapshot))
            self._stamp, self._refused = stamp, None
        except (SemplexError, OSError) as error:
            self._refused = stamp, time.monotonic() + RETRY_SECONDS
            if not is_known_bad:
                logging.getLogger(__name__).warning("Still searching the previous commit. %s", error)

    def _read_stamp(self) -> Stamp:
        try:
            status = os.stat(self._manifest)  # noqa: PTH116 (every search pays for this call)
        except OSError:
            return None
        return status.st_ino, status.st_mtime_ns, status.st_size
