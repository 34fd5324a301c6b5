"""The JSON API for topics."""

from flask import Blueprint, request

from semplex.search import Engine
from semplex.search.topics.report import LARGEST_K, TopicsReport
from semplex.web.api.search import API_PREFIX
from semplex.web.parameters import optional_number, switch


def topics_api_routes(engine: Engine) -> Blueprint:
    routes = Blueprint("topics_api", __name__, url_prefix=API_PREFIX)

    @routes.get("/topics")
    def topics() -> TopicsReport:
        k = optional_number("k", LARGEST_K)
        return engine.topics(request.args.get("q", ""), k, assignments=switch("assignments"))

    return routes
