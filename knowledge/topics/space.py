"""The topic space as it is stored, and the place of documents in it."""

from dataclasses import dataclass

import numpy as np

from semplex.core.coded import Coded
from semplex.core.kernel import Array
from semplex.core.strings import ABSENT, Strings
from semplex.knowledge.topics.grouping import nearest
from semplex.knowledge.topics.latent import LatentSpace


@dataclass(frozen=True)
class Names:
    concepts: Coded  # by topic: as the documents write them, the most telling first
    label_sizes: Array  # by topic: how many of the first make its label

    def of(self, topic: int) -> list[str]:
        return self.concepts.table.take(self.concepts.codes[topic])

    def label(self, topic: int) -> str:
        """Empty if it has no concept."""
        label = ", ".join(self.of(topic)[: self.label_sizes[topic]])
        first = label.partition(" ")[0].rstrip(",").replace("-", "")  # not "os.path" or "iPhone"
        return label[0].upper() + label[1:] if first.isalpha() and first.islower() else label


@dataclass(frozen=True)
class TopicSpace:
    """`latent.axes @ centroids.T` is Roy's table of terms by topics. A topic's *number* is its row."""

    terms: Strings
    latent: LatentSpace
    centroids: Array  # (topics, dimensions)
    ids: Array  # by topic: what people know it by. It outlasts a refit
    names: Names
    next_id: int  # ids are never used again
    documents: int  # in the collection, when it was fitted


@dataclass(frozen=True)
class Placement:
    """The documents of one segment in a topic space."""

    values: Array  # (rows, dimensions), int8
    scales: Array  # by row: the factor that turns its values into its point
    topics: Array  # by row: a topic's number, or ABSENT if it has no known term

    @staticmethod
    def of(points: Array, has_terms: Array, centroids: Array) -> Placement:
        scales = (np.abs(points).max(axis=1) / 127).astype(np.float32)
        values = np.rint(points / np.where(scales, scales, 1)[:, None]).astype(np.int8)
        topics = np.where(has_terms, nearest(points, centroids), ABSENT).astype(np.int16)
        return Placement(values, scales, topics)

    def points(self, rows: Array) -> Array:
        return np.asarray(self.values[rows] * self.scales[rows, None])
