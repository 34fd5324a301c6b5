"""Plain text."""

import re

from semplex.corpora.document import Document
from semplex.corpora.files.decoding import decode
from semplex.corpora.passages import split_lines, without_colours

LONGEST_TITLE = 100  # and heading

_RULE = re.compile(r" *([=\-~^*#_+])\1{2,}")
_NUMBERED = re.compile(r" {0,3}(?:(\d{1,2}(?:\.\d{1,2})+)\.?|(\d{1,2}|[IVX]{1,5})\.) +(?=[^\W\d_])")
_WORD = re.compile(r"[^\W_]")


def read(data: bytes, url: str) -> Document:
    """The title is the first line, if that is short, stands alone and does not end like a sentence."""
    lines = [line.rstrip() for line in without_colours(decode(data)).split("\n")]
    headings = _take_underlined(lines)
    passages = split_lines(lines, headings | _numbered(lines, headings))
    opening = passages[0].text.partition("\n\n")[0].rstrip("=-\n") if passages else ""
    is_title = len(opening) <= LONGEST_TITLE and "\n" not in opening and not opening.endswith((".", ",", ":"))
    return Document(url, opening if is_title else "", passages)


def _take_underlined(lines: list[str]) -> dict[int, str]:
    """The headings that have a rule below them, and perhaps one above. The rules are blanked."""
    headings = {}
    for below in [place for place, line in enumerate(lines) if place and _RULE.fullmatch(line)]:
        heading, above = lines[below - 1].strip(), lines[below - 2] if below > 1 else ""
        opens_paragraph = not above or _RULE.fullmatch(above)
        if opens_paragraph and _is_like_heading(heading) and "   " not in heading:  # as over a table
            headings[below - 1] = lines[below - 1] = heading
            lines[below] = ""
            if above:
                lines[below - 2] = ""
    return headings


def _numbered(lines: list[str], underlined: dict[int, str]) -> dict[int, str]:
    """Lines such as `2.1 Methods` that open a paragraph. Neighbours of one depth are items of a list."""
    filled = [place for place, line in enumerate(lines) if line]
    numbers = [None, *(_NUMBERED.match(lines[place]) for place in filled), None]
    headings = {}
    for rank, place in enumerate(filled[:-1], 1):
        if (number := numbers[rank]) and place not in underlined:
            line, neighbours = lines[place], (numbers[rank - 1], numbers[rank + 1])
            stands_alone = not lines[place + 1] and not (place and lines[place - 1])
            is_item = any(other and _depth(other) == _depth(number) for other in neighbours)
            if stands_alone and not is_item and _is_like_heading(line) and not line[number.end()].islower():
                headings[place] = line.strip()
    return headings


def _depth(number: re.Match[str]) -> int:
    return (number[1] or "").count(".")


def _is_like_heading(line: str) -> bool:
    return len(line) <= LONGEST_TITLE and not line.endswith((".", ",", ";")) and bool(_WORD.search(line))
