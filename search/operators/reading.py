"""Reads a query against one snapshot: the words that score, and the documents that may be hits."""

from dataclasses import replace
from functools import partial

import numpy as np
from msgspec import Struct

from semplex.core.kernel import Array
from semplex.indexer.snapshot import Snapshot
from semplex.indexer.text.analyser import STOP_MARK, whole_of, words
from semplex.search.operators.clauses import (
    BESIDE,
    Clause,
    Group,
    atoms_of,
    binds,
    count_operators,
    is_lenient,
    is_quoted_sign,
    is_searchable,
)
from semplex.search.operators.filters import is_field
from semplex.search.operators.literals import Literal
from semplex.search.operators.matching import Matcher, holders
from semplex.search.operators.quotes import Phrase, Quote
from semplex.search.operators.syntax import DEEPEST, TooDeepError, parse
from semplex.search.operators.text import completions, holding_literal
from semplex.search.operators.tokens import AND, EXCLUDED, QUOTES, Atom, Kind, may_hold_operators
from semplex.search.retrieval.bag import bag_of_terms
from semplex.search.retrieval.bm25 import Terms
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
    lists_rest: bool = False  # allowed documents without the terms are hits too, as for `wing OR "->"`
    quotes: tuple[Quote, ...] = ()  # quoted words and signs that documents have
    optional: str | None = None  # the words that a hit may lack, if they are not all of `text`
    prefixes: tuple[tuple[str, tuple[str, ...]], ...] = ()  # that a hit may lack, with their completions
    unfiltered: str | None = None  # the query without its filters, if it has any


def read_query(query: str, searcher: Searcher, operators: bool, varied: bool = False) -> Reading:
    snapshot, bm25, notices = searcher.snapshot, searcher.bm25, []
    if operators and may_hold_operators(query):
        try:
            clauses = parse(query, partial(is_field, snapshot), partial(_is_literal, searcher))
        except TooDeepError:
            clauses = []
            notices.append(f"Brackets nest more than {DEEPEST} deep, so the query was read as plain text.")
        count = sum(map(count_operators, clauses))
        if count > MOST_OPERATORS:
            notices.append(
                f"The query has more than {MOST_OPERATORS} operators, so it was read as plain text."
            )
        elif count:
            return _Reader(query, searcher, varied).read(clauses)
    terms, allowed = bm25.look_up(bag_of_terms(words(query), snapshot.analyser)), snapshot.live
    if operators and terms.names and terms.names[0][0] == STOP_MARK:
        allowed, quotes = _prefer_phrase(snapshot, query, allowed)
        return Reading(query, terms, allowed, notices, [(0, len(query))], quotes=quotes)
    return Reading(query, terms, allowed, notices, [(0, len(query))])


