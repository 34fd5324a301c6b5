"""Takes the comments out of BibTeX, with any entries in them. The parser would read those entries."""

import re
from collections.abc import Iterable, Iterator

BLOCK_START = re.compile(r"\s*@\w+\s*[{(]")

_MARK = re.compile(r'\\.|@(\w+)[ \t]*[{(]|(?i:@comment\b)|[{}"%)]')


def without_comments(lines: Iterable[str], faults: list[str]) -> Iterator[str]:
    """Each line, less what is in `@comment` or after a `%` that is outside all values."""
    depth, closer, is_quoted = 0, "}", False  # an entry's fields are at depth 1
    comment = 0  # the line of the open `@comment`
    for number, line in enumerate(lines, 1):
        if not comment and BLOCK_START.match(line):  # the entry before may not have been closed
            depth, is_quoted = 0, False
        kept, start, end = "", 0, len(line)
        for mark in _MARK.finditer(line):
            sign, at = mark[0], mark.start()
            if not depth:
                if mark[1]:
                    depth, closer = 1, "}" if sign[-1] == "{" else ")"
                    if mark[1].lower() == "comment":
                        kept, comment = kept + line[start:at], number
                elif sign[0] in "%@":
                    end = at
                    break
            elif sign[0] == "\\":
                continue
            elif sign[-1] == "{":
                depth += 1
            elif depth > 1:
                depth -= sign == "}"
            elif sign == closer and not is_quoted:
                depth, start, comment = 0, mark.end() if comment else start, 0
            elif sign == '"' and not comment:
                is_quoted = not is_quoted
            elif sign == "%" and not (comment or is_quoted or _is_in_key(line, at)):
                end = at
                break
        kept += "" if comment else line[start:end]
        yield kept if kept.endswith("\n") else f"{kept}\n"
    if comment:
        faults.append(f"The @comment at line {comment} is never closed, and hides the rest. Close its brace.")


def _is_in_key(line: str, at: int) -> bool:
    return line[at - 1 : at].isalnum() and line[at + 1 : at + 2].isalnum()
