"""The JSON API for topics."""

from flask import Blueprint

from semplex.search import Engine
from semplex.search.topics.report import LARGEST_K, TopicsReport
from semplex.web.api.operations import API_PREFIX, count, flag, takes, text

QUERY = text("q", "A query, whose matches alone are grouped.")
TOPICS = count("k", "How many topics. By default their number suits the documents.", LARGEST_K)
ASSIGNMENTS = flag("assignments", "adds each document's topic.")


def topics_api_routes(engine: Engine) -> Blueprint:
    routes = Blueprint("topics_api", __name__, url_prefix=API_PREFIX)

    @routes.get("/topics")
    @takes(QUERY, TOPICS, ASSIGNMENTS)
    def topics() -> TopicsReport:
        """The topics of the collection, or of a query's matches."""
        return engine.topics(QUERY.text(), TOPICS.count(), assignments=bool(ASSIGNMENTS.number()))

    return routes
