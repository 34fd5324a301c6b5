"""Passages read as concepts."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from semplex.core.kernel import Array
from semplex.core.ragged import Ragged, spans
from semplex.indexer.mining.concepts import GRAPH_SAMPLE_WORDS
from semplex.indexer.segments.content import FIRST_PASSAGE
from semplex.indexer.segments.phrases import concepts_at
from semplex.indexer.segments.segment import Segment
from semplex.indexer.snapshot import Snapshot
from semplex.knowledge.base import KnowledgeBase
from semplex.knowledge.sample import count_documents
from semplex.search.exploring.mentions import Mention, Mentions, spread
from semplex.search.exploring.prose import is_prose

LONGEST_CONTEXT = 600  # words that are read of a passage
OPENING_PASSAGES = 2
BESIDE = 8


@dataclass(frozen=True)
class Contexts:
    """Some passages, as the concepts in their running text. A word belongs to its longest concept."""

    mentions: Ragged  # by passage
    segments: list[Segment]
    places: Array  # (mentions, 3): a place in `segments`, the position there, and the number of words

    @staticmethod
    def read(segments: list[Segment], parts: Sequence[Array], knowledge: KnowledgeBase) -> Contexts:
        """`parts` has the passages to read in each segment."""
        pieces, places = [], []
        for number, (segment, own) in enumerate(zip(segments, parts, strict=True)):
            starts = segment.content.stream.starts
            text = spans(starts[own], np.minimum(starts[own + 1], starts[own] + LONGEST_CONTEXT))
            found = concepts_at(segment, text.values, knowledge).longest_first()
            found = found.where(is_prose(segment, text.values[found.begins]))
            pieces.append(Ragged(found.numbers, np.searchsorted(found.begins, text.starts)))
            numbers = np.full(len(found.sizes), number)
            places.append(np.column_stack([numbers, text.values[found.begins], found.sizes]))
        return Contexts(Ragged.join(pieces), segments, np.concatenate(places))

    def sample(self, concept: int, most: int) -> list[Mention]:
        places = self.places[spread(np.flatnonzero(self.mentions.values == concept), most)].tolist()
        return [Mention(self.segments[number], position, size) for number, position, size in places]

    def count_beside(self, mentions: Mentions, concepts: Array) -> Array:
        """How often each of the concepts, which must ascend, stands within BESIDE words of a mention."""
        is_near = np.zeros(len(self.places), bool)
        for number, positions in enumerate(mentions.positions):
            own = np.flatnonzero(self.places[:, 0] == number)
            at = self.places[own, 1]
            is_near[own] = np.searchsorted(positions, at - BESIDE) < np.searchsorted(positions, at + BESIDE)
        near = self.mentions.values[is_near & np.isin(self.mentions.values, concepts)]
        return np.bincount(np.searchsorted(concepts, near), minlength=len(concepts))

    def document_counts(self, concepts: Array) -> Array:
        """How many documents mention each of the concepts, which must ascend."""
        counts = np.zeros(len(concepts), np.int64)
        for number, segment in enumerate(self.segments):
            is_own = (self.places[:, 0] == number) & np.isin(self.mentions.values, concepts)
            codes = np.searchsorted(concepts, self.mentions.values[is_own])
            counts += count_documents(codes, segment.content.rows_at(self.places[is_own, 1]), len(concepts))
        return counts


def read_opening(snapshot: Snapshot, knowledge: KnowledgeBase, document: int) -> Array:
    """The concepts of a document's first passages, which is where writers say what a thing is."""
    segment, row = snapshot.locate(document)
    parts = np.arange(*segment.content.parts[row : row + 2])[FIRST_PASSAGE:][:OPENING_PASSAGES]
    return Contexts.read([segment], [parts], knowledge).mentions.values


def support(snapshot: Snapshot, knowledge: KnowledgeBase, concepts: Array) -> Array:
    """Each concept's share of all passages (equation 5.1), from the sample that semNet was counted in."""
    sampled = passage_count(snapshot) * sampled_share(snapshot)
    return np.asarray(np.clip(knowledge.semnet.passages[concepts], 1, sampled) / sampled)


def passage_count(snapshot: Snapshot) -> int:
    return sum(int(segment.content.vector_starts[-1]) for segment in snapshot.segments)


def sampled_share(snapshot: Snapshot) -> float:
    """How much of the collection semNet was counted in."""
    return min(GRAPH_SAMPLE_WORDS / max(snapshot.word_count, 1), 1)
