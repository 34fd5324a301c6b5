"""Completes what is being typed, with the collection's words, concepts and titles."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, islice, zip_longest
from typing import Literal
from weakref import WeakKeyDictionary

import numpy as np

from semplex.core.kernel import Array, kernel
from semplex.core.strings import ABSENT, Strings
from semplex.indexer.segments.segment import Segment
from semplex.indexer.snapshot import Snapshot
from semplex.indexer.text.analyser import fold, head_of, tokens
from semplex.knowledge.base import KnowledgeBase
from semplex.search.spelling.lexicon import lexicon_of

LONGEST_TEXT = 300  # characters; longer text was pasted, and gets no completions
MOST_CONCEPT_WORDS = 4  # of the text's last words, that a concept may begin with
SPARE = 30  # candidates beyond those wanted, as some prove to be stop words, repeated or deleted


@dataclass(frozen=True)
class Completion:
    text: str  # the whole query to put in the search box
    kind: Literal["word", "concept", "title"]


def complete(snapshot: Snapshot, text: str, k: int) -> list[Completion]:
    """At most `k` distinct completions from live documents. The kinds take turns, each with its best first.

    The last word counts as unfinished unless a space follows it. After the first word, titles and
    concepts lead, as they take the earlier words into account.
    """
    found = list(tokens(text)) if len(text) <= LONGEST_TEXT else []
    if not found:
        return []
    typed = [head_of(word) for word, _, _ in found]
    starts = [start for _, start, _ in found]
    if text[-1].isspace():
        typed.append("")
    kinds = (
        (Completion(query, "word") for query in _words(snapshot, text, starts[-1], k)),
        (Completion(query, "concept") for query in _concepts(snapshot, text, typed, starts, k)),
        (Completion(title, "title") for title in _titles(snapshot, typed, k)),
    )
    distinct: dict[str, Completion] = {}
    for completion in filter(
        None, chain.from_iterable(zip_longest(*(kinds if len(typed) == 1 else kinds[::-1])))
    ):
        distinct.setdefault(fold(completion.text), completion)
        if len(distinct) == k:
            break
    return list(distinct.values())


def _words(snapshot: Snapshot, text: str, start: int, k: int) -> Iterator[str]:
    """The commonest identifiers or words that begin with the last chunk, or else with its last word."""
    if text[-1].isspace():
        return
    for begin in dict.fromkeys((len(text) - len(text.split()[-1]), start)):
        counts: Counter[str] = Counter()
        prefix = fold(text[begin:])
        for lexicon in map(lexicon_of, snapshot.segments) if prefix else ():
            numbers = lexicon.starting_with(prefix)
            for number in numbers[_least(-lexicon.counts[numbers], k + SPARE)].tolist():
                counts[lexicon.words[number]] += int(lexicon.counts[number])
        if counts:
            words = (word for word, _ in counts.most_common() if word not in snapshot.analyser.stop_words)
            yield from (text[:begin] + word for word in islice(words, k))
            return


_phrases: WeakKeyDictionary[Snapshot, tuple[Strings, Array]] = WeakKeyDictionary()


def _phrases_of(snapshot: Snapshot, knowledge: KnowledgeBase) -> tuple[Strings, Array]:
    """The labels of the multi-word concepts, and how many passages mention each."""
    if snapshot not in _phrases:
        concepts = len(knowledge.idf) + np.flatnonzero(knowledge.semnet.passages[len(knowledge.idf) :])
        labels, codes = Strings.of_rows(knowledge.labels.take(concepts))
        _phrases[snapshot] = labels, np.bincount(codes, knowledge.semnet.passages[concepts])
    return _phrases[snapshot]


def _concepts(snapshot: Snapshot, text: str, typed: list[str], starts: list[int], k: int) -> Iterator[str]:
    """The commonest concepts that begin with the last words; the more of those words, the better."""
    if snapshot.knowledge:
        labels, passages = _phrases_of(snapshot, snapshot.knowledge)
        for first in range(max(len(typed) - MOST_CONCEPT_WORDS, 0), len(starts)):
            numbers = labels.starting_with(" ".join(typed[first:]).encode())
            for number in numbers[_least(-passages[numbers], k + SPARE)].tolist():
                label = labels[number]
                if not snapshot.manifest.drift or any(
                    _holds(one, label.split()) for one in snapshot.segments
                ):
                    yield text[: starts[first]] + label


def _holds(segment: Segment, phrase: Sequence[str]) -> bool:
    """Whether a live document has these words in a row. A concept can outlast its documents."""
    lexicon, postings = lexicon_of(segment), segment.postings
    words = lexicon.words.find(phrase)
    if ABSENT in words:
        return False
    rarest = int(np.argmin(lexicon.counts[words]))
    term = postings.word_terms[lexicon.examples[words[rarest]], 0]
    return _has_phrase(
        segment.content.stream.codes, lexicon.heads, segment.content.bounds, segment.live,
        postings.positions[term] - rarest, words,
    )  # fmt: skip


def _titles(snapshot: Snapshot, typed: list[str], k: int) -> Iterator[str]:
    """Titles that have all the typed words in a row: those that begin with them, then the shortest."""
    found = []
    for place, lexicon in enumerate(map(lexicon_of, snapshot.segments)):
        finished, (rows, sizes, titles) = lexicon.words.find(typed[:-1]), lexicon.titles
        may_follow = np.full(len(lexicon.words), not typed[-1])
        if typed[-1]:
            may_follow[lexicon.starting_with(typed[-1])] = True
        if ABSENT not in finished and may_follow.any():
            first = int(np.searchsorted(sizes, len(typed)))
            matches = _match_titles(titles.values, titles.starts, first, finished, may_follow, k + SPARE)
            found += [(is_inner, int(sizes[title]), place, int(rows[title])) for title, is_inner in matches]
    for _, _, place, row in sorted(found):
        yield " ".join(snapshot.segments[place].content.title(row).split())


def _least(keys: Array, k: int) -> Array:
    """The places of the `k` least keys, in order. Ties keep their order."""
    places = np.flatnonzero(keys <= np.partition(keys, k)[k]) if len(keys) > k else np.arange(len(keys))
    return places[np.argsort(keys[places], kind="stable")[:k]]


@kernel
def _has_phrase(stream: Array, heads: Array, bounds: Array, live: Array, begins: Array, words: Array) -> bool:
    for begin in begins:
        same = 0
        while same < len(words) and 0 <= begin + same < len(stream):
            if heads[stream[begin + same]] != words[same]:
                break
            same += 1
        if same == len(words) and live[np.searchsorted(bounds, begin, side="right") - 1]:
            return True
    return False


@kernel
def _match_titles(
    words: Array, starts: Array, first: int, finished: Array, may_follow: Array, k: int
) -> list[tuple[int, bool]]:
    """The titles from `first` on with the `finished` words and then one that `may_follow` marks.

    Up to `k` begin that way, and up to `k` more, flagged, have the words further in.
    """
    matches, opening, inner = [], 0, 0
    for title in range(first, len(starts) - 1):
        end = starts[title + 1] - len(finished)
        for begin in range(starts[title], end if inner < k else min(end, starts[title] + 1)):
            same = 0
            while same < len(finished) and words[begin + same] == finished[same]:
                same += 1
            if same == len(finished) and may_follow[words[begin + same]]:
                matches.append((title, begin > starts[title]))
                opening += begin == starts[title]
                inner += begin > starts[title]
                break
        if opening == k:
            break
    return matches
