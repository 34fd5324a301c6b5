"""Updates an index while the user watches, for every command that does so."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any

from semplex.cli.output import counted, note
from semplex.cli.progress import showing_progress
from semplex.indexer import Report, update_index

SKIPPED_SHOWN = 10


def update_with_progress(index: Path, sources: Iterable[Path], **options: Any) -> Report:
    """Run `update_index`, showing its steps and then what it had to skip."""
    with showing_progress() as progress:
        report = update_index(index, sources, progress=progress, **options)
    for skipped in report.skipped[:SKIPPED_SHOWN]:
        note(f"Skipped {skipped.id}: {skipped.reason}")
    if len(report.skipped) > SKIPPED_SHOWN:
        note(f"Skipped {len(report.skipped) - SKIPPED_SHOWN:,} more. `semplex status` lists them all.")
    return report


def summary(report: Report) -> str:
    return (
        f"The index holds {counted(report.documents, 'document')}: {report.added:,} added, "
        f"{report.changed:,} changed, {report.deleted:,} deleted, {len(report.skipped):,} skipped."
    )
