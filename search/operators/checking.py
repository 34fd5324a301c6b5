"""Checks a filter that was given apart from the query, where it cannot be meant as text."""

from functools import partial

from semplex.core.errors import SemplexError
from semplex.core.limits import check_length
from semplex.indexer.snapshot import Snapshot
from semplex.search.operators.citations import CITED_BY, CITES
from semplex.search.operators.clauses import atoms_of
from semplex.search.operators.columns import columns_of
from semplex.search.operators.filters import BUILT_IN, UnreadableFilterError, is_field, read_filter
from semplex.search.operators.syntax import DEEPEST, TooDeepError, parse
from semplex.search.operators.tokens import QUOTE, Atom, Kind, scan

LONGEST_ECHO = 80  # characters
MOST_NAMES = 30


def check_filter(text: str, snapshot: Snapshot) -> None:
    """Raises SemplexError unless it is made of filters alone, all of which can be obeyed."""
    check_length(text)
    if cause := _fault(text, snapshot):
        raise SemplexError(f"The filter {text[:LONGEST_ECHO]!r} cannot be used: {cause}.")


def _fault(text: str, snapshot: Snapshot) -> str:
    arguments = text, partial(is_field, snapshot), lambda _: False
    if len(QUOTE.findall(text)) % 2:
        return "a quote is not closed. Close it"
    kinds = [atom.kind for atom in scan(*arguments)]
    if kinds.count(Kind.OPENING) != kinds.count(Kind.CLOSING) or kinds[:1] == [Kind.CLOSING]:
        return "its brackets do not match. Close each one"
    try:
        atoms = [atom for clause in parse(*arguments) for atom, _ in atoms_of(clause)]
    except TooDeepError:
        return f"its brackets nest more than {DEEPEST} deep. Use fewer"
    if not atoms:
        return "it is empty. Write it as in type:pdf"
    return next(filter(None, (_fault_of_atom(atom, snapshot) for atom in atoms)), "")


def _fault_of_atom(atom: Atom, snapshot: Snapshot) -> str:
    if atom.field:
        try:
            read_filter(snapshot, atom)
        except UnreadableFilterError as error:
            return f"{atom.field} needs {error}"
        return ""
    name, colon, _ = atom.text.lstrip("+-").lower()[:LONGEST_ECHO].partition(":")
    if not (name and colon):
        return f'{atom.text[:LONGEST_ECHO]!r} names no field. Write it as in type:pdf or author:"Ada King"'
    if is_field(snapshot, name):
        return f"{name} has no value. Put one right after the colon"
    stored = {one for segment in snapshot.segments for one in columns_of(segment).names if one}
    names = [*sorted(BUILT_IN), *sorted({*stored, CITES, CITED_BY} - BUILT_IN)][:MOST_NAMES]
    return f"the index has no field {name!r}. Choose one such as {', '.join(names)}"
