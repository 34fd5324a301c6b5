"""Reads a query against one snapshot: the words that score, and the documents that may be hits."""

import numpy as np
from msgspec import Struct

from semplex.core.kernel import Array
from semplex.indexer.snapshot import Snapshot
from semplex.indexer.text.analyser import STOP_MARK, whole_of, words
from semplex.search.operators.filters import UnreadableFilterError, is_field, read_filter
from semplex.search.operators.syntax import (
    EXCLUDED,
    QUOTES,
    REQUIRED,
    Atom,
    Clause,
    Kind,
    may_hold_operators,
    parse,
)
from semplex.search.operators.text import completions, holding
from semplex.search.retrieval.bag import bag_of_terms
from semplex.search.retrieval.bm25 import Bm25, Terms
from semplex.search.searcher import Searcher

MOST_COMPLETIONS = 64  # of a prefix, that score
MOST_OPERATORS = 100  # each costs a pass over the collection


class Reading(Struct, frozen=True):  # every query makes one, and a dataclass is slow to construct
    text: str  # the positive words, without operators
    terms: Terms
    allowed: Array  # marks the live documents that every clause permits
    notices: list[str]
    loose: list[tuple[int, int]]  # the stretches of the query whose spelling may be corrected
    is_listing: bool = False  # there are filters and no words, so every allowed document is a hit


def read_query(query: str, searcher: Searcher, operators: bool) -> Reading:
    snapshot, bm25, notices = searcher.snapshot, searcher.bm25, []
    if operators and may_hold_operators(query):
        clauses = parse(query, lambda name: is_field(snapshot, name), lambda word: _is_literal(bm25, word))
        count = sum(len(one.atoms) for one in clauses if one.binds or one.atoms[0].kind is Kind.PREFIX)
        if count > MOST_OPERATORS:
            notices.append(
                f"The query has more than {MOST_OPERATORS} operators, so it was read as plain text."
            )
        elif count:
            return _Reader(query, searcher).read(clauses)
    terms, allowed = bm25.look_up(bag_of_terms(words(query), snapshot.analyser)), snapshot.live
    if operators and terms.names and terms.names[0][0] == STOP_MARK:
        allowed = _prefer_phrase(snapshot, query, allowed)
    return Reading(query, terms, allowed, notices, [(0, len(query))])


