"""A query's clauses: atoms, and groups of clauses."""

from collections.abc import Iterator
from dataclasses import dataclass

from semplex.indexer.text.analyser import words
from semplex.search.operators.tokens import EXCLUDED, REQUIRED, Atom, Kind

BESIDE = ""  # joins the clauses in a pair of brackets

type Clause = Atom | Group


@dataclass(frozen=True)
class Group:
    """With OR, a document must match one of the parts; otherwise all."""

    joint: str
    parts: list[Clause]
    start: int
    end: int
    sign: str = ""


def atoms_of(clause: Clause, is_negated: bool = False) -> Iterator[tuple[Atom, bool]]:
    """Each atom, and whether it is unwanted: under an odd number of exclusions."""
    is_negated ^= clause.sign == EXCLUDED
    if isinstance(clause, Atom):
        yield clause, is_negated
    else:
        for part in clause.parts:
            yield from atoms_of(part, is_negated)


def is_searchable(atom: Atom) -> bool:
    """False for punctuation outside quotes."""
    return bool(atom.field or atom.kind is Kind.LITERAL or words(atom.text))


def binds(atom: Atom) -> bool:
    """Whether it restricts the hits, even on its own."""
    return bool(atom.sign or atom.field or atom.kind in (Kind.PHRASE, Kind.LITERAL))


def is_lenient(clause: Clause) -> bool:
    """Whether it falls back to its words if nothing matches. Filters, exclusions and `+word` never do."""
    if isinstance(clause, Group):
        return not clause.sign and all(map(is_lenient, clause.parts))
    is_quoted = clause.kind in (Kind.PHRASE, Kind.LITERAL)
    return not clause.field and (not clause.sign or (clause.sign == REQUIRED and is_quoted))


def is_quoted_sign(atom: Atom) -> bool:
    return atom.kind is Kind.LITERAL and atom.field in ("", "title")


def count_operators(clause: Clause) -> int:
    if isinstance(clause, Atom):
        return binds(clause) or clause.kind is Kind.PREFIX
    if clause.joint == BESIDE and not clause.sign:
        return sum(map(count_operators, clause.parts))
    return sum(1 for _ in atoms_of(clause))
