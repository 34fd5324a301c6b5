"""Shows the steps of an update on standard error: bars on a terminal, and plain lines elsewhere."""

import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta
from math import inf

import rich.console
import rich.progress
from rich.text import Text

from semplex.cli.display.output import note
from semplex.indexer.progress import Progress
from semplex.indexer.scans.stage import RECOGNISING
from semplex.indexer.stages import SLOW_STAGES
from semplex.indexer.vectors.hub import DOWNLOADING
from semplex.indexer.vectors.stage import EMBEDDING

SECONDS_BETWEEN_LINES = 10  # within one step
SLOW_SECONDS = 3  # of a slow stage, before the user is told that there is no need to wait
FEW = {EMBEDDING: 200, RECOGNISING: 2}  # so many passages or pages take a few seconds
SLOW_STEPS = tuple(SLOW_STAGES.values())
STEADY_STEPS = (DOWNLOADING, *SLOW_STEPS)
NO_NEED_TO_WAIT = "The index is searchable already. Ctrl-C is safe: the next update goes on from here."


class Lines:
    """A line when a step first starts, and now and then while it lasts."""

    def __init__(self) -> None:
        self._due: dict[str, float] = {}
        self._began: dict[str, float] = {}
        self._done: dict[str, int] = {}

    def __call__(self, step: str, done: int, total: int | None) -> None:
        now = time.monotonic()
        if done < self._done.get(step, inf):
            self._began[step] = now
        self._done[step] = done
        if now >= self._due.get(step, now):
            self._due[step] = now + SECONDS_BETWEEN_LINES
            if not (done and total):
                note(f"{step}...")
            elif step in STEADY_STEPS:
                left = timedelta(seconds=round((now - self._began[step]) * (total - done) / done))
                note(f"{step}: {done / total:.0%}, {left} left")
            else:
                note(f"{step}: {done / total:.0%}")


class Reassuring:
    """Passes the steps on, and says once that a slow stage need not be waited for."""

    def __init__(self, progress: Progress) -> None:
        self._progress = progress
        self._due: float | None = None

    def __call__(self, step: str, done: int, total: int | None) -> None:
        self._progress(step, done, total)
        if step in SLOW_STEPS and done != total:
            if self._due is None:
                self._due = time.monotonic() + SLOW_SECONDS
            if time.monotonic() >= self._due:
                self._due = inf
                note(NO_NEED_TO_WAIT)


def background_progress() -> Progress:
    """For updates that nobody waits for: lines on the slow stages alone, and none on a little work."""
    lines = Lines()

    def show(step: str, done: int, total: int | None) -> None:
        if step == DOWNLOADING or (step in SLOW_STEPS and (total or 0) > FEW.get(step, 0)):
            lines(step, done, total)

    return show


class Bars:
    """A row for each step. Steps may take turns, as reading and analysing do."""

    def __init__(self, display: rich.progress.Progress) -> None:
        self._display = display
        self._rows: dict[str, rich.progress.TaskID] = {}
        self._current: rich.progress.TaskID | None = None

    def __call__(self, step: str, done: int, total: int | None) -> None:
        if step not in self._rows:
            self._rows[step] = self._display.add_task(step, total=total)
        row = self._rows[step]
        if row != self._current:
            self.finish_step()
            self._current = row
        self._display.update(row, completed=done, total=total)

    def finish_step(self) -> None:
        """A slow step counts up to its total by itself, unless it was postponed."""
        if self._current is not None and self._current not in map(self._rows.get, SLOW_STEPS):
            self._display.update(self._current, completed=1, total=1)


class TimeLeft(rich.progress.TimeRemainingColumn):
    """Only for the steps that go at a steady pace."""

    def render(self, task: rich.progress.Task) -> Text:
        is_known = task.description in STEADY_STEPS and task.time_remaining
        return super().render(task) + " left" if is_known else Text()


@contextmanager
def showing_progress() -> Iterator[Progress]:
    console = rich.console.Console(stderr=True)
    if not sys.stderr.isatty() or console.is_dumb_terminal:
        yield Reassuring(Lines())
        return
    with rich.progress.Progress(
        rich.progress.TextColumn("{task.description}"),
        rich.progress.BarColumn(),
        rich.progress.TaskProgressColumn(),
        rich.progress.TimeElapsedColumn(),
        TimeLeft(),
        console=console,
    ) as display:
        bars = Bars(display)
        yield Reassuring(bars)
        bars.finish_step()