class _Reader:
    """Gathers what each clause adds to the reading."""

    def __init__(self, query: str, searcher: Searcher, varied: bool) -> None:
        self._query, self._bm25, self._snapshot = query, searcher.bm25, searcher.snapshot
        self._allowed = self._snapshot.live.copy()
        self._matcher = Matcher(query, searcher, varied)
        self._notices = self._matcher.notices
        self._loose: list[Atom] = []
        self._text: list[str] = []
        self._optional: list[str] = []
        self._bag: dict[str, float] = {}
        self._titles: list[Atom] = []
        self._quotes: list[Quote] = []
        self._unbound: list[str] = []  # quoted or joined words that fell back to being optional
        self._prefixes: dict[str, tuple[str, ...]] = {}
        self._is_filtered = self._lists_rest = False
        self._has_missed = False  # signs were sought that no document has, so filters list nothing

    def read(self, clauses: list[Clause]) -> Reading:
        for clause in clauses:
            self._obey(clause)
        optional = bag_of_terms(words(" ".join(self._optional)), self._snapshot.analyser)
        only_stop_words = all(term[0] == STOP_MARK for term in optional)
        if not (self._bag and only_stop_words):
            self._add(optional)
            if optional and only_stop_words:
                self._allowed, quotes = _prefer_phrase(
                    self._snapshot, " ".join(self._optional), self._allowed
                )
                self._quotes += quotes
        if not self._bag:
            for atom in self._titles:
                self._score(atom)
        if not (self._bag or self._is_filtered or self._notices):
            self._notices.append("The query has nothing to look for. Add a word or a filter.")
        is_listing = self._is_filtered and not (self._bag or self._has_missed)
        return Reading(
            text=" ".join(self._text),
            terms=self._bm25.look_up(self._bag),
            allowed=self._allowed,
            notices=list(dict.fromkeys(self._notices)),
            loose=_stretches(self._query, self._loose),
            is_listing=is_listing,
            lists_rest=self._lists_rest and not is_listing,
            quotes=tuple(self._quotes),
            optional=" ".join(self._optional + self._unbound),
            prefixes=tuple(self._prefixes.items()),
            unfiltered=_without_filters(self._query, clauses),
        )

    def _obey(self, clause: Clause) -> None:
        if isinstance(clause, Group) and not clause.sign and clause.joint == BESIDE:
            for part in clause.parts:
                self._obey(part)
        elif isinstance(clause, Group) and not clause.sign and clause.joint == AND:
            self._obey_all(clause)
        elif isinstance(clause, Atom) and not binds(clause):
            self._offer(clause)
        else:
            self._require(clause)

    def _obey_all(self, group: Group) -> None:
        """Signs and filters bind each for itself, so they hold even if no document has all the words."""
        lenient = [part for part in group.parts if is_lenient(part)]
        if lenient:
            self._require(Group(AND, lenient, lenient[0].start, lenient[-1].end))
        for part in group.parts:
            if not is_lenient(part):
                self._require(part)

    def _offer(self, atom: Atom) -> None:
        """A lone word or prefix only adds to the scores."""
        if atom.kind is Kind.PREFIX:
            self._prefixes[f"{atom.text}*"] = self._score(atom)
            return
        self._loose.append(atom)
        if is_searchable(atom):
            self._text.append(atom.text)
            self._optional.append(atom.text)

    def _require(self, clause: Clause) -> None:
        if (marks := self._matcher.marks(clause)) is None:
            return
        atoms, typed = list(atoms_of(clause)), self._matcher.typed(clause)
        wanted = [atom for atom, is_negated in atoms if not is_negated and is_searchable(atom)]
        sought = [atom for atom in wanted if not atom.field]
        if marks.any() or not is_lenient(clause):
            self._allowed &= marks
            self._is_filtered |= bool(wanted) or any(atom.field for atom, _ in atoms)
            self._lists_rest |= bool(sought) and (isinstance(clause, Group) or is_quoted_sign(clause))
            self._quotes += [Literal.of(atom.text) for atom in wanted if is_quoted_sign(atom)]
            self._quotes += [self._phrase(atom) for atom in sought if _is_phrase(atom)]
            if wanted and not marks.any():
                self._notices.append(f"No document matches {typed}.")
        elif not any(words(atom.text) for atom in sought):
            self._notices.append(f"No document has {typed}.")
            self._has_missed = True
        elif (phrase := self._without_signs(clause)) is not None:
            self._notices.append(f"No document has {typed}, so it was searched without its signs.")
            self._allowed &= phrase
            self._quotes += map(self._phrase, sought)
        else:
            self._notices.append(f"No document has {typed}, so its words were searched.")
            self._unbound += [atom.text for atom in sought if atom.kind is not Kind.PREFIX]
        if all(atom.field == "title" for atom, _ in atoms):
            self._titles += wanted
        self._loose += [] if clause.sign else sought
        for atom in sought:
            self._score(atom)

    def _without_signs(self, clause: Clause) -> Array | None:
        """Marks the documents with the words of quoted signs in a row, if there are any."""
        if isinstance(clause, Group) or clause.kind is not Kind.LITERAL:
            return None
        marks = holders(self._snapshot, replace(clause, kind=Kind.PHRASE))
        return marks if marks.any() else None

    def _phrase(self, atom: Atom) -> Phrase:
        return Phrase(atom.text, self._snapshot.analyser)

    def _score(self, atom: Atom) -> tuple[str, ...]:
        """Returns the terms that it adds."""
        if not words(atom.text):
            return ()
        self._text.append(atom.text)
        found = (
            completions(self._snapshot, atom.text, MOST_COMPLETIONS + 1) if atom.kind is Kind.PREFIX else []
        )
        if len(found) > MOST_COMPLETIONS:
            self._notices.append(f"{atom.text}* stands for its {MOST_COMPLETIONS} commonest words only.")
        if found:  # each weighs as much as the commonest, or the rarest completion would decide the ranking
            idf = self._bm25.idf(np.array([count for _, count in found])).tolist()
            bag = {term: idf[0] / idf[i] for i, (term, _) in enumerate(found[:MOST_COMPLETIONS])}
        else:
            bag = bag_of_terms(words(atom.text), self._snapshot.analyser)
        self._add(bag)
        return tuple(bag)

    def _add(self, bag: dict[str, float]) -> None:
        for term, weight in bag.items():
            self._bag[term] = self._bag.get(term, 0) + weight


def _is_phrase(atom: Atom) -> bool:
    """One word in quotes is found as any word is."""
    return atom.kind is Kind.PHRASE and len(words(atom.text)) > 1


def _stretches(query: str, atoms: list[Atom]) -> list[tuple[int, int]]:
    """Those of the plain words. Neighbours share one, as they are each other's context."""
    found: list[tuple[int, int]] = []
    for atom in sorted(atoms, key=lambda atom: atom.start):
        if atom.kind is Kind.WORD and not atom.sign and set(QUOTES).isdisjoint(atom.text):
            is_next = found and not query[found[-1][1] : atom.start].strip()
            found.append((found.pop()[0] if is_next else atom.start, atom.end))
    return found


def _without_filters(query: str, clauses: list[Clause]) -> str | None:
    """A clause of filters alone is cut out, as a facet put it in. Words in the title are no filter here."""
    rest = query
    for clause in reversed(clauses):
        if all(atom.field not in ("", "title") for atom, _ in atoms_of(clause)):
            rest = rest[: clause.start] + rest[clause.end :]
    return None if rest == query else rest.strip()


def _prefer_phrase(snapshot: Snapshot, stop_words: str, allowed: Array) -> tuple[Array, tuple[Quote, ...]]:
    """Stop words alone, as in `the who`, are a phrase if any allowed document has it."""
    exact = allowed & holders(snapshot, Atom(Kind.PHRASE, stop_words, 0, 0))
    return (exact, (Phrase(stop_words, snapshot.analyser),)) if exact.any() else (allowed, ())


def _is_literal(searcher: Searcher, text: str) -> bool:
    """Whether a live document has an option such as `-la`, or words in capitals such as `NOT READY`."""
    if text.startswith(EXCLUDED):
        whole = whole_of("".join(words(text)[:1]))
        return bool(whole and searcher.bm25.look_up({whole: 1.0}).frequencies[0])
    atom, literal = Atom(Kind.LITERAL, text, 0, 0), Literal.of(text, in_any_case=False)
    return any(
        (holding_literal(segment, atom, literal, searcher.snapshot.analyser) & segment.live).any()
        for segment in searcher.snapshot.segments
    )
