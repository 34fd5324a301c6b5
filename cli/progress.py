"""Shows the steps of an update on standard error: bars on a terminal, and plain lines elsewhere."""

import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager

import rich.console
import rich.progress

from semplex.cli.output import note
from semplex.indexer.progress import Progress

SECONDS_BETWEEN_LINES = 10  # within one step


class Lines:
    """A line when a step first starts, and now and then while it lasts."""

    def __init__(self) -> None:
        self._due: dict[str, float] = {}

    def __call__(self, step: str, done: int, total: int | None) -> None:
        now = time.monotonic()
        if now >= self._due.get(step, now):
            self._due[step] = now + SECONDS_BETWEEN_LINES
            note(f"{step}: {done / total:.0%}" if done and total else f"{step}...")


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
        if self._current is not None:
            self._display.update(self._current, completed=1, total=1)


@contextmanager
def showing_progress() -> Iterator[Progress]:
    console = rich.console.Console(stderr=True)
    if not sys.stderr.isatty() or console.is_dumb_terminal:
        yield Lines()
        return
    with rich.progress.Progress(
        rich.progress.TextColumn("{task.description}"),
        rich.progress.BarColumn(),
        rich.progress.TaskProgressColumn(),
        rich.progress.TimeElapsedColumn(),
        console=console,
    ) as display:
        bars = Bars(display)
        yield bars
        bars.finish_step()
