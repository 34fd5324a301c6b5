"""Passages read as concepts."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from semplex.core.kernel import Array, kernel
from semplex.core.ragged import Ragged, gather, spans, starts_of
from semplex.core.strings import ABSENT
from semplex.indexer.mining.concepts import GRAPH_SAMPLE_WORDS
from semplex.indexer.segments.content import FIRST_PASSAGE
from semplex.indexer.segments.segment import Segment
from semplex.indexer.snapshot import Snapshot
from semplex.knowledge.base import KnowledgeBase
from semplex.knowledge.collocations import LONGEST
from semplex.knowledge.sample import SPACE
from semplex.search.exploring.mentions import Mention, spread

LONGEST_CONTEXT = 600  # words that are read of a passage
OPENING_PASSAGES = 2


@dataclass(frozen=True)
class Contexts:
    """Some passages, as the concepts that they mention. A word belongs to the longest concept it is in."""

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
            concepts, sizes = _concepts_at(segment, text.values, knowledge)
            begins = _without_overlaps(sizes)
            pieces.append(Ragged(concepts, text.starts).where(begins))
            places.append(np.column_stack([np.full(len(sizes), number), text.values, sizes])[begins])
        return Contexts(Ragged.join(pieces), segments, np.concatenate(places))

    def sample(self, concept: int, most: int) -> list[Mention]:
        places = self.places[spread(np.flatnonzero(self.mentions.values == concept), most)].tolist()
        return [Mention(self.segments[number], position, size) for number, position, size in places]


def read_opening(snapshot: Snapshot, knowledge: KnowledgeBase, document: int) -> Array:
    """The concepts of a document's first passages, which is where writers say what a thing is."""
    segment, row = snapshot.locate(document)
    parts = np.arange(*segment.content.parts[row : row + 2])[FIRST_PASSAGE:][:OPENING_PASSAGES]
    return Contexts.read([segment], [parts], knowledge).mentions.values


def support(snapshot: Snapshot, knowledge: KnowledgeBase, concepts: Array) -> Array:
    """Each concept's share of all passages (equation 5.1), from the sample that semNet was counted in."""
    passages = sum(int(segment.content.vector_starts[-1]) for segment in snapshot.segments)
    sampled = passages * min(GRAPH_SAMPLE_WORDS / max(snapshot.word_count, 1), 1)
    return np.asarray(np.clip(knowledge.semnet.passages[concepts], 1, sampled) / sampled)


def _concepts_at(segment: Segment, positions: Array, knowledge: KnowledgeBase) -> tuple[Array, Array]:
    """The longest concept that starts at each position, and its number of words; 0 where there is none."""
    stream, postings = segment.content.stream, segment.postings
    terms = postings.terms.text.take(postings.word_terms[stream.codes[positions], 0])
    concepts = knowledge.concepts.find_rows(terms)
    sizes = (concepts != ABSENT).astype(np.int32)
    text, starts = np.insert(terms.values, terms.starts[1:], ord(" ")), starts_of(terms.sizes + 1)
    continues, runs = np.append(stream.gaps[positions] <= SPACE, False), np.flatnonzero(sizes)
    for size in range(2, LONGEST + 1):
        runs = runs[continues[runs + size - 1]]
        longer = knowledge.concepts.find_rows(gather(text, starts[runs], starts[runs + size] - 1))
        is_concept = longer != ABSENT
        concepts[runs[is_concept]], sizes[runs[is_concept]] = longer[is_concept], size
    return concepts, sizes


@kernel
def _without_overlaps(sizes: Array) -> Array:
    """Marks the concepts that a reading from the left takes."""
    begins, at = np.zeros(len(sizes), np.bool_), 0
    while at < len(sizes):
        begins[at] = sizes[at] > 0
        at += max(sizes[at], 1)
    return begins
