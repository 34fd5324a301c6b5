"""Splits any string into clauses. What does not read as an operator is plain words."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from enum import Enum, auto

QUOTES = '"“”„‟«»＂'
QUOTE = re.compile(f"[{QUOTES}]")
REQUIRED, EXCLUDED = "+", "-"

_HINT = re.compile(rf"[{QUOTES}:*+-](?<!\S[+-])")
_PIECE = re.compile(
    rf"""(?=\S)(?P<sign>[+-](?=[^\W_]|[({QUOTES}]))? \(*+
    (?:(?P<field>[^\s:{QUOTES}]++):(?=\S)(?P<relation>[<>]=?|=)?)?
    (?:[{QUOTES}](?P<quoted>[^{QUOTES}]*+)[{QUOTES}]\)* | (?P<bare>\S*))""",
    re.VERBOSE,
)
_PREFIX = re.compile(r"\w[\w.-]+\*")


class Kind(Enum):
    WORD = auto()
    PHRASE = auto()
    PREFIX = auto()


@dataclass(frozen=True)
class Atom:
    """A word, phrase or prefix, without its marks. With a `field`, it is a filter."""

    kind: Kind
    text: str
    start: int  # in the query, with sign, field and quotes
    end: int
    field: str = ""
    relation: str = ""  # <, <=, >, >= or =, after the field's colon


@dataclass(frozen=True)
class Clause:
    """Alternatives joined by OR, most often just one, under the sign of the first."""

    sign: str
    atoms: list[Atom]

    @property
    def binds(self) -> bool:
        """Whether it restricts the hits. A lone word or prefix only adds to their scores."""
        first = self.atoms[0]
        return bool(self.sign or first.field or first.kind is Kind.PHRASE or len(self.atoms) > 1)


def may_hold_operators(query: str) -> bool:
    """False for most plain queries, at a fraction of the cost of parsing."""
    return "OR" in query or _HINT.search(query) is not None


def parse(query: str, is_field: Callable[[str], bool], is_literal: Callable[[str], bool]) -> list[Clause]:
    """The clauses, in order. `is_literal` says whether the collection holds a word such as `-la`."""
    has_or = not query.replace("OR", "").isupper()
    clauses: list[Clause] = []
    for match in _PIECE.finditer(query):
        clause = _read_piece(match, is_field, is_literal)
        if has_or and len(clauses) > 1 and _is_alternative(query, clauses[-2], clauses[-1], clause):
            clauses.pop()
            clauses[-1].atoms.extend(clause.atoms)
        else:
            clauses.append(clause)
    return clauses


def _read_piece(
    match: re.Match[str], is_field: Callable[[str], bool], is_literal: Callable[[str], bool]
) -> Clause:
    sign, field, relation = match["sign"] or "", (match["field"] or "").lower(), match["relation"] or ""
    text = match["quoted"] or match["bare"] or ""
    if match["bare"] and "(" not in text:
        text = text.rstrip(")")
    is_option = sign == EXCLUDED and not field and match["bare"] and is_literal(match[0])
    if not text.strip() or is_option or (field and not is_field(field)):
        return Clause("", [Atom(Kind.WORD, match[0], *match.span())])
    kind = Kind.PHRASE if match["quoted"] else Kind.WORD
    if kind is Kind.WORD and _PREFIX.fullmatch(text):
        kind, text = Kind.PREFIX, text[:-1]
    return Clause(sign, [Atom(kind, text, *match.span(), field, relation)])


def _is_alternative(query: str, left: Clause, middle: Clause, right: Clause) -> bool:
    """OR joins two filters or two pieces of text."""
    return (
        query[middle.atoms[0].start : middle.atoms[-1].end] == "OR"
        and right.sign != EXCLUDED
        and bool(left.atoms[0].field) == bool(right.atoms[0].field)
    )
