"""The JSON API for searching and completion, and what its other parts share."""

from functools import partial
from typing import Any

from flask import Blueprint, Response, request

from semplex.core.errors import SemplexError
from semplex.search import Engine
from semplex.search.exporting.formats import FORMATS, all_matches, export
from semplex.web.downloads import download
from semplex.web.parameters import LARGEST_K, LARGEST_OFFSET, MOST_PASSAGES, Question, switch, whole_number
from semplex.web.security.access import is_owner

API_PREFIX = "/api"
DEFAULT_K = 10
MOST_EXPORTED = 20_000  # matches


def api_routes(engine: Engine) -> Blueprint:
    routes = Blueprint("api", __name__, url_prefix=API_PREFIX)
    routes.add_app_template_global(lambda: FORMATS, "export_formats")

    @routes.get("/search")
    def search() -> dict[str, Any]:
        if "q" not in request.args:
            raise SemplexError("q is missing. Give the query as in /api/search?q=wings.")
        question = Question.from_request()
        k = whole_number("k", default=DEFAULT_K, least=1, most=LARGEST_K)
        offset = whole_number("offset", default=0, least=0, most=LARGEST_OFFSET)
        passages = whole_number("passages", default=1, least=1, most=MOST_PASSAGES)
        return question.ask(engine, k, offset, passages).to_json(facets=switch("facets"))

    @routes.get("/export")
    def export_matches() -> Response:
        question, name = Question.from_request(), request.args.get("format", "")
        if question.is_blank or name not in FORMATS:
            raise SemplexError(
                f"Give q, and format as one of {', '.join(FORMATS)}: /api/export?q=wings&format=csv."
            )
        results = all_matches(partial(question.ask, engine.pinned()), MOST_EXPORTED)
        content = export(results, name, file_urls=is_owner())
        return download(content, question.text, FORMATS[name].suffix, FORMATS[name].media_type)

    @routes.get("/complete")
    def complete() -> dict[str, Any]:
        if "q" not in request.args:
            raise SemplexError("q is missing. Give the text as in /api/complete?q=win.")
        k = whole_number("k", default=DEFAULT_K, least=1, most=LARGEST_K)
        return {"query": request.args["q"], "completions": engine.complete(request.args["q"], k)}

    return routes
