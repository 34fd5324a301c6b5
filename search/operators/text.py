"""Finds the documents that hold a word, a phrase or a prefix, anywhere or in the title."""

from collections import Counter
from dataclasses import replace

import numpy as np

from semplex.core.kernel import Array
from semplex.core.ragged import Ragged
from semplex.indexer.segments.content import TITLE
from semplex.indexer.segments.phrases import find_phrases
from semplex.indexer.segments.segment import Segment
from semplex.indexer.snapshot import Snapshot
from semplex.indexer.text.analyser import Analyser, fold, is_stressed, whole_of, words
from semplex.knowledge.sample import JOINED, PUNCTUATION
from semplex.search.operators.literals import Literal
from semplex.search.operators.tokens import Atom, Kind


def holding(segment: Segment, atom: Atom, analyser: Analyser) -> Array:
    """Marks the rows, deleted ones too, that hold the atom."""
    if atom.kind is Kind.LITERAL:
        return holding_literal(segment, atom, Literal.of(atom.text), analyser)
    marks, postings = np.zeros(len(segment), bool), segment.postings
    if atom.kind is Kind.PREFIX:
        terms = _terms_with_prefix(segment, atom.text)
    elif len(phrase := words(atom.text)) == 1 and not _option(phrase[0]):
        term = analyser.terms(phrase[0])[-1 if is_stressed(phrase[0]) else 0]
        terms = postings.terms.find([term])
        terms = terms[terms >= 0]
    else:
        marks[_rows(segment, phrase_starts(segment, phrase, analyser), atom)] = True
        return marks
    if atom.field:
        marks[_rows(segment, postings.positions.take(terms).values, atom)] = True
    else:
        marks[postings.documents.take(terms).values] = True
    return marks


def holding_literal(segment: Segment, atom: Atom, literal: Literal, analyser: Analyser) -> Array:
    """Only the rows that have the atom's words in a row are read."""
    marks, parts = np.ones(len(segment), bool), segment.content.parts
    if words(atom.text):
        marks = holding(segment, replace(atom, kind=Kind.PHRASE), analyser)
    rows = np.flatnonzero(marks)
    ends = parts[rows] + TITLE + 1 if atom.field else parts[rows + 1]
    marks[rows] = literal.held_by(segment.content, parts[rows], ends)
    return marks


def completions(snapshot: Snapshot, prefix: str, most: int) -> list[tuple[str, int]]:
    """The commonest terms of the words with a prefix, and their document frequencies."""
    counts: Counter[str] = Counter()
    for segment in snapshot.segments:
        terms = _terms_with_prefix(segment, prefix)
        for term, count in zip(terms.tolist(), segment.document_frequencies[terms].tolist(), strict=True):
            counts[segment.postings.terms[term]] += count
    return sorted((+counts).items(), key=lambda item: (-item[1], item[0]))[:most]


def _terms_with_prefix(segment: Segment, prefix: str) -> Array:
    """Words are compared as written, so `runn*` finds "running". `os.pa*` finds whole identifiers."""
    postings, folded = segment.postings, fold(prefix)
    if not folded.isalnum() or len(words(prefix)) > 1:
        return postings.terms.starting_with(folded.encode())
    return np.unique(postings.word_terms[segment.content.stream.table.starting_with(folded.encode()), 0])


def phrase_starts(segment: Segment, phrase: list[str], analyser: Analyser) -> Array:
    """A phrase may span punctuation but no paragraph break. An identifier's parts must be joined."""
    postings, gaps = segment.postings, np.full(len(phrase), PUNCTUATION, np.uint8)
    for place, word in enumerate(phrase):
        gaps[place + 1 : place + len(words(whole_of(word)))] = JOINED
    terms = postings.terms.find([analyser.terms(word)[0] for word in phrase])
    starts = find_phrases(segment, Ragged(terms, np.array([0, len(terms)])), gaps).values
    for place, word in enumerate(phrase):
        if option := _option(word):
            wholes = postings.word_terms[segment.content.stream.codes[starts + place], 1]
            starts = starts[(wholes >= 0) & (wholes == postings.terms.find([option])[0])]
    return starts


def _option(word: str) -> str:
    """The whole of a word such as `--verbose`, which its parts alone do not match; otherwise nothing."""
    whole = whole_of(word)
    return whole if whole.startswith("-") else ""


def _rows(segment: Segment, positions: Array, atom: Atom) -> Array:
    rows, content = segment.content.rows_at(positions), segment.content
    if atom.field:
        return np.asarray(rows[positions < content.bounds[rows] + content.title_sizes(rows)])
    return rows
