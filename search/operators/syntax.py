"""Reads any string as clauses, which may nest. An operator that lacks an operand is a plain word.

clauses       alternatives, side by side
alternatives  conjunction (OR conjunction)*
conjunction   operand (AND operand)*
operand       NOT? (atom | "(" clauses ")")
"""

import re
from collections.abc import Callable, Iterator
from dataclasses import replace

from semplex.search.operators.clauses import BESIDE, Clause, Group, atoms_of, is_searchable
from semplex.search.operators.tokens import AND, CONNECTIVES, EXCLUDED, NOT, OR, Atom, Kind, scan

DEEPEST = 20  # brackets within brackets

# NOT belongs to a sentence or to SQL after these words, and before those.
_AUXILIARY = re.compile(r"is|are|was|were|do|does|did|has|have|if|must|shall|should|will|[cw]ould|can|may")
_NEGATED = re.compile(r"(?:NULL|EXISTS?|IN|I?LIKE|BETWEEN|FOUND|ALLOWED|SUPPORTED|IMPLEMENTED)\b")


class TooDeepError(Exception):
    """Brackets nest more than DEEPEST deep."""


def parse(query: str, is_field: Callable[[str], bool], is_literal: Callable[[str], bool]) -> list[Clause]:
    """The clauses, in order. `is_literal` says whether the collection holds `-la`, or `NOT READY`."""
    return _Parser(query, list(_opened(scan(query, is_field, is_literal))), is_literal).clauses(0, None)


def _opened(atoms: Iterator[Atom]) -> Iterator[Atom]:
    """Without the brackets that close nothing."""
    depth = 0
    for atom in atoms:
        if depth or atom.kind is not Kind.CLOSING:
            depth += (atom.kind is Kind.OPENING) - (atom.kind is Kind.CLOSING)
            yield atom


class _Parser:
    def __init__(self, query: str, atoms: list[Atom], is_literal: Callable[[str], bool]) -> None:
        self._query, self._atoms, self._is_literal, self._at = query, atoms, is_literal, 0
        text = "".join(atom.text for atom in atoms if not atom.field and atom.text not in CONNECTIVES)
        self._is_in_capitals = text.isupper()  # filters aside, so that adding one changes nothing else
        self._is_scoped = False  # within `type:(...)`, where capitals are values and not shouting

    def clauses(self, depth: int, scope: Atom | None) -> list[Clause]:
        """Up to the closing bracket, or the end. `scope` is the bracket of `title:(...)`, within one."""
        if depth > DEEPEST:
            raise TooDeepError
        found: list[Clause] = []
        while (atom := self._peek()) and atom.kind is not Kind.CLOSING:
            found.append(self._alternatives(depth, scope))
        self._at += atom is not None
        return found

    def _alternatives(self, depth: int, scope: Atom | None) -> Clause:
        """The sign of the first is that of all."""
        parts = [self._conjunction(depth, scope)]
        while self._is_operator(OR) and _has_operand(parts[-1]) and self._may_alternate(parts[-1], scope):
            self._at += 1
            parts.append(self._conjunction(depth, scope))
        if len(parts) == 1:
            return parts[0]
        first, *rest = parts
        return Group(OR, [replace(first, sign=""), *rest], first.start, rest[-1].end, first.sign)

    def _conjunction(self, depth: int, scope: Atom | None) -> Clause:
        parts = [self._operand(depth, scope)]
        while self._is_operator(AND) and _has_operand(parts[-1]):
            self._at += 1
            parts.append(self._operand(depth, scope))
        return Group(AND, parts, parts[0].start, parts[-1].end) if len(parts) > 1 else parts[0]

    def _operand(self, depth: int, scope: Atom | None) -> Clause:
        first = self._atoms[self._at]
        is_negated = self._is_operator(NOT)
        self._at += 1 + is_negated
        atom = self._atoms[self._at - 1]
        clause: Clause = atom
        if atom.kind is Kind.OPENING:
            self._is_scoped = bool(atom.field or scope)
            parts = self.clauses(depth + 1, atom if atom.field else scope)
            self._is_scoped = scope is not None
            clause = Group(BESIDE, parts, atom.start, self._atoms[self._at - 1].end, atom.sign)
        elif scope and not atom.field:
            clause = replace(atom, field=scope.field, relation=scope.relation)
        return replace(clause, sign=EXCLUDED, start=first.start) if is_negated else clause

    def _peek(self, ahead: int = 0) -> Atom | None:
        return self._atoms[self._at + ahead] if 0 <= self._at + ahead < len(self._atoms) else None

    def _typed(self, ahead: int) -> str:
        atom = self._peek(ahead)
        return self._query[atom.start : atom.end] if atom else ""

    def _is_operator(self, name: str, ahead: int = 0) -> bool:
        """Whether that word comes next, is meant as an operator, and has an operand after it."""
        following = self._peek(ahead + 1)
        if self._typed(ahead) != name or not following:
            return False
        if self._typed(ahead + 1) in CONNECTIVES:
            return name != NOT and self._is_operator(NOT, ahead + 1)
        if self._is_in_capitals and (
            self._query.isupper() or not (self._is_scoped or self._leads_to_filter(ahead + 1))
        ):
            return False
        if name == NOT and self._is_prose(self._typed(ahead - 1), self._typed(ahead + 1)):
            return False
        return following.kind is Kind.OPENING or is_searchable(following)

    def _leads_to_filter(self, ahead: int) -> bool:
        while (atom := self._peek(ahead)) and atom.kind is Kind.OPENING and not atom.field:
            ahead += 1
        return bool(atom and atom.field)

    def _is_prose(self, before: str, after: str) -> bool:
        """Whether NOT between these is part of the text, as in `IS NOT NULL` and `do NOT delete`."""
        if not after[0].isalpha() or ":" in after[:-1]:
            return False
        if _AUXILIARY.fullmatch(before.lower()) or _NEGATED.match(after):
            return True
        return after.isupper() and self._is_literal(f"{NOT} {after.rstrip('.,;:!?')}")

    def _may_alternate(self, left: Clause, scope: Atom | None) -> bool:
        """Without brackets, OR joins two filters or two pieces of text, and no `-word`."""
        right = self._atoms[self._at + 1]
        if right.sign == EXCLUDED:
            return False
        if scope or isinstance(left, Group) or right.kind is Kind.OPENING or self._typed(1) == NOT:
            return True
        return bool(left.field) == bool(right.field)


def _has_operand(clause: Clause) -> bool:
    """False for punctuation, empty brackets, and an operator that was left over."""
    return any(
        is_searchable(atom) and (atom.kind is not Kind.WORD or atom.text not in CONNECTIVES or atom.field)
        for atom, _ in atoms_of(clause)
    )