class _Reader:
    """Gathers what each clause adds to the reading."""

    def __init__(self, query: str, searcher: Searcher) -> None:
        self._query, self._bm25, self._snapshot = query, searcher.bm25, searcher.snapshot
        self._allowed = self._snapshot.live.copy()
        self._notices: list[str] = []
        self._loose: list[tuple[int, int]] = []
        self._text: list[str] = []
        self._optional: list[str] = []
        self._bag: dict[str, float] = {}
        self._titles: list[Atom] = []
        self._is_filtered = False

    def read(self, clauses: list[Clause]) -> Reading:
        for clause in clauses:
            if clause.atoms[0].field:
                self._filter(clause)
            elif clause.sign == EXCLUDED:
                self._allowed &= ~self._marks(clause.atoms)
            else:
                self._seek(clause)
        optional = bag_of_terms(words(" ".join(self._optional)), self._snapshot.analyser)
        only_stop_words = all(term[0] == STOP_MARK for term in optional)
        if not (self._bag and only_stop_words):
            self._add(optional)
            if optional and only_stop_words:
                self._allowed = _prefer_phrase(self._snapshot, " ".join(self._optional), self._allowed)
        if not self._bag:
            for atom in self._titles:
                self._score(atom)
        if not (self._bag or self._is_filtered or self._notices):
            self._notices.append("The query has nothing to look for. Add a word or a filter.")
        terms, is_listing = self._bm25.look_up(self._bag), self._is_filtered and not self._bag
        notices = list(dict.fromkeys(self._notices))
        return Reading(" ".join(self._text), terms, self._allowed, notices, self._loose, is_listing)

    def _filter(self, clause: Clause) -> None:
        try:
            marks = self._marks(clause.atoms)
        except UnreadableFilterError as error:
            self._notices.append(f"{self._typed(clause)} was ignored: it needs {error}.")
            return
        self._is_filtered = True
        self._allowed &= ~marks if clause.sign == EXCLUDED else marks
        if clause.sign != EXCLUDED and not marks.any():
            self._notices.append(f"No document matches {self._typed(clause)}.")
        if clause.sign != EXCLUDED and all(atom.field == "title" for atom in clause.atoms):
            self._titles += clause.atoms

    def _seek(self, clause: Clause) -> None:
        first = clause.atoms[0]
        if not clause.sign:
            for atom in clause.atoms:
                if atom.kind is Kind.WORD and set(QUOTES).isdisjoint(atom.text):
                    self._loosen(atom)
        if not any(words(atom.text) for atom in clause.atoms):
            return
        if not clause.binds and first.kind is Kind.WORD:
            self._text.append(first.text)
            self._optional.append(first.text)
            return
        if clause.binds:
            marks = self._marks(clause.atoms)
            if marks.any():
                self._allowed &= marks
            elif clause.sign == REQUIRED and first.kind is not Kind.PHRASE:
                self._allowed[:] = False
                self._notices.append(f"No document matches {self._typed(clause)}.")
            else:
                self._notices.append(f"No document has {self._typed(clause)}, so its words were searched.")
        for atom in clause.atoms:
            self._score(atom)

    def _score(self, atom: Atom) -> None:
        self._text.append(atom.text)
        found = (
            completions(self._snapshot, atom.text, MOST_COMPLETIONS + 1) if atom.kind is Kind.PREFIX else []
        )
        if len(found) > MOST_COMPLETIONS:
            self._notices.append(f"{atom.text}* stands for its {MOST_COMPLETIONS} commonest words only.")
        if found:  # each weighs as much as the commonest, or the rarest completion would decide the ranking
            idf = self._bm25.idf(np.array([count for _, count in found])).tolist()
            self._add({term: idf[0] / idf[i] for i, (term, _) in enumerate(found[:MOST_COMPLETIONS])})
        else:
            self._add(bag_of_terms(words(atom.text), self._snapshot.analyser))

    def _add(self, bag: dict[str, float]) -> None:
        for term, weight in bag.items():
            self._bag[term] = self._bag.get(term, 0) + weight

    def _loosen(self, atom: Atom) -> None:
        """Neighbouring words share a stretch, as they are each other's context."""
        is_next = self._loose and not self._query[self._loose[-1][1] : atom.start].strip()
        self._loose.append((self._loose.pop()[0] if is_next else atom.start, atom.end))

    def _marks(self, atoms: list[Atom]) -> Array:
        return np.asarray(np.any([_matching(self._snapshot, atom) for atom in atoms], axis=0))

    def _typed(self, clause: Clause) -> str:
        return self._query[clause.atoms[0].start : clause.atoms[-1].end]


def _matching(snapshot: Snapshot, atom: Atom) -> Array:
    """Marks the live documents that match."""
    if atom.field in ("", "title"):
        marks = [holding(segment, atom, snapshot.analyser) for segment in snapshot.segments]
    else:
        marks = list(map(read_filter(snapshot, atom), snapshot.segments))
    return np.asarray(np.concatenate([np.empty(0, bool), *marks]) & snapshot.live)


def _prefer_phrase(snapshot: Snapshot, stop_words: str, allowed: Array) -> Array:
    """Stop words alone, as in `the who`, are a phrase if any allowed document has it."""
    exact = allowed & _matching(snapshot, Atom(Kind.PHRASE, stop_words, 0, 0))
    return exact if exact.any() else allowed


def _is_literal(bm25: Bm25, option: str) -> bool:
    whole = whole_of("".join(words(option)[:1]))
    return bool(whole and bm25.look_up({whole: 1.0}).frequencies[0])
