"""The vectors that a commit has so far: those of its finished segments, and the spares of the others."""

from collections.abc import Sequence
from contextlib import suppress
from functools import cached_property
from pathlib import Path

import numpy as np

from semplex.core.kernel import Array
from semplex.core.ragged import spans
from semplex.indexer.segments.segment import UNUSED, Keys, Segment, Vectors
from semplex.indexer.storage.manifest import DamagedIndexError, Manifest, StoredFile
from semplex.indexer.storage.store import load


class Coverage:
    """Maps the files at once, and joins them when first asked. A damaged one only covers nothing."""

    def __init__(self, folder: Path, manifest: Manifest, segments: Sequence[Segment]) -> None:
        self._segments, self._is_whole = segments, manifest.has_vectors
        self._keys = [_load(folder, segment.files.keys, Keys) for segment in segments]
        files = manifest.spare_vectors if any(self._keys) else ()
        self._spares = [spare for file in files if (spare := _load(folder, file, Vectors))]

    @cached_property
    def vectors(self) -> list[Vectors | None]:
        """By segment. A passage that has none yet has a scale of 0."""
        return [
            Vectors.gather(keys.keys, self._spares[0].values.shape[1], self._spares)
            if keys and self._spares
            else segment.vectors
            for segment, keys in zip(self._segments, self._keys, strict=True)
        ]

    @cached_property
    def share(self) -> float:
        """Of the live passages, from 0 to 1."""
        if self._is_whole:
            return 1.0
        known = [np.array([UNUSED], np.uint64), *(spare.keys[spare.scales > 0] for spare in self._spares)]
        done = total = 0
        for segment, keys in zip(self._segments, self._keys, strict=True):
            slots = _live_slots(segment)
            total += len(slots)
            if segment.vectors:
                done += len(slots)
            elif keys:
                done += int(np.isin(keys.keys[slots], np.concatenate(known)).sum())
        return done / (total or 1)


def _live_slots(segment: Segment) -> Array:
    starts, rows = segment.content.vector_starts, np.flatnonzero(segment.live)
    return spans(starts[rows], starts[rows + 1]).values


def _load[T: (Keys, Vectors)](folder: Path, file: StoredFile | None, kind: type[T]) -> T | None:
    with suppress(DamagedIndexError):
        return load(folder, file, kind) if file else None
    return None
