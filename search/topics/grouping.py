"""The topics of the whole collection as they are stored, or new ones among some of its documents."""

from collections.abc import Collection
from dataclasses import dataclass

import numpy as np

from semplex.core.kernel import Array
from semplex.core.strings import ABSENT
from semplex.core.threads import one_blas_thread
from semplex.indexer.snapshot import Snapshot
from semplex.indexer.topics.naming import name_groups
from semplex.knowledge.sample import draw
from semplex.knowledge.topics.grouping import POINTS_FITTED, find_centroids, nearest
from semplex.knowledge.topics.space import Names
from semplex.search.topics.points import layout_of, points_of

BLOCK = 50_000  # documents whose points are held at once


@dataclass(frozen=True)
class Grouping:
    groups: Array  # by document: a topic's number, or ABSENT
    centroids: Array
    centre: Array  # from which the centroids point
    ids: Array
    names: Names
    is_stored: bool


def stored_grouping(snapshot: Snapshot) -> Grouping:
    layout = layout_of(snapshot)
    space = layout.space
    return Grouping(layout.topics, space.centroids, np.zeros(1, np.float32), space.ids, space.names, True)


@one_blas_thread()
def fresh_grouping(snapshot: Snapshot, marks: Array, count: int | None, given: Collection[str]) -> Grouping:
    """Of the marked documents, the largest group first. The `given` terms are what they all share."""
    documents = np.flatnonzero(marks & (layout_of(snapshot).topics != ABSENT))
    sample = points_of(snapshot, documents[draw(np.ones(len(documents)), POINTS_FITTED)])
    centre = sample.sum(axis=0) / max(len(sample), 1)
    centroids, groups = find_centroids(sample - centre, count), np.full(len(marks), ABSENT)
    for block in np.array_split(documents, 1 + len(documents) // BLOCK):
        groups[block] = nearest(points_of(snapshot, block) - centre, centroids)
    order = np.argsort(-np.bincount(groups[documents], minlength=len(centroids)), kind="stable")
    groups[documents] = np.argsort(order)[groups[documents]]
    names = name_groups(snapshot, groups, len(order), given)
    return Grouping(groups, centroids[order], centre, np.arange(1, len(order) + 1), names, False)
