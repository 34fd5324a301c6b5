"""Passages read as concepts, and the choice of those in which a concept is central."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from semplex.indexer.content import FIRST_PASSAGE
from semplex.indexer.mining import GRAPH_SAMPLE_WORDS
from semplex.indexer.segment import Segment
from semplex.indexer.snapshot import Snapshot
from semplex.knowledge.base import KnowledgeBase
from semplex.knowledge.collocations import LONGEST
from semplex.knowledge.kernel import Array, kernel
from semplex.knowledge.ragged import Ragged, gather, spans, starts_of
from semplex.knowledge.sample import SPACE
from semplex.knowledge.strings import ABSENT
from semplex.search.exploring.mentions import Mention, find_positions, spread

MOST_CONTEXTS, FEWEST_CONTEXTS = 80, 12
LEAST_CENTRALITY = 0.3  # of the most central passage's; lower ones only make up FEWEST_CONTEXTS
LONGEST_CONTEXT = 600  # words that are read of a passage
LENGTH_PRIOR = 300  # words; keeps one mention in a tiny document from being a high density
MOST_OF_A_DOCUMENT = 5  # contexts, unless its title is the concept: "Gold standard" must not define gold
OPENING_PASSAGES = 2
TITLE_WEIGHT = 3.0  # for a title that is the concept and nothing else
FEWEST_AS_TYPED = 5  # mentions of the typed form that set it apart: "universe" from "university"


@dataclass(frozen=True)
class Contexts:
    """Some passages, as the concepts that they mention. A word belongs to the longest concept it is in."""

    mentions: Ragged  # by passage
    segments: list[Segment]
    places: Array  # (mentions, 3): a place in `segments`, the position there, and the number of words

    @staticmethod
    def read(segments: list[Segment], parts: Sequence[Array], knowledge: KnowledgeBase) -> "Contexts":
        """`parts` has the passages to read in each segment."""
        pieces, places = [], []
        for number, (segment, own) in enumerate(zip(segments, parts, strict=True)):
            starts = segment.content.stream.words.codes.starts
            text = spans(starts[own], np.minimum(starts[own + 1], starts[own] + LONGEST_CONTEXT))
            concepts, sizes = _concepts_at(segment, text.values, knowledge)
            begins = _without_overlaps(sizes)
            pieces.append(Ragged(concepts, text.starts).where(begins))
            places.append(np.column_stack([np.full(len(sizes), number), text.values, sizes])[begins])
        return Contexts(Ragged.join(pieces), segments, np.concatenate(places))

    def sample(self, concept: int, most: int) -> list[Mention]:
        places = self.places[spread(np.flatnonzero(self.mentions.values == concept), most)].tolist()
        return [Mention(self.segments[number], position, size) for number, position, size in places]


class Focus(NamedTuple):
    """Where a concept is central."""

    parts: list[Array]  # by segment: its contexts
    documents: Array  # all that mention it, the most devoted to it first
    mentions: list[Mention]  # one in each of the leading documents


def find_focus(snapshot: Snapshot, terms: Sequence[str], last_word: str) -> Focus:
    """A passage is central by its own mentions, and by its document's density of mentions and title."""
    found = _as_typed(snapshot.segments, terms, last_word)
    passages, documents = [], []
    for number, ((segment, base), positions) in enumerate(zip(snapshot, found, strict=True)):
        content, starts = segment.content, segment.content.stream.words.codes.starts
        parts = np.searchsorted(starts, positions, side="right") - 1
        rows = np.searchsorted(content.parts, parts, side="right") - 1
        rows, firsts, counts = np.unique(rows, return_index=True, return_counts=True)
        titles = content.parts[rows]
        cover = (parts[firsts] == titles) * len(terms) / np.maximum(starts[titles + 1] - starts[titles], 1)
        density = counts / (content.bounds[rows + 1] - content.bounds[rows] + LENGTH_PRIOR)
        devotion = np.sqrt(density * np.log1p(counts)) * (1 + TITLE_WEIGHT * cover**4)
        middles = positions[firsts + counts // 2]
        documents.append(np.column_stack([devotion, rows + base, np.full(len(rows), number), middles]))
        best = np.argsort(-devotion, kind="stable")[:MOST_CONTEXTS]
        own = spans(titles[best] + FIRST_PASSAGE, content.parts[rows[best] + 1])
        mentions = np.searchsorted(parts, own.values, side="right") - np.searchsorted(parts, own.values)
        centrality = devotion[best][own.rows] * np.log1p(np.minimum(mentions, 3) + 2 * cover[best][own.rows])
        places = np.argsort(np.lexsort((-centrality, own.rows))) - own.starts[own.rows]
        centrality *= (places < MOST_OF_A_DOCUMENT) | (cover[best][own.rows] == 1)
        passages.append(np.column_stack([centrality, np.full(len(mentions), number), own.values]))
    central, ranked = _best_first(passages)[:MOST_CONTEXTS], _best_first(documents).astype(np.int64)
    least = np.where(np.arange(len(central)) < FEWEST_CONTEXTS, 0, LEAST_CENTRALITY * central[:1, 0].sum())
    _, owners, chosen = central[central[:, 0] > least].astype(np.int64).T
    return Focus(
        [chosen[owners == number] for number in range(len(found))],
        ranked[:, 1],
        [
            Mention(snapshot.segments[number], at, len(terms))
            for number, at in ranked[:FEWEST_CONTEXTS, 2:].tolist()
        ],
    )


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


def _best_first(tables: list[Array]) -> Array:
    table = np.concatenate(tables)
    return table[np.argsort(-table[:, 0], kind="stable")]


def _as_typed(segments: Sequence[Segment], terms: Sequence[str], last_word: str) -> list[Array]:
    """By segment, the mentions that end in the typed word, if there are enough; or else all."""
    everywhere, typed = [find_positions(segment, terms) for segment in segments], []
    for segment, positions in zip(segments, everywhere, strict=True):
        words = segment.content.stream.words
        forms = words.table.find([last_word, last_word + "s", last_word + "'s", last_word.removesuffix("s")])
        typed.append(positions[np.isin(words.codes.values[positions + len(terms) - 1], forms)])
    return typed if sum(map(len, typed)) >= FEWEST_AS_TYPED else everywhere


def _concepts_at(segment: Segment, positions: Array, knowledge: KnowledgeBase) -> tuple[Array, Array]:
    """The longest concept that starts at each position, and its number of words; 0 where there is none."""
    stream, postings = segment.content.stream, segment.postings
    terms = postings.terms.text.take(postings.word_terms[stream.words.codes.values[positions], 0])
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
