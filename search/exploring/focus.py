"""Chooses the documents and passages in which a concept is central."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from semplex.core.kernel import Array
from semplex.core.ragged import spans
from semplex.indexer.segments.content import FIRST_PASSAGE
from semplex.indexer.segments.segment import Segment
from semplex.indexer.snapshot import Snapshot
from semplex.search.exploring.mentions import Mention, Mentions, spread
from semplex.search.exploring.names import is_in_longer_name
from semplex.search.exploring.quotations import MENTIONS_SAMPLED, Quotation, quote, usual_name

MOST_CONTEXTS, FEWEST_CONTEXTS = 80, 12
LEAST_CENTRALITY = 0.3  # of the most central passage's; lower ones only make up FEWEST_CONTEXTS
LENGTH_PRIOR = 300  # words; keeps one mention in a tiny document from being a high density
MOST_OF_A_DOCUMENT = 5  # contexts, unless it is about the concept: "Gold standard" must not define gold
TITLE_WEIGHT = 3.0  # for a title that is the concept and nothing else
FEWEST_AS_TYPED = 5  # mentions of the typed form that set it apart: "universe" from "university"
DOCUMENTS_EXAMINED = 30  # the most devoted, whose links are counted and whose mentions are read
FEWEST_VOTES = 3  # documents that mention the concept and link to its main document
LEAST_COVER = 0.5  # of a main document's title; "1928 Okeechobee Hurricane" is only an instance
MAIN_WEIGHT = 2.5  # for a main document that links have chosen
UNLINKED_WEIGHT = 0.5  # for a document with no link to or from the main one
NAMESAKE_WEIGHT = 0.1  # for a document that only has the concept in names of other things


class Focus(NamedTuple):
    """Where a concept is central."""

    parts: list[Array]  # by segment: its contexts
    documents: Array  # all that mention it, the most devoted to it first
    mentions: list[Mention]  # one in each of the leading documents
    is_titled: bool  # whether the first document is about the concept


def find_focus(snapshot: Snapshot, mentions: Mentions, last_word: str) -> Focus:
    """A passage is central by its own mentions, and by its document's mentions, title and links."""
    found, size = _as_typed(mentions, last_word), mentions.size
    table = np.concatenate(
        [_tabulate(*place, positions, size) for place, positions in zip(snapshot, found, strict=True)]
    )
    table = _best_first(table)
    devotion, cover = table[:, :2].T
    documents, firsts, counts = table[:, 2:].astype(np.int64).T
    owners = np.searchsorted(snapshot.bases, documents, side="right") - 1

    def sample(place: int, most: int) -> list[Mention]:
        positions = spread(found[owners[place]][firsts[place] :][: counts[place]][::-1], most)
        return [Mention(snapshot.segments[owners[place]], at, size) for at in positions.tolist()]

    examined = np.flatnonzero(cover[:DOCUMENTS_EXAMINED] < 1).tolist()
    devotion[examined] *= _namesake_discounts([quote(sample(place, MENTIONS_SAMPLED)) for place in examined])
    _follow_links(snapshot, documents, devotion, cover)
    order = np.argsort(-devotion, kind="stable")
    best, passages = order[:MOST_CONTEXTS], []
    for number, ((segment, base), positions) in enumerate(zip(snapshot, found, strict=True)):
        own = best[owners[best] == number]
        parts, centrality = _centralities(
            segment, positions, documents[own] - base, devotion[own], cover[own]
        )
        passages.append(np.column_stack([centrality, np.full(len(parts), number), parts]))
    central = _best_first(np.concatenate(passages))[:MOST_CONTEXTS]
    least = np.where(np.arange(len(central)) < FEWEST_CONTEXTS, 0, LEAST_CENTRALITY * central[:1, 0].sum())
    _, holders, chosen = central[central[:, 0] > least].astype(np.int64).T
    return Focus(
        [chosen[holders == number] for number in range(len(found))],
        documents[order],
        [sample(place, 2)[-1] for place in order[:FEWEST_CONTEXTS].tolist()],
        bool(np.any(cover[order[:1]] == 1)),
    )


