"""Recognises the scans that wait, in steps that survive an interruption, and indexes their text."""

import os
import time
from collections.abc import Callable, Iterator
from pathlib import Path

from msgspec.structs import replace

from semplex.corpora.files.fault import Fault
from semplex.corpora.files.stamp import Stamp
from semplex.indexer.executors.executor import Page
from semplex.indexer.job import Job
from semplex.indexer.scans.ledger import Ledger
from semplex.indexer.segments.revision import Revision
from semplex.indexer.sources.catalogue import Catalogue, Entry
from semplex.indexer.sources.ingest import add_reading
from semplex.indexer.storage.manifest import Manifest

RECOGNISING = "Recognising scans"
CHECKPOINT_SECONDS = 30.0  # the most work that a kill can cost
PUBLISHING_SECONDS = 60.0  # at least, between the commits that make finished files searchable
PUBLISHING_SHARE = 0.1  # of its time, that the stage may spend on those and the stages that follow them

type Settle = Callable[[Job, Revision], None]
"""Commits a revision, and brings the earlier stages up to date with it."""


class _PausedError(Exception):
    """The update succeeds, and leaves the other scans to the next one."""


def has_scans(manifest: Manifest) -> bool:
    return bool(manifest.scans)


def are_scans_read(manifest: Manifest) -> bool:
    return has_scans(manifest) and manifest.settings.ocr and not manifest.waiting_scans


def are_scans_stale(job: Job) -> bool:
    return bool(job.manifest.waiting_scans)


def update_scans(job: Job, settle: Settle) -> None:
    try:
        _Recognition(job, settle).run()
    except _PausedError:
        job.notes.append("The scans are not all read yet. The next update goes on with them.")


class _Recognition:
    def __init__(self, job: Job, settle: Settle) -> None:
        self._job, self._settle, self._ledger = job, settle, Ledger(job.writer, job.manifest)
        waiting = self._ledger.waiting()
        entries = [
            one for one in job.snapshot.catalogue.entries if one.origin in waiting and _is_as_read(one)
        ]
        entries.sort(key=lambda one: len(waiting[one.origin]))  # a book must not hold up the letters
        self._pages: dict[int, Page] = {}  # by key, so that equal pages count once
        for entry in entries:
            for scan in waiting[entry.origin]:
                self._pages.setdefault(scan.key, Page(entry, scan.page))
        self._unpublished = [(entry, {scan.key for scan in waiting[entry.origin]}) for entry in entries]
        self._settled: set[int] = set()
        self._done = 0
        self._checkpoint_at = self._publish_at = 0.0

    def run(self) -> None:
        self._publish()  # what an interrupted update had recognised
        if not self._pages:
            return
        self._job.progress(RECOGNISING, 0, len(self._pages))
        outcomes = self._job.executor.recognise(self._pages.values(), self._give_way)
        results = zip(self._pages, outcomes, strict=True)
        while self._done < len(self._pages):
            self._recognise(results)
            self._publish()

    def _recognise(self, results: Iterator[tuple[int, str | Fault]]) -> None:
        """Until it is time to publish. Whatever ends it, the text so far is kept."""
        try:
            for key, outcome in results:
                if _is_as_read(self._pages[key].file):  # or the text might be that of another page
                    self._ledger.record(key, outcome)
                    self._settled.add(key)
                self._done += 1
                self._give_way()
                if time.monotonic() >= self._publish_at:
                    break
                if time.monotonic() >= self._checkpoint_at:
                    self._checkpoint()
        finally:
            self._checkpoint()

    def _give_way(self) -> None:
        self._job.progress(RECOGNISING, self._done, len(self._pages))
        if self._done < len(self._pages) and self._job.supervisor.wants_pause():
            raise _PausedError

    def _checkpoint(self) -> None:
        self._job.commit(self._ledger.save(self._job.manifest))
        self._checkpoint_at = time.monotonic() + CHECKPOINT_SECONDS

    def _publish(self) -> None:
        """Read the finished files again, which now gives their documents the recognised text."""
        began, files = time.monotonic(), []
        for entry in [entry for entry, keys in self._unpublished if keys <= self._settled]:
            if self._ledger.is_photograph(entry.origin) and not entry.skipped:
                self._ledger.close(entry.origin)
            else:
                files.append(entry)
        self._unpublished = [(entry, keys) for entry, keys in self._unpublished if not keys <= self._settled]
        self._checkpoint()
        if files:
            self._revise(files)
        now = time.monotonic()
        self._publish_at = now + max(PUBLISHING_SECONDS, (now - began) / PUBLISHING_SHARE)

    def _revise(self, files: list[Entry]) -> None:
        job, revised = self._job, {}
        revision = Revision(job.writer, job.snapshot, job.progress)
        revision.expect([entry.origin for entry in files])
        for entry, reading in zip(files, job.executor.extract(files), strict=True):
            if isinstance(reading, Fault):
                job.notes.append(
                    f"The text that was recognised in {entry.id} is not indexed yet. {reading.reason}"
                )
            elif _is_as_read(entry):  # otherwise the next update reads it anyway
                revised[entry.origin] = add_reading(entry, reading, revision, self._ledger)
        if revised:
            job.recognised.update(entry.id for entry in revised.values())
            inventory = job.snapshot.catalogue.inventory
            inventory = replace(
                inventory, entries=[revised.get(one.origin, one) for one in inventory.entries]
            )
            catalogue = job.writer.write(Catalogue.of(inventory))
            job.draft = self._ledger.save(replace(job.manifest, catalogue=catalogue))
            self._settle(job, revision)


def _is_as_read(entry: Entry) -> bool:
    try:
        return Stamp.of(Path(os.fsdecode(entry.path)).stat()) == entry.stamp
    except OSError:
        return False
