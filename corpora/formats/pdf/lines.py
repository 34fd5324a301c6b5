"""The lines of text on a page, and the paragraphs that they make."""

import re
from collections.abc import Container
from itertools import pairwise
from statistics import median
from typing import NamedTuple

from semplex.corpora.formats.pdf.words import HYPHEN

WIDE_SPACING = 1.3  # times the usual distance between lines: a gap between paragraphs
OTHER_SIZE = 1.15  # the ratio of heights from which two lines are in different type
SHORT_LINE = 0.8  # of the usual number of characters: the last line of a paragraph
SENTENCE_ENDS = (".", "!", "?", ":", "。", "”", '"')

_NUMBERING = re.compile(r"^(?:\d+|[A-Z](?=[. ]))(?:\.\d+)*\.? ")


class Line(NamedTuple):
    """A line or a paragraph, with the place and size of its first letter, in points."""

    text: str
    bottom: float  # from the foot of the page
    height: float


def heading_key(text: str) -> str:
    """What a heading on the page and its entry in the outline have in common."""
    return "".join(filter(str.isalnum, _NUMBERING.sub("", text))).casefold()


def join_lines(lines: list[Line], headings: Container[str]) -> list[Line]:
    """The paragraphs of a page. A line whose `heading_key` is in `headings` stands alone."""
    if not lines:
        return []
    drops = [
        drop for above, line in pairwise(lines) if (drop := above.bottom - line.bottom) > line.height / 2
    ]
    spacing = median(drops or [0.0]) / (median(line.height for line in lines) or 1)
    length = median(len(line.text) for line in lines)
    groups = [[lines[0]]]
    for above, line in pairwise(lines):
        at_heading = headings and any(heading_key(it.text) in headings for it in (above, line))
        if not above.text.endswith(HYPHEN) and (at_heading or _is_break(above, line, spacing, length)):
            groups.append([])
        groups[-1].append(line)
    return [group[0]._replace(text=_joined(group)) for group in groups]


def _is_break(above: Line, line: Line, spacing: float, length: float) -> bool:
    """`spacing` is the usual distance between lines, in line heights, and `length` their usual length."""
    lower, taller = sorted((above.height, line.height))
    drop = above.bottom - line.bottom
    if above.text.endswith(SENTENCE_ENDS) and len(above.text) < SHORT_LINE * length:
        return True
    if drop < taller / 2:  # a superscript, or the top of the next column
        return False
    return drop > WIDE_SPACING * spacing * taller or (taller > OTHER_SIZE * lower and line.text[0].isupper())


def _joined(lines: list[Line]) -> str:
    return " ".join(line.text for line in lines).replace(f"{HYPHEN} ", HYPHEN)
