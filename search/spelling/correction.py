"""Chooses corrections by a noisy channel: a likely word, few slips, and the company of the other words."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import compress

import numpy as np
import regex

from semplex.core.strings import ABSENT
from semplex.indexer.snapshot import Snapshot
from semplex.indexer.text.analyser import STOP_MARK, Token, tokens, words
from semplex.indexer.text.languages import DEFAULT_LANGUAGE
from semplex.search.meaning.model import model_of
from semplex.search.retrieval.typed import spans_with_synonyms
from semplex.search.spelling.channel import COST_PER_LETTER, TRANSPOSITION
from semplex.search.spelling.compounds import is_compound
from semplex.search.spelling.dictionary import candidates, novelty
from semplex.search.spelling.lexicon import document_frequencies, lexicon_of

SHORTEST_WORD, LONGEST_WORD = 4, 30
MOST_UNKNOWN_WORDS = 12  # looked up for one query
MOST_CONTEXT_TERMS = 8
FINALISTS = 5  # candidates that are weighed against the other words

# In nats. Adjusted on the tuning half of benchmarks/spelling.py and on the judged queries.
HIGHEST_COST = 16.0
FREQUENCY_WEIGHT = 0.7
DISCOUNT = 0.9  # off each count: a word that the collection has once is often a typo itself
HIGHEST_COST_WITH_STEM = 8.0  # for a word that finds documents as it is
NEW_FORM_COST = 8.5
AMPLE_WORDS = 5_000_000  # a smaller collection lacks many everyday words, so absence says less
MARGIN_WEIGHT, HIGHEST_MARGIN = 1.3, 4.2  # for a word of the usual length
USUAL_LENGTH = 6
PLAIN_SLIP = TRANSPOSITION  # needs no margin from the usual length on: few real words differ so little
CONTEXT_SHARE = 0.5  # how often a word is chosen to go with the others, and not by its frequency alone
LEAST_EXPECTED = 0.1  # shared documents; one chance meeting of two rare words proves little
FOREIGN_WORDS = 3  # so many unknown words, if they are half of the query, are another language and no typos
ENDING = 2  # letters

_PLAIN_WORD = regex.compile(r"[\p{L}\p{M}']+(?<!'s)")
_CAMEL_CASE = regex.compile(r"\p{Ll}\p{Lu}")
_CODE_SIGN = regex.compile(r"[\d_/\\@=*]|\w\.\w|\w\(|^--|::")
_CHUNK = regex.compile(r"\S+")


@dataclass(frozen=True)
class Correction:
    text: str  # the query with its corrections
    changes: list[tuple[str, str]]  # each word as typed and as corrected, once


def correct(text: str, snapshot: Snapshot) -> Correction | None:
    """The text with its typos corrected, or None if it has none that can be told.

    Only a plain word that no live document has, and that is in no label with synonyms, can change.
    """
    plain = list(_plain_words(text, snapshot))
    if not snapshot.document_count or not (suspects := _absent(plain, snapshot)):
        return None
    labels = spans_with_synonyms(text, snapshot)
    suspects = [token for token in suspects if not any(token[1] in label for label in labels)]
    if model := model_of(snapshot):  # its vocabulary has the everyday words that a small collection lacks
        if len(suspects) >= max(FOREIGN_WORDS, len(plain) / 2) and model.is_multilingual:
            return None
        suspects = [token for token in suspects if model.count_pieces(token[0]) > 1]
    context = _context(text, snapshot)
    unknown = list(dict.fromkeys(word for word, _, _ in suspects))[:MOST_UNKNOWN_WORDS]
    meant = {word: _likeliest(word, context, snapshot) for word in unknown}
    pieces: list[str] = []
    changes, done = {}, 0
    for word, start, end in suspects:
        if replacement := meant.get(word):
            typed = text[start:end]
            changes[typed] = _in_case_of(typed, replacement)
            pieces += text[done:start], changes[typed]
            done = end
    return Correction("".join(pieces) + text[done:], list(changes.items())) if changes else None


def _plain_words(text: str, snapshot: Snapshot) -> Iterator[Token]:
    """The words that are no stop word, number, acronym, prefix search or part of an identifier or address."""
    analyser, has_lower_case = snapshot.analyser, text != text.upper()
    for chunk in _CHUNK.finditer(text):
        if not _CODE_SIGN.search(chunk[0]):
            for written, start, end in tokens(chunk[0]):
                word = analyser.without_elision(written)
                start += len(written) - len(word)
                typed = chunk[0][start:end]
                is_name = _CAMEL_CASE.search(typed) or (has_lower_case and typed[:2].isupper())
                is_plain = _PLAIN_WORD.fullmatch(word) and word not in analyser.stop_words
                if SHORTEST_WORD <= len(word) <= LONGEST_WORD and is_plain and not is_name:
                    yield word, chunk.start() + start, chunk.start() + end


def _absent(found: list[Token], snapshot: Snapshot) -> list[Token]:
    """The words that no live document has. Most queries have none, and are settled without the lexicons."""
    for segment in snapshot.segments:
        if found:
            found = list(compress(found, ~segment.holds([word for word, _, _ in found])))
    for segment in snapshot.segments:
        if found:
            numbers = lexicon_of(segment).words.find([word for word, _, _ in found]).tolist()
            found = [token for token, number in zip(found, numbers, strict=True) if number == ABSENT]
    return found


def _context(text: str, snapshot: Snapshot) -> list[str]:
    """The rarest terms of the text that the index has."""
    terms = sorted({snapshot.analyser.terms(word)[0] for word in words(text)})
    counted = sorted(zip(document_frequencies(terms, snapshot).tolist(), terms, strict=True))
    return [term for frequency, term in counted if frequency and term[0] != STOP_MARK][:MOST_CONTEXT_TERMS]


def _likeliest(word: str, context: Sequence[str], snapshot: Snapshot) -> str | None:
    """The word that was meant, or None if that is more likely to be `word` itself."""
    analyser = snapshot.analyser
    (term,) = analyser.terms(word)
    (stem_frequency,) = document_frequencies([term], snapshot).tolist()
    if stem_frequency and analyser.language != DEFAULT_LANGUAGE:  # where unseen inflections are the rule
        return None
    limit = min(COST_PER_LETTER * len(word), HIGHEST_COST_WITH_STEM if stem_frequency else HIGHEST_COST)
    near = [one for one in candidates(word, snapshot, limit) if not _differs_by_prefix(word, one.word)]
    if analyser.language != DEFAULT_LANGUAGE:
        near = [one for one in near if not _differs_by_ending(word, one.word)]
    scores = {other: FREQUENCY_WEIGHT * math.log(count - DISCOUNT) - cost for other, count, cost in near}
    if not scores:
        return None
    context = [other for other in context if other != term]
    finalists = sorted(scores, key=lambda other: (-scores[other], other))[:FINALISTS]
    for other in finalists:
        scores[other] += _support(analyser.terms(other)[0], context, snapshot)
    best = max(finalists, key=scores.__getitem__)
    cost = next(one.cost for one in near if one.word == best)
    if is_compound(word, best, cost, snapshot):
        return None
    as_typed = novelty(word, snapshot)
    if stem_frequency:  # it may be a new form of a known word
        if analyser.terms(best)[0] == term and best[-1] != word[-1]:
            return None
        as_form = FREQUENCY_WEIGHT * math.log(stem_frequency) - NEW_FORM_COST
        as_typed = max(as_typed, as_form + _support(term, context, snapshot))
    is_plain_slip = cost <= PLAIN_SLIP and not stem_frequency and len(word) >= USUAL_LENGTH
    return best if scores[best] > as_typed + (0 if is_plain_slip else _margin(word, snapshot)) else None


def _margin(word: str, snapshot: Snapshot) -> float:
    """By how much a correction must beat the word as typed. Short words have more real neighbours."""
    margin = min(MARGIN_WEIGHT * math.log(max(AMPLE_WORDS / snapshot.word_count, 1)), HIGHEST_MARGIN)
    return margin * USUAL_LENGTH / len(word)


def _differs_by_prefix(one: str, other: str) -> bool:
    """As "orthodox" and "unorthodox" do. That is seldom a slip, and often the opposite meaning."""
    return abs(len(one) - len(other)) > 1 and (one.endswith(other) or other.endswith(one))


def _differs_by_ending(one: str, other: str) -> bool:
    """As inflections do. A letter too many or too few before the last is a slip."""
    stem = max(len(one), len(other)) - ENDING
    return one[:stem] == other[:stem] and (len(one) == len(other) or one[-1] != other[-1])


def _support(term: str, context: Sequence[str], snapshot: Snapshot) -> float:
    """The log of how much likelier the term is in documents with the context's terms than elsewhere."""
    others = [other for other in context if other != term]
    if not others or term[0] == STOP_MARK:
        return 0.0
    own, *frequencies = document_frequencies([term, *others], snapshot).tolist()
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


def _in_case_of(typed: str, word: str) -> str:
    return word.upper() if typed.isupper() else word.capitalize() if typed[0].isupper() else word
