"""One update in the background, and when its slow stages give way."""

import time
from collections.abc import Callable
from math import inf
from pathlib import Path

from semplex.indexer.job import Supervisor
from semplex.indexer.schedule import Schedule
from semplex.indexer.snapshot import Snapshot
from semplex.indexer.storage.turns import last_knock

TURN_SECONDS = 1.0  # that a slow stage may keep a change, a request or another writer waiting


class Attempt(Supervisor):
    patience = 0.0

    def __init__(
        self, index: Path, schedule: Schedule, on_stage: Callable[[str], None], is_wanted: Callable[[], bool]
    ) -> None:
        self._index, self._schedule, self._on_stage, self._is_wanted = index, schedule, on_stage, is_wanted
        self._began, self._turn_ends, self._knock = time.monotonic(), inf, last_knock(index)
        self.is_hurried = not schedule.is_purge_due
        self.has_paused = self.was_knocked = False

    def enter(self, stage: str) -> None:
        self._on_stage(stage)

    def wants_pause(self) -> bool:
        self._turn_ends = min(self._turn_ends, time.monotonic() + TURN_SECONDS)
        if time.monotonic() >= self._turn_ends:
            self.was_knocked = last_knock(self._index) != self._knock
            self.has_paused = self.was_knocked or self._is_wanted() or self._schedule.is_purge_due
        return self.has_paused

    def note(self, snapshot: Snapshot) -> None:
        self._schedule.note(snapshot, time.monotonic() - self._began)
