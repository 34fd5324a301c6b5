"""What BibTeX's values stand for: `@string` macros, months, and parts joined by `#`."""

import re
from collections.abc import Iterator

from semplex.corpora.formats.references.entries import EntryError
from semplex.corpora.records.limits import LONGEST_RECORD

MONTH_NAMES = "January February March April May June July August September October November December"
MONTHS = {name[:3].lower(): name for name in MONTH_NAMES.split()}
MOST_GROWTH = 100  # times what is written; macros that repeat each other could fill any memory

_MARK = re.compile(r'\\.|[{}"#]')


class Macros:
    """The definitions so far. Names count in any case, and one that is not defined stands for itself."""

    def __init__(self) -> None:
        self._values, self._allowance = dict(MONTHS), LONGEST_RECORD

    def __contains__(self, name: str) -> bool:
        return name.lower() in self._values

    def define(self, name: str, written: str, line: int) -> None:
        self._values[name.lower()] = self.expand(written, line)

    def expand(self, written: str, line: int) -> str:
        parts = [self._part(part.strip()) for part in (_split(written) if "#" in written else [written])]
        self._allowance += MOST_GROWTH * len(written)
        self.spend(sum(map(len, parts)), line)
        return "".join(parts)

    def spend(self, characters: int, line: int) -> None:
        """Count text that the file gives without spelling it out."""
        self._allowance -= characters
        if self._allowance < 0 or characters > LONGEST_RECORD:
            raise EntryError(
                f"line {line}: @string and crossref give over {MOST_GROWTH} times the file's own text. "
                "Shorten the values that they repeat."
            )

    def _part(self, part: str) -> str:
        if len(part) > 1 and part[0] + part[-1] in ("{}", '""'):
            return part[1:-1]
        return self._values.get(part.lower(), part)


def _split(written: str) -> Iterator[str]:
    start, depth, is_quoted = 0, 0, False
    for mark in _MARK.finditer(written):
        depth += (mark[0] == "{") - (mark[0] == "}")
        if not depth and mark[0] == '"':
            is_quoted = not is_quoted
        elif not depth and mark[0] == "#" and not is_quoted:
            yield written[start : mark.start()]
            start = mark.end()
    yield written[start:]
