"""Where a reader of one document stops: at what was typed, and never at an expansion.

The words of a quoted phrase count only together.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from semplex.core.errors import SemplexError
from semplex.core.kernel import Array
from semplex.core.strings import ABSENT
from semplex.indexer.segments.content import FIRST_PASSAGE
from semplex.indexer.text.analyser import STOP_MARK, Analyser, is_stressed, tokens, words
from semplex.search.highlight.snippet import Span, find_marks
from semplex.search.operators.clauses import atoms_of, count_operators
from semplex.search.operators.filters import is_field
from semplex.search.operators.literals import Literal, literal_spans
from semplex.search.operators.matching import holders
from semplex.search.operators.reading import MOST_OPERATORS
from semplex.search.operators.syntax import TooDeepError, parse
from semplex.search.operators.text import phrase_starts
from semplex.search.operators.tokens import Atom, Kind
from semplex.search.query import Query
from semplex.search.retrieval.bag import bag_of_terms
from semplex.search.retrieval.bm25 import Terms
from semplex.search.retrieval.occurrences import PASSAGE, Occurrences
from semplex.search.searcher import Searcher


@dataclass(frozen=True)
class Stops:
    passages: list[int]  # those of the document that hold something typed, ascending
    best: int | None  # the first with quoted text, or else the best for the loose words
    analyser: Analyser
    phrases: list[list[str]]  # the words of each
    literals: list[Literal]
    loose: dict[str, float]  # the terms to mark for the words outside quotes, and their weights

    def quoted(self, paragraph: str) -> list[Span]:
        """The matches of quoted text, ascending."""
        spans = literal_spans(paragraph, self.literals)
        found = list(tokens(paragraph)) if self.phrases else []
        terms = [self.analyser.terms(word)[0] for word, _, _ in found]
        for phrase in self.phrases:
            wanted = [self.analyser.terms(word)[0] for word in phrase]
            spans += [
                (found[at][1], found[at + len(wanted) - 1][2])
                for at, term in enumerate(terms)
                if term == wanted[0] and terms[at : at + len(wanted)] == wanted
            ]
        return sorted(spans)

    def matches(self, paragraph: str) -> list[tuple[float, Span]]:
        """Each match with its weight. Quoted text outweighs any word."""
        marks = find_marks(paragraph, self.loose, self.analyser)
        return [(np.inf, span) for span in self.quoted(paragraph)] + [
            (self.loose[term], (start, end)) for start, end, term in marks
        ]


def find_stops(searcher: Searcher, query: Query, id: str) -> Stops:
    """Goes by the postings, so only quoted signs make it read the document's text."""
    snapshot = searcher.snapshot
    if (document := snapshot.find_one(id)) == ABSENT:
        raise SemplexError(f"The index has no document {id!r}. Give the id of a hit.")
    atoms = list(_wanted_atoms(searcher, query.corrected or query.typed))
    if all(atom.kind is Kind.WORD for atom in atoms) and _are_stop_words(query.terms):
        atoms = [Atom(Kind.PHRASE, query.reading.text, 0, 0)]  # as `the who` is searched
    searched = {atom: _as_searched(searcher, atom) for atom in atoms}
    phrases = [words(atom.text) for atom in atoms if searched[atom] is Kind.PHRASE]
    literals = [Literal.of(atom.text) for atom in atoms if searched[atom] is Kind.LITERAL]
    terms = _loose_terms(searcher, query.terms, searched)

    occurrences = Occurrences.find(snapshot, terms, np.array([document], np.int32))
    with_words = occurrences.table[occurrences.table[:, PASSAGE] >= 0, PASSAGE]
    with_quoted = _passages_with(searcher, document, phrases, literals)
    best = None
    if len(with_quoted):
        best = int(with_quoted.min())
    elif len(with_words):
        best = int(occurrences.best_passages(terms.weights)[0][0])

    weights = dict(zip(terms.names, terms.weights.tolist(), strict=True))
    weights = {mark: weights[name] for name, one in terms.variants.items() for mark in one.marks} | weights
    passages = np.union1d(with_words, with_quoted).tolist()
    return Stops(passages, best, snapshot.analyser, phrases, literals, weights)


def _wanted_atoms(searcher: Searcher, text: str) -> Iterator[Atom]:
    """The query's words, prefixes and quoted texts, without filters and exclusions."""
    try:
        clauses = parse(text, partial(is_field, searcher.snapshot), lambda _: False)
    except TooDeepError:  # it was searched as plain text
        return
    for clause in clauses if sum(map(count_operators, clauses)) <= MOST_OPERATORS else ():
        yield from (atom for atom, is_negated in atoms_of(clause) if not (is_negated or atom.field))


def _as_searched(searcher: Searcher, atom: Atom) -> Kind:
    """Quoted text that no document has falls back to a phrase without its signs, and then to its words."""
    if atom.kind is Kind.LITERAL and holders(searcher.snapshot, atom).any():
        return Kind.LITERAL
    phrase = words(atom.text) if atom.kind in (Kind.LITERAL, Kind.PHRASE) else []
    if not phrase or (len(phrase) == 1 and is_stressed(phrase[0])):  # "IT" is a term of its own
        return Kind.WORD
    return Kind.PHRASE if holders(searcher.snapshot, replace(atom, kind=Kind.PHRASE)).any() else Kind.WORD


def _are_stop_words(terms: Terms) -> bool:
    return bool(terms.names) and all(name[0] == STOP_MARK for name in terms.names)


def _loose_terms(searcher: Searcher, terms: Terms, searched: dict[Atom, Kind]) -> Terms:
    """The query's terms, less those that stand only within quotes."""
    inside: set[str] = set()
    outside: set[str] = set()
    for atom, kind in searched.items():
        (outside if kind is Kind.WORD else inside).update(bag_of_terms(words(atom.text), searcher.analyser))
    given = zip(terms.names, terms.given.tolist(), strict=True)
    loose = searcher.bm25.look_up({name: one for name, one in given if name in outside or name not in inside})
    variants = {name: one for name, one in terms.variants.items() if name in loose.names}
    return searcher.bm25.add_variants(loose, variants) if variants else loose


def _passages_with(
    searcher: Searcher, document: int, phrases: list[list[str]], literals: list[Literal]
) -> Array:
    segment, row = searcher.snapshot.locate(document)
    content = segment.content
    parts = np.arange(content.parts[row] + FIRST_PASSAGE, content.parts[row + 1])
    begins, ends = content.stream.starts[parts], content.stream.starts[parts + 1]
    held = np.zeros(len(parts), bool)
    for phrase in phrases:
        starts = phrase_starts(segment, phrase, searcher.analyser)
        held |= np.searchsorted(starts, begins) < np.searchsorted(starts, ends)
    for literal in literals:
        held |= literal.held_by(content, parts, parts + 1)
    return np.flatnonzero(held)
