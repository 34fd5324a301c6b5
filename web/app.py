"""Assembles the WSGI application: pages, JSON API, guards and error responses."""

from flask import Flask, jsonify, render_template, request
from flask.typing import ResponseReturnValue
from werkzeug.exceptions import BadRequest, HTTPException

from semplex.core.errors import SemplexError
from semplex.indexer.updater import Updater
from semplex.search import Engine
from semplex.web.api.collection import collection_api_routes
from semplex.web.api.concept import concept_api_routes
from semplex.web.api.document import document_api_routes
from semplex.web.api.judgments import judgment_api_routes
from semplex.web.api.search import API_PREFIX, api_routes
from semplex.web.collection import Collection
from semplex.web.evaluation.routes import evaluate_routes
from semplex.web.pages.collection import collection_routes
from semplex.web.pages.document import document_routes
from semplex.web.pages.explore import explore_routes
from semplex.web.pages.original import original_routes
from semplex.web.pages.presentation import FILTERS
from semplex.web.pages.search import search_routes
from semplex.web.security.access import OWN_MACHINE, Access, protect
from semplex.web.security.guards import add_security_headers
from semplex.web.security.privacy import DiscreetJson, without_paths


def create_app(engine: Engine, access: Access = OWN_MACHINE, updater: Updater | None = None) -> Flask:
    """The pages and the API over `engine`. Give the `updater` if one is running on its index already."""
    app = Flask(__name__)
    app.json = DiscreetJson(app)
    app.jinja_options = {"trim_blocks": True, "lstrip_blocks": True}
    app.jinja_env.filters.update(FILTERS)
    for routes in (
        search_routes,
        explore_routes,
        evaluate_routes,
        judgment_api_routes,
        document_routes,
        original_routes,
        api_routes,
        concept_api_routes,
        document_api_routes,
    ):
        app.register_blueprint(routes(engine))
    collection = Collection(engine, updater)
    app.register_blueprint(collection_routes(collection))
    app.register_blueprint(collection_api_routes(collection))
    protect(app, access, engine.snapshot.folder)
    app.before_request(collection.catch_up)  # not sooner: a server that forks would lose the thread
    app.after_request(add_security_headers)
    app.register_error_handler(HTTPException, _report)
    app.register_error_handler(
        SemplexError, lambda error: _report(BadRequest(without_paths(str(error), engine.snapshot)))
    )
    return app


def _report(error: HTTPException) -> ResponseReturnValue:
    """An error as JSON under the API's prefix, and as a page elsewhere."""
    status = error.code or 500
    headers = [(name, value) for name, value in error.get_headers() if name != "Content-Type"]
    if request.path.startswith(f"{API_PREFIX}/"):
        return jsonify(error=error.description), status, headers
    return render_template("error.html", error=error), status, headers
