"""The JSON API for concepts."""

from http import HTTPStatus

from flask import Blueprint

from semplex.core.errors import SemplexError
from semplex.search import Engine
from semplex.search.exploring.glossary import UnknownConceptError
from semplex.search.exploring.reports import ConceptPath, ConceptReport, Overview
from semplex.web.api.operations import API_PREFIX, DEFAULT_K, Refusal, number, takes, text

NAME, TO = text("name", "A concept."), text("to", "Another, for the path between them.")
K = number("k", "How long a list may be.", DEFAULT_K, 1, 100)


def concept_api_routes(engine: Engine) -> Blueprint:
    routes = Blueprint("concept_api", __name__, url_prefix=API_PREFIX)

    @routes.get("/concept")
    @takes(NAME, TO, K)
    def concept() -> ConceptReport | ConceptPath | Overview:
        """One concept, the path between two, or without a name the leading concepts."""
        name, to, k = NAME.text(), TO.text(), K.number()
        if to and not name:
            raise SemplexError("name is missing. Give both ends, as in /api/concept?name=wing&to=lift.")
        if not name:
            return engine.concepts(k)
        return engine.concept_path(name, to) if to else engine.concept(name, k)

    @routes.errorhandler(UnknownConceptError)
    def suggest(error: UnknownConceptError) -> tuple[Refusal, int]:
        return {"error": str(error), "suggestions": error.suggestions}, HTTPStatus.NOT_FOUND

    return routes
