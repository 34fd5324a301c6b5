"""Cuts text into passages.

Lengths are in characters, which cost nothing to count and also serve scripts without spaces.
"""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import pairwise

from msgspec import Struct

from semplex.corpora.document import Passage

TARGET = 1000  # about 150 words of English
SLACK = 200  # how far from the target a cut may move to reach the end of a sentence
FULL = 1500  # a paragraph that would take a passage past this starts the next one,
STUB = 250  # unless it would leave behind no more than a heading or a lead-in
LONGEST_PARAGRAPH = 3400  # about 450 words of a scientific paper, so that an abstract stays whole
LONGEST_PLACE = 1000  # of a heading or an anchor, which every passage of its section repeats

_BLANK_LINE = re.compile(r"\n[^\S\n]*\n")
_COLOUR = re.compile(r"\x1b\[[\d;]*m")  # a terminal's code, which would stick to the next word
_CUTS = (  # best first; each matches up to the last such place
    re.compile(r".*(?:[.!?…।؟][\"'”’)\]]?\s|[。！？])", re.DOTALL),
    re.compile(r".*\n", re.DOTALL),
    re.compile(r".*\s", re.DOTALL),
)


class Section(Struct, frozen=True):
    """The paragraphs under one heading or on one page. A reader puts the heading first among them."""

    paragraphs: list[str]
    heading: str = ""
    anchor: str = ""
    page: int = 0


def split_passages(text: str) -> tuple[Passage, ...]:
    """The passages of plain text, in which blank lines separate paragraphs."""
    text = without_colours(text)
    if len(text) <= LONGEST_PARAGRAPH and "\n" not in text and "\r" not in text:
        text = text.strip()
        return (Passage(text),) if text else ()
    return split_sections([Section(_paragraphs(text))])


def without_colours(text: str) -> str:
    """Text that was captured from a terminal, less its colour codes."""
    return _COLOUR.sub("", text) if "\x1b" in text else text


def _paragraphs(text: str) -> list[str]:
    text = text.replace("\r\n", "\n").replace("\r", "\n")
    return [paragraph for part in _BLANK_LINE.split(text) if (paragraph := part.strip())]


def split_sections(sections: Iterable[Section]) -> tuple[Passage, ...]:
    """All the text of the sections, in order, in passages that never span two of them."""
    return tuple(
        Passage(
            "\n\n".join(held), section.heading[:LONGEST_PLACE], section.anchor[:LONGEST_PLACE], section.page
        )
        for section in sections
        for held in _pack(piece for paragraph in section.paragraphs for piece in _cut(paragraph))
    )


def split_lines(
    lines: Sequence[str], headings: Mapping[int, str] | None = None, is_code: bool = False
) -> tuple[Passage, ...]:
    """Passages that are unbroken runs of these lines, blank ones too, so that a word's line is known.

    `headings` gives, by their places in `lines`, those that open a section. Code is cut at line ends.
    """
    headings, passages, cuts = headings or {}, [], _CUTS[1:] if is_code else _CUTS
    for first, last in pairwise([*sorted({0, *headings}), len(lines)]):
        text = "\n".join(map(str.rstrip, lines[first:last]))
        pieces = (piece for paragraph in text.split("\n\n") for piece in _cut(paragraph.strip(), cuts))
        heading, line, start, end = headings.get(first, "")[:LONGEST_PLACE], first + 1, 0, 0
        for held in _pack(pieces):
            earlier, start = start, text.index(held[0], end)
            if is_code and (line_end := text.rfind("\n", end, start)) >= 0:
                start = line_end + 1
            elif is_code and not end:
                start = 0
            for piece in held:
                end = text.index(piece, end) + len(piece)
            line += text.count("\n", earlier, start)
            passages.append(Passage(text[start:end], heading, line=line))
    return tuple(passages)


def _pack(paragraphs: Iterable[str]) -> Iterator[list[str]]:
    held: list[str] = []
    length = 0
    for paragraph in filter(None, paragraphs):
        if length >= TARGET or (length > STUB and length + len(paragraph) > FULL):
            yield held
            held, length = [], 0
        held.append(paragraph)
        length += len(paragraph)
    if held:
        yield held


def _cut(paragraph: str, cuts: Sequence[re.Pattern[str]] = _CUTS) -> Iterator[str]:
    if len(paragraph) <= LONGEST_PARAGRAPH:
        yield paragraph
        return
    start = 0
    while len(paragraph) - start > FULL + SLACK:
        end = _best_cut(paragraph, start + TARGET, cuts)
        yield paragraph[start:end].strip()
        start = end
    yield paragraph[start:].strip()


def _best_cut(paragraph: str, near: int, cuts: Sequence[re.Pattern[str]]) -> int:
    for cut in cuts:
        if match := cut.match(paragraph, near - SLACK, near + SLACK):
            return match.end()
    return near
