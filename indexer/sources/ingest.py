"""Reads new and changed files into a revision."""

import os
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from itertools import batched
from pathlib import Path

from msgspec.structs import replace

from semplex.core.errors import SemplexError
from semplex.corpora.document import Document
from semplex.corpora.reading import read_records
from semplex.indexer.executors.executor import Executor
from semplex.indexer.progress import Progress
from semplex.indexer.segments.revision import Revision
from semplex.indexer.sources.catalogue import Entry, Skipped
from semplex.indexer.sources.changes import Pending

BATCH = 1_000

type Reading = Iterable[Document] | str  # a file's documents, or why it has none


def ingest(
    files: Sequence[Pending], revision: Revision, executor: Executor, progress: Progress
) -> list[Entry]:
    """Add the files' documents, and return their entries. A faulty file in a folder costs only itself."""
    entries, done = [], 0
    total = None if any(file.records for file in files) else len(files)
    for file, reading in zip(files, _readings(files, executor), strict=True):
        entry = file.entry
        if isinstance(reading, str):
            if file.essential:
                raise SemplexError(f"{entry.id}: {reading}")
            entries.append(replace(entry, skipped=(Skipped(entry.id, reading),)))
            continue
        holders: list[tuple[str, int]] = []
        before = done
        for batch in batched(reading, BATCH, strict=False):
            holders += revision.add(batch, entry.origin)
            done += len(batch)
            progress("Reading", done, total)
        reason = f"{entry.id} repeats this id, and only its first use is indexed. Give each its own id."
        skipped = tuple(Skipped(id, reason) for id, _ in holders)
        shadowed = any(holder != entry.origin for _, holder in holders)
        entries.append(replace(entry, documents=done - before, skipped=skipped, shadowed=shadowed))
    return entries


def _readings(files: Sequence[Pending], executor: Executor) -> Iterator[Reading]:
    extracted = executor.extract(file.entry for file in files if not file.records)
    for file in files:
        reading = _records(file) if file.records else next(extracted)
        yield [reading] if isinstance(reading, Document) else reading


def _records(file: Pending) -> Reading:
    """Records are streamed, and not held. Those in a folder are checked to the end before any is added."""
    path = Path(os.fsdecode(file.entry.path))
    try:
        if not file.essential:
            deque(read_records(path, file.columns), maxlen=0)
        return read_records(path, file.columns)
    except SemplexError as error:
        return str(error)
