"""Marks the documents that match a clause, however it nests."""

from dataclasses import replace
from functools import reduce

import numpy as np

from semplex.core.kernel import Array
from semplex.indexer.snapshot import Snapshot
from semplex.search.operators.citations import shadow_notices
from semplex.search.operators.clauses import BESIDE, Clause, Group, is_searchable
from semplex.search.operators.filters import UnreadableFilterError, read_filter
from semplex.search.operators.text import holding
from semplex.search.operators.tokens import AND, EXCLUDED, OR, Atom, Kind
from semplex.search.searcher import Searcher
from semplex.search.variants.lookup import variant_holders


class Matcher:
    """Evaluates the clauses of one query, and notes where it could not take them as typed."""

    def __init__(self, query: str, searcher: Searcher, varied: bool) -> None:
        """With `varied`, a word that is not in quotes also matches its variants."""
        self._query, self._searcher, self._snapshot, self._varied = query, searcher, searcher.snapshot, varied
        self.notices: list[str] = []

    def typed(self, clause: Clause) -> str:
        return self._query[clause.start : clause.end]

    def marks(self, clause: Clause) -> Array | None:
        """The live documents that it permits. None if it asks nothing, as a filter that cannot be read."""
        marks = self._of_atom(clause) if isinstance(clause, Atom) else self._of_group(clause)
        return self._snapshot.live & ~marks if marks is not None and clause.sign == EXCLUDED else marks

    def _of_group(self, group: Group) -> Array | None:
        parts = group.parts
        if group.joint == BESIDE:
            parts = [part for part in parts if not self._is_stop_word(part)] or parts
        if group.joint == OR and any(map(_is_joined, parts)):
            shown = (f"({self.typed(one)})" if _is_joined(one) else self.typed(one) for one in parts)
            self.notices.append(f"AND binds before OR, so this was searched: {' OR '.join(shown)}.")
        found = [marks for marks in map(self.marks, parts) if marks is not None]
        return reduce(np.logical_or if group.joint == OR else np.logical_and, found) if found else None

    def _of_atom(self, atom: Atom) -> Array | None:
        if not is_searchable(atom):
            return None
        if atom.field in ("", "title"):
            marks = holders(self._snapshot, atom)
            if self._varied and atom.kind is Kind.WORD and not atom.field:
                marks[variant_holders(atom.text, self._searcher)] = True
            return marks
        try:
            marks, notices = read_filter(self._snapshot, atom)()
        except UnreadableFilterError as error:
            self.notices.append(f"{self.typed(atom)} was ignored: it needs {error}.")
            return None
        self.notices += notices + shadow_notices(self._snapshot, atom)
        return np.asarray(marks & self._snapshot.live)

    def _is_stop_word(self, clause: Clause) -> bool:
        is_plain = isinstance(clause, Atom) and clause == replace(clause, kind=Kind.WORD, field="", sign="")
        return is_plain and self.typed(clause).lower() in self._snapshot.analyser.stop_words


def holders(snapshot: Snapshot, atom: Atom) -> Array:
    """Marks the live documents that hold a piece of text."""
    marks = [holding(segment, atom, snapshot.analyser) for segment in snapshot.segments]
    return np.asarray(np.concatenate([np.empty(0, bool), *marks]) & snapshot.live)


def _is_joined(clause: Clause) -> bool:
    return isinstance(clause, Group) and clause.joint == AND
