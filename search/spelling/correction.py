"""Chooses corrections by a noisy channel: a likely word, few slips, and the company of the other words."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
import regex

from semplex.indexer.analyser import STOP_MARK, Token, tokens
from semplex.indexer.snapshot import Snapshot
from semplex.knowledge.kernel import Array
from semplex.knowledge.strings import ABSENT
from semplex.search.spelling.dictionary import candidates, novelty

SHORTEST_WORD, LONGEST_WORD = 4, 30
MOST_UNKNOWN_WORDS = 12  # looked up for one query
MOST_CONTEXT_TERMS = 8
FINALISTS = 5  # candidates that are weighed against the other words

# In nats. Adjusted on the tuning half of benchmarks/spelling.py and on the judged queries.
COST_PER_LETTER, HIGHEST_COST = 1.9, 16.0
FREQUENCY_WEIGHT = 0.7
MARGIN = 0.0  # by which a correction must beat the word as typed
CONTEXT_SHARE = 0.5  # how often a word is chosen to go with the others, and not by its frequency alone
LEAST_EXPECTED = 0.1  # shared documents; one chance meeting of two rare words proves little

_PLAIN_WORD = regex.compile(r"[\p{L}\p{M}'’]+")
_CAMEL_CASE = regex.compile(r"\p{Ll}\p{Lu}")
_CODE_SIGN = regex.compile(r"[\d_/\\@=*]|\w\.\w|\w\(|^--|::")
_CHUNK = regex.compile(r"\S+")


@dataclass(frozen=True)
class Correction:
    text: str  # the query with its corrections
    changes: list[tuple[str, str]]  # each word as typed and as corrected, once


def correct(text: str, snapshot: Snapshot) -> Correction | None:
    """The text with its typos corrected, or None if it has none that can be told.

    Only a plain word whose term no live document holds can change.
    """
    found = list(tokens(text))
    terms = {word: snapshot.analyser.terms(word)[0] for word, _, _ in found}
    content = [term for term in dict.fromkeys(terms.values()) if term[0] != STOP_MARK]
    frequencies = dict(zip(content, _frequencies(content, snapshot).tolist(), strict=True))
    unknown = {word for word, term in terms.items() if frequencies.get(term) == 0}
    if not unknown or not snapshot.document_count:
        return None
    suspects = [token for token in _plain_words(text) if token[0] in unknown]
    context = sorted(filter(frequencies.get, content), key=frequencies.__getitem__)[:MOST_CONTEXT_TERMS]
    words = list(dict.fromkeys(word for word, _, _ in suspects))[:MOST_UNKNOWN_WORDS]
    meant = {word: _likeliest(word, context, snapshot) for word in words}
    pieces, changes, done = [], {}, 0
    for word, start, end in suspects:
        if replacement := meant.get(word):
            typed = text[start:end]
            changes[typed] = _in_case_of(typed, replacement)
            pieces += text[done:start], changes[typed]
            done = end
    return Correction("".join(pieces) + text[done:], list(changes.items())) if changes else None


def _plain_words(text: str) -> Iterator[Token]:
    """The words that are no number, acronym, prefix search or part of an identifier, path or address."""
    has_lower_case = text != text.upper()
    for chunk in _CHUNK.finditer(text):
        if not _CODE_SIGN.search(chunk[0]):
            for word, start, end in tokens(chunk[0]):
                typed = chunk[0][start:end]
                is_name = _CAMEL_CASE.search(typed) or (has_lower_case and typed[:2].isupper())
                if SHORTEST_WORD <= len(word) <= LONGEST_WORD and _PLAIN_WORD.fullmatch(word) and not is_name:
                    yield word, chunk.start() + start, chunk.start() + end


def _likeliest(word: str, context: Sequence[str], snapshot: Snapshot) -> str | None:
    """The word that was meant, or None if that is more likely to be `word` itself."""
    near = candidates(word, snapshot, min(COST_PER_LETTER * len(word), HIGHEST_COST))
    scores = {other: FREQUENCY_WEIGHT * math.log(count) - cost for other, count, cost in near}
    if not scores:
        return None
    finalists = sorted(scores, key=lambda other: (-scores[other], other))[:FINALISTS]
    for other in finalists:
        scores[other] += _support(snapshot.analyser.terms(other)[0], context, snapshot)
    best = max(finalists, key=scores.__getitem__)
    return best if scores[best] > novelty(word, snapshot) + MARGIN else None


def _support(term: str, context: Sequence[str], snapshot: Snapshot) -> float:
    """The log of how much likelier the term is in documents with the context's terms than elsewhere."""
    others = [other for other in context if other != term]
    if not others or term[0] == STOP_MARK:
        return 0.0
    own, *frequencies = _frequencies([term, *others], snapshot).tolist()
    shared = np.zeros(len(others))
    for segment in snapshot.segments:
        number, *numbers = segment.postings.terms.find([term, *others]).tolist()
        if number != ABSENT:
            rows = segment.postings.documents[number]
            holds = np.zeros(len(segment), bool)
            holds[rows] = segment.live[rows]
            for place, other in enumerate(numbers):
                if other != ABSENT:
                    shared[place] += np.count_nonzero(holds[segment.postings.documents[other]])
    expected = own * np.array(frequencies) / snapshot.document_count
    lift = float(np.mean(shared / np.maximum(expected, LEAST_EXPECTED)))
    return math.log(1 - CONTEXT_SHARE + CONTEXT_SHARE * lift)


def _frequencies(terms: Sequence[str], snapshot: Snapshot) -> Array:
    frequencies = np.zeros(len(terms), np.int64)
    for segment in snapshot.segments:
        frequencies += segment.document_frequencies[segment.postings.terms.find(terms)]
    return frequencies


def _in_case_of(typed: str, word: str) -> str:
    return word.upper() if typed.isupper() else word.capitalize() if typed[0].isupper() else word
