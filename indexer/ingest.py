"""Reads new and changed files into a revision."""

import os
from collections import deque
from collections.abc import Iterator, Sequence
from itertools import islice
from pathlib import Path

from msgspec.structs import replace

from semplex.corpora.document import Document
from semplex.corpora.errors import SemplexError
from semplex.corpora.reading import read_document, read_records
from semplex.indexer.catalogue import Entry, Skipped
from semplex.indexer.changes import Pending
from semplex.indexer.progress import Progress
from semplex.indexer.revision import Revision

BATCH = 1_000


def ingest(files: Sequence[Pending], revision: Revision, progress: Progress) -> list[Entry]:
    """Add the files' documents, and return their entries. A faulty file in a folder costs only itself."""
    entries, done = [], 0
    total = None if any(file.records for file in files) else len(files)
    for file in files:
        repeated: list[str] = []
        try:
            documents = _documents(file)
        except SemplexError as error:
            if file.essential:
                raise SemplexError(f"{file.entry.id}: {error}") from error
            entries.append(replace(file.entry, skipped=(Skipped(file.entry.id, str(error)),)))
            continue
        while batch := list(islice(documents, BATCH)):
            repeated += revision.add(batch, file.entry.origin)
            done += len(batch)
            progress("Reading", done, total)
        reason = (
            f"{file.entry.id} repeats this id, and only its first use is indexed. Give each record its own."
        )
        skipped = tuple(Skipped(id, reason) for id in repeated)
        entries.append(replace(file.entry, skipped=skipped, shadowed=bool(skipped)))
    return entries


def _documents(file: Pending) -> Iterator[Document]:
    path = Path(os.fsdecode(file.entry.path))
    if not file.records:
        return iter([read_document(path, file.entry.id)])
    if not file.essential:
        deque(read_records(path), maxlen=0)  # find any fault before the first record is added
    return read_records(path)
