"""The JSON API for one document or several, for a text that is not in the index, and for the links."""

from flask import Blueprint, abort, request
from werkzeug.exceptions import RequestEntityTooLarge

from semplex.core.errors import SemplexError
from semplex.search import Engine
from semplex.search.exploring.reports import DocumentReport, LinksReport, RelatedReport, TextReport
from semplex.search.exploring.text import DocumentText
from semplex.web.api.search import API_PREFIX, DEFAULT_K
from semplex.web.parameters import LARGEST_K, given_ids, whole_number

LARGEST_BODY_MB = 2
MOST_SKIPPED = 100_000_000  # passages


def document_api_routes(engine: Engine) -> Blueprint:
    routes = Blueprint("document_api", __name__, url_prefix=API_PREFIX)

    @routes.get("/document")
    def document() -> DocumentReport:
        if "id" not in request.args:
            raise SemplexError("id is missing. Give it as in /api/document?id=wings.md.")
        return engine.explore_document(request.args["id"], _k())

    @routes.get("/read")
    def read() -> DocumentText:
        if "id" not in request.args:
            raise SemplexError("id is missing. Give it as in /api/read?id=wings.md.")
        return engine.read(
            request.args["id"], whole_number("offset", default=0, least=0, most=MOST_SKIPPED), _k()
        )

    @routes.get("/related")
    def related() -> RelatedReport:
        if not (ids := given_ids()):
            raise SemplexError(
                "id is missing. Give one or several, as in /api/related?id=wing.md&id=lift.md."
            )
        return engine.related(ids, _k())

    @routes.post("/analyse")
    def analyse() -> TextReport:
        return engine.analyse(_posted_text(), _k())

    @routes.get("/links")
    def links() -> LinksReport:
        return engine.links(_k())

    return routes


def _k() -> int:
    return whole_number("k", default=DEFAULT_K, least=1, most=LARGEST_K)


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
