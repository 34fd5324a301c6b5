"""The view of one document, from its stored text. Nothing is read from the original file."""

from dataclasses import dataclass

from flask import Blueprint, abort, render_template, request

from semplex.corpora.document import Document
from semplex.corpora.errors import SemplexError
from semplex.search import Engine
from semplex.web.paging import Paging
from semplex.web.parameters import Question, whole_number

PASSAGES_PER_PAGE = 200  # about 30,000 words


@dataclass(frozen=True)
class ShownPassage:
    number: int
    heading: str  # only where a section opens
    paragraphs: list[str]


def document_routes(engine: Engine) -> Blueprint:
    routes = Blueprint("document", __name__)

    @routes.get("/document")
    def page() -> str:
        # The id is a parameter because browsers and servers rewrite `..` and `//` in a path.
        if "id" not in request.args:
            raise SemplexError("id is missing. Open a document from the search results.")
        pinned = engine.pinned()
        document = pinned.document(request.args["id"])
        if document is None:
            abort(404, "The index has no document with this id. It may have been moved or deleted.")
        question, count = Question.from_request(), len(document.passages)
        passage = whole_number("passage", default=0, least=0, most=max(count - 1, 0))
        paging = Paging(passage // PASSAGES_PER_PAGE + 1, PASSAGES_PER_PAGE, count)
        return render_template(
            "document.html",
            question=question,
            document=document,
            passages=[_show(document, number) for number in range(count)[paging.offset :][: paging.size]],
            paging=paging,
            marks=question.ask(pinned, 1).marks,
        )

    return routes


def _show(document: Document, number: int) -> ShownPassage:
    """Take the heading off the paragraphs, and leave it out where the title has just said it."""
    passage = document.passages[number]
    first, *rest = passage.text.split("\n\n")
    if number == 0 and first == document.title:
        return ShownPassage(number, "", rest)
    if first == passage.heading:
        return ShownPassage(number, first, rest)
    return ShownPassage(number, "", [first, *rest])
