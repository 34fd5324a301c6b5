"""The view of one document, from its stored text."""

import re
from dataclasses import dataclass

from flask import Blueprint, abort, render_template, request

from semplex.core.errors import SemplexError
from semplex.core.strings import ABSENT
from semplex.corpora.document import Passage
from semplex.corpora.formats.table import LISTINGS
from semplex.indexer.segments.content import Content
from semplex.search import Engine
from semplex.web.pages.listings import is_code
from semplex.web.pages.original import Original
from semplex.web.pages.paging import Paging
from semplex.web.pages.presentation import marker
from semplex.web.parameters import Question, whole_number

PASSAGES_PER_PAGE = 200  # about 30,000 words
MOST_FIELDS = 500
LONGEST_VALUE = 10_000  # characters that are shown of a title or a field


@dataclass(frozen=True)
class ShownPassage:
    number: int
    heading: str  # only where a section opens
    page: int  # only where a page opens
    blocks: list[tuple[str, bool]]  # paragraphs and listings, each with whether it is code
    line: int = 0  # only in a file of code


def document_routes(engine: Engine) -> Blueprint:
    routes = Blueprint("document", __name__)
    routes.add_app_template_test(is_code, "code")

    @routes.get("/document")
    def page() -> str:
        # The id is a parameter because browsers and servers rewrite `..` and `//` in a path.
        if "id" not in request.args:
            raise SemplexError("id is missing. Open a document from the search results.")
        pinned = engine.pinned()
        (found,) = pinned.snapshot.find([request.args["id"]]).tolist()
        if found == ABSENT:
            abort(404, "The index has no document with this id. It may have been moved or deleted.")
        segment, row = pinned.snapshot.locate(found)
        content = segment.content
        document = content.document(row, slice(0))
        question, count = Question.from_request(), content.passage_count(row)
        passage = whole_number("passage", default=0, least=0, most=max(count - 1, 0))
        paging = Paging(passage // PASSAGES_PER_PAGE + 1, PASSAGES_PER_PAGE, count)
        show = _show_listing if document.fields.get("type") in LISTINGS else _show
        return render_template(
            "document.html",
            question=question,
            document=document,
            passages=[show(content, row, number) for number in range(count)[paging.offset :][: paging.size]],
            most_fields=MOST_FIELDS,
            longest_value=LONGEST_VALUE,
            paging=paging,
            marked=marker(question.ask(pinned, 1), pinned.snapshot.analyser),
            original=Original.find(pinned.snapshot, document.id),
            fragment=_fragment(content.passage(row, passage)) if count else None,
        )

    return routes


def _fragment(passage: Passage) -> str | None:
    """Where the passage is in the original file."""
    return f"page={passage.page}" if passage.page else passage.anchor or None


def _show_listing(content: Content, row: int, number: int) -> ShownPassage:
    passage = content.passage(row, number)
    if not passage.line:  # a record, whose `type` is its own
        return _show(content, row, number)
    return ShownPassage(number, "", 0, [(passage.text, True)], passage.line)


def _show(content: Content, row: int, number: int) -> ShownPassage:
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
