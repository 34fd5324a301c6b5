"""Merges segments, and rewrites those that hold deleted documents."""

from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor

import numpy as np
from msgspec.structs import replace

from semplex.core.kernel import Array
from semplex.core.ragged import spans
from semplex.indexer.progress import Progress
from semplex.indexer.segments.content import Content
from semplex.indexer.segments.postings import Postings
from semplex.indexer.segments.segment import Segment, Tombstones, Vectors
from semplex.indexer.storage.manifest import SegmentFiles, Settings
from semplex.indexer.storage.store import Writer, verify
from semplex.indexer.text.analyser import Analyser

SEGMENT_BYTES = 240_000_000  # of text; building a segment takes about four times this in memory
QUICK_BYTES = 4_000_000  # a segment of this size is rewritten in about a tenth of a second
MOST_DELETED_SHARE = 0.25


def write_segment(writer: Writer, content: Content, settings: Settings) -> SegmentFiles:
    """The content goes to disk while it is being inverted."""
    with ThreadPoolExecutor(1) as pool:
        written = pool.submit(writer.write, content)
        postings = Postings.invert(content, Analyser(settings.language), settings.title_weight)
    return SegmentFiles(written.result(), writer.write(postings))


def compact(
    writer: Writer,
    segments: list[tuple[Segment, Array]],
    settings: Settings,
    is_hurried: bool,
    progress: Progress,
) -> Iterator[SegmentFiles]:
    """The files for these segments with their live rows. In a hurry, a large one only gets tombstones."""
    for group in _groups([(segment, live) for segment, live in segments if live.any()]):
        segment, live = group[0]
        if len(group) > 1 or not (live.all() or (is_hurried and _can_wait(segment, live))):
            progress("Compacting", 0, None)
            yield _merge(writer, [(segment, np.flatnonzero(live)) for segment, live in group], settings)
        elif np.array_equal(live, segment.live):
            yield segment.files
        else:
            yield replace(segment.files, tombstones=writer.write(Tombstones(np.flatnonzero(~live))))


def _can_wait(segment: Segment, live: Array) -> bool:
    whole = _size(segment, np.ones_like(live))
    return whole > QUICK_BYTES and _size(segment, live) >= (1 - MOST_DELETED_SHARE) * whole


def _merge(writer: Writer, pieces: list[tuple[Segment, Array]], settings: Settings) -> SegmentFiles:
    for segment, _ in pieces:  # or damage would be copied under a new, valid checksum
        for file in filter(None, (segment.files.content, segment.files.vectors)):
            verify(writer.folder, file)
    files = write_segment(
        writer, Content.join([(segment.content, rows) for segment, rows in pieces]), settings
    )
    vectors = []
    for segment, rows in pieces:
        if not segment.vectors:
            return files
        starts = segment.content.vector_starts
        vectors.append(segment.vectors.take(spans(starts[rows], starts[rows + 1]).values))
    return replace(files, vectors=writer.write(Vectors.join(vectors)))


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
