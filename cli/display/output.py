"""Writes to the terminal. Results go to standard output, and everything else to standard error."""

import json
import re
import sys
from collections.abc import Iterable

import click

# Control characters, lone surrogates, and the marks that reorder the rest of a line.
UNPRINTABLE = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")


def inert(text: str) -> str:
    """`text` on one line, with a space for each character that a terminal would obey."""
    return UNPRINTABLE.sub(" ", text)


def highlighted(text: str, marks: Iterable[tuple[int, int]]) -> str:
    """`text` made inert, with the spans in `marks` in bold. They must be in order."""
    text, pieces, done = inert(text), [], 0
    for start, end in marks:
        if start >= done:
            pieces += [text[done:start], click.style(text[start:end], bold=True)]
            done = end
    return "".join(pieces) + text[done:]


def print_json(value: object) -> None:
    """One line of ASCII, so that it is safe in any terminal and any pipe."""
    click.echo(json.dumps(value))


def note(message: str) -> None:
    """One line on standard error."""
    print(inert(message), file=sys.stderr)  # a progress display replaces sys.stderr to keep lines whole
