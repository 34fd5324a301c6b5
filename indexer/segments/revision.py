"""The documents that one commit adds and deletes, turned into segments and tombstones."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor

import numpy as np
from msgspec.structs import replace

from semplex.core.kernel import Array
from semplex.core.strings import ABSENT
from semplex.corpora.document import Document
from semplex.indexer.progress import Progress
from semplex.indexer.segments.builder import ContentBuilder, digest
from semplex.indexer.segments.content import Content
from semplex.indexer.segments.postings import Postings
from semplex.indexer.segments.segment import Segment, Tombstones
from semplex.indexer.snapshot import Snapshot
from semplex.indexer.storage.manifest import Manifest, SegmentFiles
from semplex.indexer.storage.store import Writer, verify

SEGMENT_BYTES = 240_000_000  # of text; building a segment takes about four times this in memory
MOST_DELETED_SHARE = 0.25


class Revision:
    """Starts from a snapshot. Nothing is visible to readers until a manifest names what `finish` returns."""

    def __init__(self, writer: Writer, snapshot: Snapshot, progress: Progress) -> None:
        self._writer, self._snapshot, self._progress = writer, snapshot, progress
        self._live = snapshot.live.copy()
        self._builder = ContentBuilder()
        self._building: dict[str, int] = {}  # the origin of each id in the builder
        self._written: list[Segment] = []
        self._changed = 0

    def delete(self, documents: Array) -> None:
        self._live[documents] = False

    def delete_origins(self, origins: Sequence[int]) -> None:
        for segment, base in self._snapshot if origins else ():
            self.delete(np.flatnonzero(np.isin(segment.content.origins, origins)) + base)

    def add(self, documents: Sequence[Document], origin: int) -> list[tuple[str, int]]:
        """Add documents. Returns each id that was refused, and the origin of the document that has it.

        A document that was deleted in this revision and comes back unchanged is simply kept.
        """
        ids = [document.id for document in documents]
        written = self._origins_in_written(ids)
        fresh, refused = [], []
        for document, id, old in zip(documents, ids, self._snapshot.find(ids).tolist(), strict=True):
            holder = self._building.get(id, written.get(id))
            if holder is None and old != ABSENT:
                segment, row = self._snapshot.locate(old)
                content = segment.content
                if self._live[old]:
                    holder = int(content.origins[row])
                elif content.origins[row] == origin and content.digests[row] == digest(document):
                    self._live[old] = True
                    continue
                else:
                    self._changed += 1
            if holder is None:
                self._building[id] = origin
                fresh.append(document)
            else:
                refused.append((id, holder))
        self._builder.extend(fresh, origin)
        if self._builder.size >= SEGMENT_BYTES:
            self._flush()
        return refused

    def finish(self, manifest: Manifest) -> Manifest:
        """The manifest with this revision's segments, compacted. Its citation graph goes if any changed."""
        self._flush()
        segments = [(segment, self._live[base : base + len(segment)]) for segment, base in self._snapshot]
        drift = sum(int(np.diff(old.content.bounds)[old.live & ~live].sum()) for old, live in segments)
        drift += sum(segment.word_count for segment in self._written)
        segments += [(segment, segment.live) for segment in self._written]
        files = tuple(map(self._compact, _groups([pair for pair in segments if pair[1].any()])))
        if files == manifest.segments:
            return manifest
        return replace(manifest, segments=files, drift=manifest.drift + drift, links=None)

    def counts(self) -> tuple[int, int, int]:
        """How many documents were added, changed and deleted."""
        gone = self._snapshot.document_count - int(np.count_nonzero(self._live))
        return sum(map(len, self._written)) - self._changed, self._changed, gone - self._changed

    def _origins_in_written(self, ids: list[str]) -> dict[str, int]:
        origins: dict[str, int] = {}
        for segment in self._written:
            rows = segment.content.ids.find(ids)
            origins |= {ids[i]: int(segment.content.origins[rows[i]]) for i in np.flatnonzero(rows != ABSENT)}
        return origins

    def _flush(self) -> None:
        if self._building:
            self._progress("Analysing", 0, None)
            self._building = {}
            content, self._builder = self._builder.build(), ContentBuilder()
            self._written.append(Segment(self._writer.folder, self._write(content)))

    def _write(self, content: Content) -> SegmentFiles:
        """The content goes to disk while it is being inverted."""
        with ThreadPoolExecutor(1) as pool:
            written = pool.submit(self._writer.write, content)
            title_weight = self._snapshot.manifest.settings.title_weight
            postings = Postings.invert(content, self._snapshot.analyser, title_weight)
        return SegmentFiles(written.result(), self._writer.write(postings))

    def _compact(self, group: list[tuple[Segment, Array]]) -> SegmentFiles:
        segment, live = group[0]
        if len(group) > 1 or _is_wasteful(segment, live):
            self._progress("Compacting", 0, None)
            for member, _ in group:  # or damage would be copied under a new, valid checksum
                verify(self._writer.folder, member.files.content)
            return self._write(
                Content.join([(segment.content, np.flatnonzero(live)) for segment, live in group])
            )
        if np.array_equal(live, segment.live):
            return segment.files
        return replace(segment.files, tombstones=self._writer.write(Tombstones(np.flatnonzero(~live))))


def _groups(segments: list[tuple[Segment, Array]]) -> list[list[tuple[Segment, Array]]]:
    """Neighbours to merge, so that each segment ends up at least twice the size of the next.

    That keeps the number of segments, and the times that a document is copied, logarithmic.
    """
    groups: list[list[tuple[Segment, Array]]] = []
    sizes: list[int] = []
    for segment, live in segments:
        group, size = [(segment, live)], _size(segment, live)
        while groups and sizes[-1] < 2 * size and sizes[-1] + size <= SEGMENT_BYTES:
            group, size = groups.pop() + group, sizes.pop() + size
        groups.append(group)
        sizes.append(size)
    return groups


def _is_wasteful(segment: Segment, live: Array) -> bool:
    """Whether deleted documents take up more than MOST_DELETED_SHARE of it."""
    return _size(segment, live) < (1 - MOST_DELETED_SHARE) * _size(segment, np.ones_like(live))


def _size(segment: Segment, live: Array) -> int:
    """Bytes of text, and a little for each document, so that empty ones count."""
    return int((np.diff(segment.content.text.starts[segment.content.parts])[live] + 64).sum())
