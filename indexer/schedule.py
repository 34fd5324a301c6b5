"""When the background updater runs without being asked."""

import time
from math import inf

from semplex.indexer.snapshot import Snapshot

FIRST_RETRY_SECONDS = 1.0  # for what could not be read; doubled each time
RESCAN_SECONDS = 60.0  # some mounts send no events, and mounting a disk sends none
RESCAN_SHARE = 0.02  # of its time, that an idle updater may spend on scans
QUIET_SECONDS = 20.0  # without a change, before deleted text is cleared out of large segments
LONGEST_WAIT_SECONDS = 600.0  # for such quiet


class Schedule:
    """Times are those of `time.monotonic`."""

    def __init__(self) -> None:
        self.rescan_at = self.purge_at = self._purge_by = inf
        self._retry, self._rescan = FIRST_RETRY_SECONDS, RESCAN_SECONDS
        self._state: object = None  # of the documents, at the last update

    @property
    def is_purge_due(self) -> bool:
        return time.monotonic() >= self.purge_at

    def note(self, snapshot: Snapshot, seconds: float) -> None:
        """Plan from an update that took so long, and ended in this commit."""
        state = snapshot.manifest.catalogue, [files.tombstones for files in snapshot.manifest.segments]
        now, is_quiet, self._state = time.monotonic(), state == self._state, state
        if is_quiet:
            self._rescan = max(RESCAN_SECONDS, seconds / RESCAN_SHARE)
        self._retry = min(2 * self._retry, self._rescan) if is_quiet else FIRST_RETRY_SECONDS
        self.rescan_at = now + (self._retry if snapshot.catalogue.is_provisional else self._rescan)
        if not any(files.tombstones for files in snapshot.manifest.segments):
            self.purge_at = self._purge_by = inf
        elif not is_quiet:
            self._purge_by = min(self._purge_by, now + LONGEST_WAIT_SECONDS)
            self.purge_at = min(now + QUIET_SECONDS, self._purge_by)
