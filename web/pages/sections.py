"""A stored passage as the document page sets it: a heading, paragraphs and listings."""

import re
from dataclasses import dataclass

from semplex.indexer.segments.content import Content
from semplex.web.pages.listings import is_code


@dataclass(frozen=True)
class ShownPassage:
    number: int
    heading: str  # only where a section opens
    page: int  # only where a page opens
    blocks: list[tuple[str, bool]]  # paragraphs and listings, each with whether it is code
    line: int = 0  # only in a file of code


def show_listing(content: Content, row: int, number: int) -> ShownPassage:
    passage = content.passage(row, number)
    if not passage.line:  # a record, whose `type` is its own
        return show_prose(content, row, number)
    return ShownPassage(number, "", 0, [(passage.text, True)], passage.line)


def show_prose(content: Content, row: int, number: int) -> ShownPassage:
    """Take the heading off the paragraphs, and leave it out where the title has just said it."""
    passage = content.passage(row, number)
    page = passage.page if number == 0 or passage.page != content.passage(row, number - 1).page else 0
    text = passage.text
    if passage.line and text.startswith(f"{passage.heading}\n"):  # no blank line need follow it in the file
        text = text.replace("\n", "\n\n", 1)
    first, *rest = re.split(r"\n{2,}", text)
    if number == 0 and first == content.title(row):
        return ShownPassage(number, "", page, _blocks(rest))
    if first == passage.heading:
        return ShownPassage(number, first, page, _blocks(rest))
    return ShownPassage(number, "", page, _blocks([first, *rest]))


def _blocks(paragraphs: list[str]) -> list[tuple[str, bool]]:
    """A blank line does not end a listing if more code, or an indented line, follows it."""
    runs: list[tuple[list[str], bool]] = []
    for paragraph in paragraphs:
        code = is_code(paragraph)
        if runs and runs[-1][1] and (code or paragraph[:1].isspace()):
            runs[-1][0].append(paragraph)
        else:
            runs.append(([paragraph], code))
    return [("\n\n".join(run), code) for run, code in runs]
