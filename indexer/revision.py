"""The documents that one commit adds and deletes, turned into segments and tombstones."""

from collections.abc import Sequence
from itertools import compress

import numpy as np
from msgspec.structs import replace

from semplex.corpora.document import Document
from semplex.indexer.content import Content, ContentBuilder, digest
from semplex.indexer.manifest import Manifest, SegmentFiles
from semplex.indexer.postings import Postings
from semplex.indexer.progress import Progress
from semplex.indexer.segment import Segment, SegmentData, Tombstones
from semplex.indexer.snapshot import Snapshot
from semplex.indexer.store import Writer
from semplex.knowledge.kernel import Array
from semplex.knowledge.strings import ABSENT, encode

SEGMENT_BYTES = 240_000_000  # of text; building a segment takes about four times this in memory
MOST_DELETED_SHARE = 0.25


class Revision:
    """Starts from a snapshot. Nothing is visible to readers until a manifest names what `finish` returns."""

    def __init__(self, writer: Writer, snapshot: Snapshot, progress: Progress) -> None:
        self._writer, self._snapshot, self._progress = writer, snapshot, progress
        self._live = snapshot.live.copy()
        self._builder = ContentBuilder()
        self._building: set[str] = set()
        self._written: list[Segment] = []
        self._changed = 0

    def delete(self, documents: Array) -> None:
        self._live[documents] = False

    def add(self, documents: Sequence[Document], origin: int) -> list[str]:
        """Add documents, and return the ids that were refused because a live document has them.

        A document that was deleted in this revision and comes back unchanged is simply kept.
        """
        ids = [document.id for document in documents]
        olds = self._snapshot.find(ids)
        is_refused = np.zeros(len(ids), bool)
        for segment in self._written:
            is_refused |= segment.content.ids.find_rows(encode(ids)) != ABSENT
        is_new = ~is_refused
        for i in np.flatnonzero(is_new & (olds != ABSENT)).tolist():
            segment, row = self._snapshot.locate(olds[i])
            if self._live[olds[i]] or ids[i] in self._building:
                is_refused[i], is_new[i] = True, False
            elif (segment.content.origins[row], segment.content.digests[row]) == (
                origin,
                digest(documents[i]),
            ):
                self._live[olds[i]], is_new[i] = True, False
            else:
                self._building.add(ids[i])
                self._changed += 1
        for i in np.flatnonzero(is_new & (olds == ABSENT)).tolist():
            if ids[i] in self._building:
                is_refused[i], is_new[i] = True, False
            self._building.add(ids[i])
        self._builder.extend(list(compress(documents, is_new.tolist())), origin)
        if self._builder.size >= SEGMENT_BYTES:
            self._flush()
        return list(compress(ids, is_refused.tolist()))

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

    def _flush(self) -> None:
        if self._building:
            self._progress("Analysing", 0, None)
            builder, self._builder, self._building = self._builder, ContentBuilder(), set()
            self._written.append(Segment(self._writer.folder, self._write(builder.build())))

    def _write(self, content: Content) -> SegmentFiles:
        postings = Postings.invert(
            content, self._snapshot.analyser, self._snapshot.manifest.settings.title_weight
        )
        return SegmentFiles(self._writer.write(SegmentData(content, postings)))

    def _compact(self, group: list[tuple[Segment, Array]]) -> SegmentFiles:
        segment, live = group[0]
        if len(group) > 1 or _size(segment, live) < (1 - MOST_DELETED_SHARE) * _size(
            segment, np.ones_like(live)
        ):
            self._progress("Compacting", 0, None)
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


def _size(segment: Segment, live: Array) -> int:
    """Bytes of text, and a little for each document, so that empty ones count."""
    return int((np.diff(segment.content.text.starts[segment.content.parts])[live] + 64).sum())