def _tabulate(segment: Segment, base: int, positions: Array, size: int) -> Array:
    """A row for each document with a mention.

    The columns: devotion, the share of the title that the concept covers if it ends that, the document,
    the place of its first mention in `positions`, and its number of mentions.
    """
    content = segment.content
    rows, firsts, counts = np.unique(content.rows_at(positions), return_index=True, return_counts=True)
    title_sizes = content.title_sizes(rows)
    cover = (
        (positions[firsts] + size == content.bounds[rows] + title_sizes) * size / np.maximum(title_sizes, 1)
    )
    density = counts / (content.bounds[rows + 1] - content.bounds[rows] + LENGTH_PRIOR)
    devotion = np.sqrt(density * np.log1p(counts)) * (1 + TITLE_WEIGHT * cover**4)
    return np.column_stack([devotion, cover, rows + base, firsts, counts])


def _namesake_discounts(documents: Sequence[Sequence[Quotation]]) -> Array:
    """By document, low if its mentions name something else.

    They do in a longer name ("Lone Wolf"), or with a capital that most documents do not give the word.
    """
    is_common_noun = 2 * sum(usual_name(quotations).islower() for quotations in documents) > len(documents)
    shares = [
        np.mean([is_in_longer_name(one) or (is_common_noun and one.name.istitle()) for one in quotations])
        for quotations in documents
    ]
    return np.asarray(np.maximum(1 - np.array(shares), NAMESAKE_WEIGHT))


def _follow_links(snapshot: Snapshot, documents: Array, devotion: Array, cover: Array) -> None:
    """Raises the concept's main document, and lowers those that are not linked with it, in place.

    The main one has the concept as its title. Failing that, its title ends in the concept, and most of the
    others link to it; it then counts as so titled: "Gray Wolf" for "wolf".
    """
    if snapshot.links is None or not len(documents):
        return
    citing = snapshot.links.citing.take(documents[:DOCUMENTS_EXAMINED])
    votes = citing.where(np.isin(citing.values, documents)).sizes
    is_titled = cover[: len(votes)] == 1
    fitness = devotion[: len(votes)] * votes * (votes >= FEWEST_VOTES) / np.sqrt(np.maximum(citing.sizes, 1))
    main = int(np.argmax(is_titled if is_titled.any() else fitness * (cover[: len(votes)] >= LEAST_COVER)))
    if votes[main] < FEWEST_VOTES or cover[main] < LEAST_COVER:
        return
    if not is_titled[main]:
        devotion[main], cover[main] = MAIN_WEIGHT * devotion[main], 1
    linked = np.concatenate([documents[[main]], citing[main], snapshot.links.cited[documents[main]]])
    devotion[~np.isin(documents, linked)] *= UNLINKED_WEIGHT


def _centralities(
    segment: Segment, positions: Array, rows: Array, devotion: Array, cover: Array
) -> tuple[Array, Array]:
    """The passages of the rows, and how central the concept is in each."""
    content, starts = segment.content, segment.content.stream.starts
    own = spans(content.parts[rows] + FIRST_PASSAGE, content.parts[rows + 1])
    begins, ends = starts[own.values], starts[own.values + 1]
    mentions = np.searchsorted(positions, ends) - np.searchsorted(positions, begins)
    centrality = devotion[own.rows] * np.log1p(np.minimum(mentions, 3) + 2 * cover[own.rows])
    places = np.argsort(np.lexsort((-centrality, own.rows))) - own.starts[own.rows]
    return own.values, centrality * ((places < MOST_OF_A_DOCUMENT) | (cover[own.rows] == 1))


def _best_first(table: Array) -> Array:
    return table[np.argsort(-table[:, 0], kind="stable")]


def _as_typed(mentions: Mentions, last_word: str) -> list[Array]:
    """By segment, the mentions that end in the typed word, if there are enough; or else all."""
    typed = []
    for segment, positions in mentions.by_segment():
        stream = segment.content.stream
        forms = stream.table.find([last_word, last_word + "s", last_word + "'s", last_word.removesuffix("s")])
        typed.append(positions[np.isin(stream.codes[positions + mentions.size - 1], forms)])
    return typed if sum(map(len, typed)) >= FEWEST_AS_TYPED else mentions.positions
