"""The JSON API for concepts."""

from flask import Blueprint, request
from flask.typing import ResponseReturnValue

from semplex.core.errors import SemplexError
from semplex.search import Engine
from semplex.search.exploring.glossary import UnknownConceptError
from semplex.web.api.search import API_PREFIX, DEFAULT_K
from semplex.web.parameters import whole_number

LONGEST_LIST = 100


def concept_api_routes(engine: Engine) -> Blueprint:
    routes = Blueprint("concept_api", __name__, url_prefix=API_PREFIX)

    @routes.get("/concept")
    def concept() -> ResponseReturnValue:
        name, to = request.args.get("name"), request.args.get("to")
        k = whole_number("k", default=DEFAULT_K, least=1, most=LONGEST_LIST)
        if to and not name:
            raise SemplexError("name is missing. Give both ends, as in /api/concept?name=wing&to=lift.")
        if not name:
            return engine.concepts(k)
        try:
            return engine.concept_path(name, to) if to else engine.concept(name, k)
        except UnknownConceptError as error:
            return {"error": str(error), "suggestions": error.suggestions}, 404

    return routes
