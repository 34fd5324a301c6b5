"""Vectors that belong to no segment. They serve searches until the vector stage has reused them."""

from collections.abc import Sequence

import numpy as np
from msgspec.structs import replace

from semplex.indexer.job import Job
from semplex.indexer.segments.segment import Keys, Segment, Vectors
from semplex.indexer.sources.renaming import Version
from semplex.indexer.storage.check import is_intact
from semplex.indexer.storage.manifest import Manifest, SegmentFiles
from semplex.indexer.storage.store import load
from semplex.indexer.vectors.embedding import key_of, keys_of, passage_text


def load_spares(job: Job) -> list[Vectors]:
    """Without any that are damaged."""
    folder = job.writer.folder
    return [load(folder, file, Vectors) for file in job.manifest.spare_vectors if is_intact(folder, file)]


def keep_spare_vectors(job: Job, renames: Sequence[tuple[Version, Version]]) -> Manifest:
    """The draft, with the vectors of the segments that were merged or dropped, and of renamed files."""
    draft, kept = job.draft, {files.vectors for files in job.draft.segments}
    if None not in kept:
        return replace(draft, spare_vectors=())
    spares = [files.vectors for files in job.manifest.segments if files.vectors and files.vectors not in kept]
    if inherited := [vectors for old, new in renames if (vectors := _inherited(old, new))]:
        spares.append(job.writer.write(Vectors.join(inherited)))
    if not (spares := [*draft.spare_vectors, *spares]):
        return draft
    segments = tuple(_with_keys(job, files) for files in draft.segments)
    return replace(draft, segments=segments, spare_vectors=tuple(spares))


def prune_spare_vectors(job: Job) -> None:
    """Where the vector stage could not finish, the vectors of deleted passages must go all the same."""
    if job.manifest.spare_vectors and job.difference.gone.any():
        wanted = np.concatenate(
            [keys_of(segment) for segment in job.snapshot.segments if not segment.vectors]
        )
        kept = [spare.take(np.flatnonzero(np.isin(spare.keys, wanted))) for spare in load_spares(job)]
        job.commit(
            replace(job.manifest, spare_vectors=(job.writer.write(Vectors.join(kept)),) if kept else ())
        )


def _with_keys(job: Job, files: SegmentFiles) -> SegmentFiles:
    """So that a passage is not without its vector for a single commit."""
    if files.vectors or files.keys:
        return files
    return replace(files, keys=job.writer.write(Keys(keys_of(Segment(job.writer.folder, files)))))


def _inherited(old: Version, new: Version) -> Vectors | None:
    """A file without a title is embedded under its name. A new name is not worth embedding it all again."""
    content, vectors = new.segment.content, old.segment.vectors
    if not vectors or content.title(new.row) != new.path.stem:
        return None
    first = old.segment.content.vector_starts.item(old.row)
    slots = {passage: first + number for number, passage in enumerate(old.passages or [0])}
    same = [
        (number, slots[passage]) for number, passage in enumerate(new.passages or [0]) if passage in slots
    ]
    keys = np.array([key_of(passage_text(content, new.row, number)) for number, _ in same], np.uint64)
    taken = vectors.take(np.array([slot for _, slot in same], np.int64))
    return Vectors(keys, taken.values, taken.scales)
