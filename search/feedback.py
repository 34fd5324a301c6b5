"""The concepts of the top hits: a relevance model (Lavrenko and Croft 2001) over their best passages."""

from dataclasses import dataclass

import numpy as np

from semplex.indexer.content import FIRST_PASSAGE
from semplex.indexer.snapshot import Snapshot
from semplex.knowledge.kernel import Array
from semplex.knowledge.ragged import Ragged, sizes_of, starts_of

FEEDBACK_CONCEPTS = 20


@dataclass(frozen=True)
class Feedback:
    keywords: Array  # ascending
    weights: Array  # the expected share of a top passage's keywords
    presence: Array  # the weighted share of the top passages that hold it

    @staticmethod
    def gather(snapshot: Snapshot, documents: Array, passages: Array, trust: Array) -> "Feedback":
        """Read the title and one passage of each document. `trust` adds up to 1."""
        rows = [
            _keywords(snapshot, *pair) for pair in zip(documents.tolist(), passages.tolist(), strict=True)
        ]
        mentions = Ragged(np.concatenate([np.empty(0, np.int32), *rows]), starts_of(sizes_of(rows)))
        keywords, columns = np.unique(mentions.values, return_inverse=True)
        counts = np.bincount(mentions.rows * len(keywords) + columns, minlength=len(rows) * len(keywords))
        counts = counts.reshape(len(rows), len(keywords))
        return Feedback(keywords, trust / np.maximum(mentions.sizes, 1) @ counts, trust @ (counts > 0))

    def leading(self, idf: Array) -> tuple[Array, Array]:
        """The keywords that say most about the top hits, and their weights."""
        best = np.argsort(-self.weights * idf[self.keywords], kind="stable")[:FEEDBACK_CONCEPTS]
        return self.keywords[best], self.weights[best]


def _keywords(snapshot: Snapshot, document: int, passage: int) -> Array:
    segment, row = snapshot.locate(document)
    if not segment.matches:
        return np.empty(0, np.int32)
    words, title = segment.content.stream.words.codes, segment.content.parts[row]
    parts = [title, title + FIRST_PASSAGE + passage][: 1 + (passage < segment.content.passage_count(row))]
    keywords = segment.matches.keywords[np.concatenate([words[part] for part in parts])]
    return np.asarray(keywords[keywords >= 0])
