"""The documents that one commit adds and deletes."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby

import numpy as np
from msgspec.structs import replace

from semplex.core.kernel import Array
from semplex.core.ragged import Ragged
from semplex.core.strings import ABSENT
from semplex.corpora.document import Document
from semplex.indexer.progress import Progress
from semplex.indexer.segments.builder import ContentBuilder, digest
from semplex.indexer.segments.compaction import SEGMENT_BYTES, compact, write_segment
from semplex.indexer.segments.segment import Segment
from semplex.indexer.snapshot import Snapshot
from semplex.indexer.storage.manifest import Manifest
from semplex.indexer.storage.store import Writer

NO_FILE = -1  # the origin of a document that a program added
BATCH, BATCH_PASSAGES = 1_000, 10_000
_NONE = np.empty(0, np.int64)

type Rows = list[tuple[Segment, Array]]


@dataclass(frozen=True)
class Difference:
    gone: Array  # marks the earlier commit's documents that were deleted or changed
    vanished: Rows  # those of them whose ids are no more
    arrived: Rows  # the new documents with new ids
    counts: tuple[int, int, int]  # added, changed and deleted
    written: Rows  # the new documents, whatever their ids


class Revision:
    """Starts from a snapshot. Nothing is visible to readers until a manifest names what `finish` returns.

    With `rewrite`, every document that stays is analysed again, from its stored text if it was not read.
    """

    def __init__(self, writer: Writer, snapshot: Snapshot, progress: Progress, rewrite: bool = False) -> None:
        self._writer, self._snapshot, self._progress, self._rewrite = writer, snapshot, progress, rewrite
        self.language = snapshot.manifest.settings.language  # of the terms that it writes
        self._live = snapshot.live.copy()
        self._origins = np.concatenate([_NONE, *(segment.content.origins for segment in snapshot.segments)])
        self._builder = ContentBuilder()
        self._building: dict[str, int] = {}  # the origin of each id in the builder
        self._written: Rows = []  # with marks on the live rows
        self._expected: dict[int, Array] = {}  # by origin that is yet to be read again: its documents
        self._replaced, self._returned, self._has_added = _NONE, 0, False  # of the file being read

    def delete(self, documents: Array) -> None:
        self._live[documents] = False

    def keep_only(self, origins: Sequence[int]) -> None:
        """Delete the documents of every other file."""
        self._live &= np.isin(self._origins, [NO_FILE, *origins])

    def expect(self, origins: Sequence[int]) -> None:
        """Announce the files that will be read again. A record may then move from one to another."""
        documents = np.flatnonzero(np.isin(self._origins, origins) & self._live)
        found, places = np.unique(self._origins[documents], return_inverse=True)
        groups = Ragged.grouped(places, documents, len(found))
        self._expected = {origin: groups[place] for place, origin in enumerate(found.tolist())}

    def begin(self, origin: int) -> None:
        """What is added from now on replaces the documents of this file."""
        documents = self._expected.pop(origin, _NONE)
        self._replaced, self._returned, self._has_added = documents[self._live[documents]], 0, False
        self.delete(self._replaced)

    @property
    def has_lost(self) -> bool:
        """Whether an id that the file had has not come again."""
        return self._returned < len(self._replaced)

    def earlier(self, id: str, origin: int) -> Document | None:
        """The document that the file had under this id, unless all must be read anew."""
        old = ABSENT if self._rewrite else self._snapshot.find_one(id)
        if old == ABSENT or self._origins[old] != origin:
            return None
        segment, row = self._snapshot.locate(old)
        return segment.content.document(row)

    def replaced_ids(self, prefix: str) -> set[str]:
        ids: set[str] = set()
        for segment, base in self._snapshot if len(self._replaced) else ():
            rows = segment.content.ids.starting_with(prefix.encode())
            ids.update(segment.content.ids.take(rows[np.isin(rows + base, self._replaced)]))
        return ids

    def undo(self, origin: int) -> None:
        """Give the file its earlier documents back, in place of all that were added since `begin`."""
        if self._has_added:
            self._flush()
            for segment, live in self._written:
                live &= segment.content.origins != origin
        self._live[self._replaced] = True

    def add(self, documents: Sequence[Document], origin: int) -> list[tuple[Document, int]]:
        """Add documents. Returns each that was refused, and the origin of the document that has its id.

        A document that was deleted in this revision and comes back unchanged is simply kept.
        """
        ids = [document.id for document in documents]
        written = self._origins_in_written(ids)
        fresh, refused = [], []
        for document, id, old in zip(documents, ids, self._snapshot.find(ids).tolist(), strict=True):
            holder = self._building.get(id, written.get(id))
            if holder is None and old != ABSENT:
                (segment, row), owner = self._snapshot.locate(old), self._origins.item(old)
                is_same = segment.content.digests[row] == digest(document)
                if self._live[old] and not (is_same and owner in self._expected):
                    holder = owner
                else:
                    self._returned += owner == origin
                    self._live[old] = is_same and owner == origin and not self._rewrite
                    if self._live[old]:
                        continue
            if holder is None:
                self._building[id] = origin
                fresh.append(document)
            else:
                refused.append((document, holder))
        self._extend(fresh, origin)
        return refused

    def finish(self, manifest: Manifest, is_hurried: bool) -> tuple[Manifest, Difference]:
        """The manifest with this revision's segments, compacted. Its citation graph goes if any changed."""
        if self._rewrite:
            self._carry_over()
        self._flush()
        olds = [(segment, self._live[base : base + len(segment)]) for segment, base in self._snapshot]
        drift = sum(int(np.diff(old.content.bounds)[old.live & ~live].sum()) for old, live in olds)
        drift += sum(segment.word_count for segment, _ in self._written)
        files = tuple(
            compact(self._writer, olds + self._written, manifest.settings, is_hurried, self._progress)
        )
        if files != manifest.segments:
            manifest = replace(manifest, segments=files, drift=manifest.drift + drift, links=None)
        return manifest, self._difference([(old, old.live & ~live) for old, live in olds])

    def _difference(self, gone: Rows) -> Difference:
        vanished, arrived = _without_ids_of(gone, self._written), _without_ids_of(self._written, gone)
        added, deleted = (sum(len(rows) for _, rows in side) for side in (arrived, vanished))
        digests = [
            [np.empty(0, np.uint64), *(one.content.digests[marks] for one, marks in side)]
            for side in (self._written, gone)
        ]
        changed = np.count_nonzero(~np.isin(np.concatenate(digests[0]), np.concatenate(digests[1]))) - added
        written = [(segment, np.flatnonzero(live)) for segment, live in self._written]
        return Difference(
            self._snapshot.live & ~self._live, vanished, arrived, (added, int(changed), deleted), written
        )

    def _carry_over(self) -> None:
        for segment, base in self._snapshot:
            rows, origins = np.flatnonzero(self._live[base : base + len(segment)]), segment.content.origins
            for origin, own in groupby(rows.tolist(), origins.item):
                for batch in batches(map(segment.content.document, own)):
                    self._building |= dict.fromkeys((document.id for document in batch), origin)
                    self._extend(batch, origin)
        self._live[:] = False

    def _origins_in_written(self, ids: list[str]) -> dict[str, int]:
        origins: dict[str, int] = {}
        for segment, live in self._written:
            rows = segment.content.ids.find(ids)
            for place in np.flatnonzero((rows != ABSENT) & live[rows]).tolist():
                origins[ids[place]] = segment.content.origins.item(rows[place])
        return origins

    def _extend(self, documents: Sequence[Document], origin: int) -> None:
        self._has_added |= bool(documents)
        self._builder.extend(documents, origin)
        if self._builder.size >= SEGMENT_BYTES:
            self._flush()

    def _flush(self) -> None:
        if self._building:
            self._progress("Analysing", 0, None)
            self._building = {}
            content, self._builder = self._builder.build(), ContentBuilder()
            files = write_segment(self._writer, content, self._snapshot.manifest.settings)
            self._written.append((Segment(self._writer.folder, files), np.ones(len(content), bool)))


def batches(documents: Iterable[Document]) -> Iterator[list[Document]]:
    """Of a size that is quick to add and small in memory, however long the documents are."""
    batch, passages = [], 0
    for document in documents:
        batch.append(document)
        passages += len(document.passages)
        if len(batch) == BATCH or passages >= BATCH_PASSAGES:
            yield batch
            batch, passages = [], 0
    if batch:
        yield batch


def _without_ids_of(these: Rows, others: Rows) -> Rows:
    """The marked rows of `these`, by number, whose ids no marked row of `others` has."""
    found = []
    for segment, marks in these:
        rows = np.flatnonzero(marks)
        for other, other_marks in others:
            if len(rows) and other_marks.any():
                twins = other.content.ids.find_rows(segment.content.ids.text.take(rows))
                rows = rows[(twins == ABSENT) | ~other_marks[twins]]
        found.append((segment, rows))
    return found
