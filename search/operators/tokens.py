"""Cuts any string into atoms, brackets and the words AND, OR and NOT. What is no operator is plain text."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from enum import Enum, auto

from semplex.search.operators.literals import has_signs

QUOTES = '"“”„‟«»＂'
QUOTE = re.compile(f"[{QUOTES}]")
REQUIRED, EXCLUDED = "+", "-"
AND, OR, NOT = CONNECTIVES = "AND", "OR", "NOT"

_HINT = re.compile(rf"[{QUOTES}:*+-](?<![^\s(][+-])")
_SIGN = rf"(?<!\((?=[+-](?:\d|[^\s(){QUOTES}]*+(?<=,)|\w++\))))[+-]"  # not in `(-1, 2)` or `(-v)`
_FIELD = rf"(?P<field>[^\s:(){QUOTES}][^\s:{QUOTES}]*+):"
_TOKEN = re.compile(
    rf"""(?=\S)(?: (?P<closing>\)[.,;:?!]*+) | (?P<connective>AND|OR|NOT)(?=[({QUOTES}]) |
    (?P<sign>{_SIGN}(?=[^\W_]|[({QUOTES}]))? (?:{_FIELD}(?=\S)(?P<relation>[<>]=?|=)?)?
    (?: (?P<opening>\() | [{QUOTES}](?P<quoted>[^{QUOTES}]*+)[{QUOTES}] | (?P<bare>\S*) ))""",
    re.VERBOSE,
)
_BRACKET = re.compile(r"[()]")
_PREFIX = re.compile(r"\w[\w.-]+\*")


class Kind(Enum):
    WORD = auto()
    PHRASE = auto()
    LITERAL = auto()  # a phrase with signs such as `:=`, which only the stored text has
    PREFIX = auto()
    OPENING = auto()
    CLOSING = auto()


@dataclass(frozen=True)
class Atom:
    """A word, phrase, prefix or bracket, without its marks. With a `field`, it is a filter."""

    kind: Kind
    text: str
    start: int  # in the query, with sign, field and quotes
    end: int
    field: str = ""
    relation: str = ""  # <, <=, >, >= or =, after the field's colon
    sign: str = ""


def may_hold_operators(query: str) -> bool:
    """False for most plain queries, at a fraction of the cost of parsing."""
    return OR in query or AND in query or NOT in query or _HINT.search(query) is not None


def scan(query: str, is_field: Callable[[str], bool], is_literal: Callable[[str], bool]) -> Iterator[Atom]:
    """In order. `is_literal` says whether the collection holds a word such as `-la`."""
    at = 0
    while match := _TOKEN.search(query, at):
        atom = _read(match, is_field, is_literal)
        yield atom
        at = atom.end


def _read(match: re.Match[str], is_field: Callable[[str], bool], is_literal: Callable[[str], bool]) -> Atom:
    start, end = match.span()
    if match["closing"] or match["connective"]:
        return Atom(Kind.CLOSING if match["closing"] else Kind.WORD, match[0], start, end)
    sign, field, relation = match["sign"] or "", (match["field"] or "").lower(), match["relation"] or ""
    text = match["quoted"] or ""
    if match["bare"]:
        size = _size_within_brackets(match[0])
        text, end = match.string[match.start("bare") : start + size], start + size
    plain = Atom(Kind.WORD, match.string[start:end], start, end)
    if field and not is_field(field):
        return plain
    if match["opening"]:
        return Atom(Kind.OPENING, "", start, end, field, relation, sign)
    if not text.strip() or (sign == EXCLUDED and not field and match["bare"] and is_literal(plain.text)):
        return plain
    kind = Kind.WORD
    if match["quoted"]:
        kind = Kind.LITERAL if has_signs(text) else Kind.PHRASE
    elif _PREFIX.fullmatch(text):
        kind, text = Kind.PREFIX, text[:-1]
    return Atom(kind, text, start, end, field, relation, sign)


def _size_within_brackets(piece: str) -> int:
    """Up to the first closing bracket that the piece has not opened itself, as `f(x)` does."""
    depth = 0
    for bracket in _BRACKET.finditer(piece):
        depth += 1 if bracket[0] == "(" else -1
        if depth < 0:
            return bracket.start()
    return len(piece)
