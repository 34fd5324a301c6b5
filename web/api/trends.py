"""The JSON API for trends."""

from flask import Blueprint

from semplex.search import Engine
from semplex.search.trends.dating import UNITS
from semplex.search.trends.reports import TrendsReport
from semplex.web.api.concept import K
from semplex.web.api.operations import API_PREFIX, choice, takes, text

TEXTS = (
    text("q", "A query, whose matches alone count."),
    choice("by", "The length of a period. By default it suits the dates.", UNITS),
    text("until", "The last year, month or day that counts."),
)


def trends_api_routes(engine: Engine) -> Blueprint:
    routes = Blueprint("trends_api", __name__, url_prefix=API_PREFIX)

    @routes.get("/trends")
    @takes(*TEXTS, K)
    def trends() -> TrendsReport:
        """A timeline, and the concepts that rise and fade."""
        return requested_trends(engine)

    return routes


def requested_trends(engine: Engine) -> TrendsReport:
    query, by, until = (one.text().strip() for one in TEXTS)
    return engine.trends(query, by or None, until or None, K.number())
