"""Assembles the WSGI application: pages, JSON API, guards and error responses."""

from functools import partial

from flask import Flask
from flask.typing import ResponseReturnValue
from werkzeug.exceptions import HTTPException, default_exceptions

from semplex.core.errors import SemplexError
from semplex.indexer.updater import Updater
from semplex.search import Engine
from semplex.web.api.categories import categories_api_routes
from semplex.web.api.collection import collection_api_routes
from semplex.web.api.concept import concept_api_routes
from semplex.web.api.document import document_api_routes
from semplex.web.api.judgments import judgment_api_routes
from semplex.web.api.openapi import openapi_routes
from semplex.web.api.search import api_routes
from semplex.web.api.topics import topics_api_routes
from semplex.web.api.trends import trends_api_routes
from semplex.web.collection import Collection
from semplex.web.errors import MOST_FILES, report, report_full_disk, status_of, with_reason
from semplex.web.evaluation.routes import evaluate_routes
from semplex.web.pages.categories import categories_routes
from semplex.web.pages.collection import collection_routes
from semplex.web.pages.document import document_routes
from semplex.web.pages.explore import explore_routes
from semplex.web.pages.labels import label, stored_label
from semplex.web.pages.original import original_routes
from semplex.web.pages.presentation import FILTERS
from semplex.web.pages.related import related_routes
from semplex.web.pages.search import search_routes
from semplex.web.pages.topics import topics_routes
from semplex.web.pages.trends import trends_routes
from semplex.web.security.access import OWN_MACHINE, Access, protect, why_locked
from semplex.web.security.guards import add_security_headers
from semplex.web.security.privacy import DiscreetJson, without_paths


def create_app(engine: Engine, access: Access = OWN_MACHINE, updater: Updater | None = None) -> Flask:
    """The pages and the API over `engine`. Give the `updater` if one is running on its index already."""
    app = Flask(__name__)
    app.config["MAX_FORM_PARTS"] = MOST_FILES + 1  # and the token
    app.json = DiscreetJson(app)
    app.jinja_options = {"trim_blocks": True, "lstrip_blocks": True}
    app.jinja_env.filters.update(
        FILTERS, label=partial(label, engine), stored_label=partial(stored_label, engine)
    )
    for routes in (
        search_routes,
        explore_routes,
        document_routes,
        original_routes,
        related_routes,
        topics_routes,
        categories_routes,
        trends_routes,
        api_routes,
        topics_api_routes,
        categories_api_routes,
        trends_api_routes,
        concept_api_routes,
        document_api_routes,
    ):
        app.register_blueprint(routes(engine))
    collection = Collection(engine, updater)
    for changing_routes in (collection_routes, collection_api_routes, evaluate_routes, judgment_api_routes):
        app.register_blueprint(changing_routes(collection))
    app.register_blueprint(openapi_routes(app))
    protect(app, access, engine.snapshot.folder)
    # Not sooner: a server that forks would lose the thread.
    app.before_request(lambda: None if why_locked() else collection.catch_up())
    app.after_request(add_security_headers)
    app.register_error_handler(HTTPException, lambda error: report(with_reason(error)))
    app.register_error_handler(OSError, report_full_disk)

    @app.errorhandler(SemplexError)
    def refuse(error: SemplexError) -> ResponseReturnValue:
        return report(default_exceptions[status_of(error)](without_paths(str(error), engine.snapshot)))

    return app
