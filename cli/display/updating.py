"""Updates an index while the user watches, for every command that does so."""

import time
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import Any

from semplex.cli.display.output import note
from semplex.cli.display.progress import background_progress, showing_progress
from semplex.core.wording import counted
from semplex.indexer import Report, update_index
from semplex.indexer.sources.catalogue import Skipped
from semplex.indexer.text.languages import describe_language
from semplex.indexer.updater import State, Updater

SKIPPED_SHOWN = 10
SLEEPING_SECONDS = 3600  # a sleep, unlike a wait for a lock, ends on Ctrl-C on every system


def update_with_progress(index: Path, sources: Iterable[Path], **options: Any) -> Report:
    """Run `update_index`, showing its steps and then what it had to skip or go without."""
    with showing_progress() as progress:
        report = update_index(index, sources, progress=progress, **options)
    _note_skipped(report.skipped)
    for remark in report.notes:
        note(remark)
    return report


def watch_forever(
    index: Path, sources: Iterable[Path], show: Callable[[Report], None], **options: Any
) -> None:
    """Update now, and then on every change until Ctrl-C. Only a fault in the first update ends it."""
    outcomes, is_watching = Outcomes(show), False

    def on_outcome(state: State) -> None:
        if is_watching or state.is_waiting:
            outcomes(state)

    with Updater(index, on_outcome, background_progress()) as updater:
        with showing_progress() as progress:
            first = updater.request(sources, progress=progress, **options)
            updater.watch()  # at once, so that changes need not wait for the vectors
            report = first.result()
        outcomes(State(report=report))
        is_watching = True
        updater.watch()
        note("Watching for changes (Ctrl-C stops)")
        while True:
            time.sleep(SLEEPING_SECONDS)


class Outcomes:
    """Tells of background updates, leaving out what was said last time and updates that changed nothing."""

    def __init__(self, show: Callable[[Report], None]) -> None:
        self._show = show
        self._error: str | None = None
        self._skipped: set[Skipped] | None = None
        self._notes: list[str] = []

    def __call__(self, state: State) -> None:
        report, earlier_error, self._error = state.report, self._error, state.error
        if state.error:
            if state.error != earlier_error:
                waiting = "Another process is updating the index. Waiting for it to finish."
                note(
                    waiting if state.is_waiting else f"The update failed, and will be retried. {state.error}"
                )
        elif report:
            known, self._skipped = self._skipped, set(report.skipped)
            _note_skipped([one for one in report.skipped if one not in (known or ())])
            for remark in report.notes:
                if remark not in self._notes:
                    note(remark)
            self._notes = report.notes
            if report.added or report.changed or report.deleted or earlier_error or known != self._skipped:
                self._show(report)


def _note_skipped(skipped: Sequence[Skipped]) -> None:
    for one in skipped[:SKIPPED_SHOWN]:
        note(f"Skipped {one.id}: {one.reason}")
    if len(skipped) > SKIPPED_SHOWN:
        note(f"Skipped {len(skipped) - SKIPPED_SHOWN:,} more. `semplex status` lists them all.")


def summary(report: Report) -> str:
    left_out = f", {report.left_out:,} left out (`semplex status` says why)" if report.left_out else ""
    language = describe_language(report.language, report.recognised, report.multilingual)
    is_news = report.multilingual or (report.recognised and 0 < report.added == report.documents)
    return (
        f"The index holds {counted(report.documents, 'document')}: {report.added:,} added, "
        f"{report.changed:,} changed, {report.deleted:,} deleted, {len(report.skipped):,} skipped{left_out}."
    ) + (f"\nLanguage: {language}." if is_news else "")
