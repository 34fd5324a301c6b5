"""Where the documents of a commit lie: as stored, or worked out now if the topics stage has yet to run."""

from functools import cached_property
from weakref import WeakKeyDictionary

import numpy as np

from semplex.core.kernel import Array
from semplex.core.strings import ABSENT
from semplex.indexer.snapshot import Snapshot
from semplex.indexer.topics.openings import by_segment
from semplex.indexer.topics.placing import place
from semplex.indexer.topics.stage import fit_topics
from semplex.knowledge.topics.space import TopicSpace


class Layout:
    """Of a snapshot with at least one document. It does not hold the snapshot, which is its key."""

    def __init__(self, snapshot: Snapshot) -> None:
        self.space: TopicSpace = snapshot.topics or fit_topics(snapshot)
        self.placements = [one.placement or place(one, self.space) for one in snapshot.segments]
        self._live = snapshot.live

    @cached_property
    def topics(self) -> Array:
        """By document: its topic's number, or ABSENT if it is deleted or has no known term."""
        return np.where(self._live, np.concatenate([one.topics for one in self.placements]), ABSENT)

    @cached_property
    def labels(self) -> list[str]:
        return [self.space.names.label(topic) or f"Topic {id}" for topic, id in enumerate(self.space.ids)]


_layouts: WeakKeyDictionary[Snapshot, Layout] = WeakKeyDictionary()


def layout_of(snapshot: Snapshot) -> Layout:
    if snapshot not in _layouts:
        _layouts[snapshot] = Layout(snapshot)
    return _layouts[snapshot]


def points_of(snapshot: Snapshot, documents: Array) -> Array:
    """(documents, dimensions). The documents ascend."""
    layout = layout_of(snapshot)
    points = np.empty((len(documents), layout.space.centroids.shape[1]), np.float32)
    for segment, rows, places in by_segment(snapshot, documents):
        points[places] = layout.placements[snapshot.segments.index(segment)].points(rows)
    return points
