"""The JSON API for trends."""

from flask import Blueprint, request

from semplex.search import Engine
from semplex.search.trends.reports import TrendsReport
from semplex.web.api.concept import LONGEST_LIST
from semplex.web.api.search import API_PREFIX, DEFAULT_K
from semplex.web.parameters import whole_number


def trends_api_routes(engine: Engine) -> Blueprint:
    routes = Blueprint("trends_api", __name__, url_prefix=API_PREFIX)

    @routes.get("/trends")
    def trends() -> TrendsReport:
        return requested_trends(engine)

    return routes


def requested_trends(engine: Engine) -> TrendsReport:
    k = whole_number("k", default=DEFAULT_K, least=1, most=LONGEST_LIST)
    query, by, until = (request.args.get(name, "").strip() for name in ("q", "by", "until"))
    return engine.trends(query, by or None, until or None, k)
