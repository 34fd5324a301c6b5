"""The JSON API for searching and completion, and what its other parts share."""

from typing import Any

from flask import Blueprint, request

from semplex.core.errors import SemplexError
from semplex.search import Engine
from semplex.web.parameters import LARGEST_K, LARGEST_OFFSET, MOST_PASSAGES, Question, switch, whole_number

API_PREFIX = "/api"
DEFAULT_K = 10


def api_routes(engine: Engine) -> Blueprint:
    routes = Blueprint("api", __name__, url_prefix=API_PREFIX)

    @routes.get("/search")
    def search() -> dict[str, Any]:
        if "q" not in request.args:
            raise SemplexError("q is missing. Give the query as in /api/search?q=wings.")
        question = Question.from_request()
        k = whole_number("k", default=DEFAULT_K, least=1, most=LARGEST_K)
        offset = whole_number("offset", default=0, least=0, most=LARGEST_OFFSET)
        passages = whole_number("passages", default=1, least=1, most=MOST_PASSAGES)
        return question.ask(engine, k, offset, passages).to_json(facets=switch("facets"))

    @routes.get("/complete")
    def complete() -> dict[str, Any]:
        if "q" not in request.args:
            raise SemplexError("q is missing. Give the text as in /api/complete?q=win.")
        k = whole_number("k", default=DEFAULT_K, least=1, most=LARGEST_K)
        return {"query": request.args["q"], "completions": engine.complete(request.args["q"], k)}

    return routes
