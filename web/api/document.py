"""The JSON API for one document or several, for a text that is not in the index, and for the links."""

from typing import TypedDict

from flask import Blueprint, abort, request
from werkzeug.exceptions import RequestEntityTooLarge

from semplex.core.errors import SemplexError
from semplex.search import Engine
from semplex.search.exploring.reports import DocumentReport, LinksReport, RelatedReport, TextReport
from semplex.search.exploring.text import DocumentText
from semplex.web.api.operations import API_PREFIX, K, number, takes, text, texts
from semplex.web.parameters import given_ids

LARGEST_BODY_MB = 2
ID = text("id", "A document's id.", "/api/document?id=wings.md")
IDS = texts("id", "The ids of one document or several.", "/api/related?id=wing.md&id=lift.md")
OFFSET = number("offset", "The first passage, from 0.", 0, 0, 100_000_000)


class NewText(TypedDict):
    text: str


def document_api_routes(engine: Engine) -> Blueprint:
    routes = Blueprint("document_api", __name__, url_prefix=API_PREFIX)

    @routes.get("/document")
    @takes(ID, K)
    def document() -> DocumentReport:
        """A document's concepts, simplexes, related documents and links."""
        return engine.explore_document(ID.text(), K.number())

    @routes.get("/read")
    @takes(ID, OFFSET, K)
    def read() -> DocumentText:
        """A document's fields, and `k` of its passages."""
        return engine.read(ID.text(), OFFSET.number(), K.number())

    @routes.get("/related")
    @takes(IDS, K)
    def related() -> RelatedReport:
        """The documents that are related to a set, and why."""
        if not (ids := given_ids()):
            raise SemplexError(f"id is missing. Give one or several, as in {IDS.example}.")
        return engine.related(ids, K.number())

    @routes.post("/analyse")
    @takes(K, json=NewText)
    def analyse() -> TextReport:
        """The concepts, simplexes and related documents of a text. Nothing is stored."""
        return engine.analyse(_posted_text(), K.number())

    @routes.get("/links")
    @takes(K)
    def links() -> LinksReport:
        """The endorsed graph's size, and its top documents."""
        return engine.links(K.number())

    return routes


def _posted_text() -> str:
    request.max_content_length = LARGEST_BODY_MB * 2**20
    try:
        body = request.get_json(force=True, silent=True)
    except RequestEntityTooLarge:
        abort(413, f"The request is over {LARGEST_BODY_MB} MB. Analyse the text in parts.")
    except RecursionError:
        body = None
    match body:
        case {"text": str(text)}:
            return text
    raise SemplexError('Send the text as JSON, as in {"text": "A wing stalls at a steep angle."}.')
