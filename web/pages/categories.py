"""The page on which a person confirms and corrects suggested categories."""

from flask import Blueprint, render_template, request
from flask.typing import ResponseReturnValue

from semplex.core.errors import SemplexError
from semplex.search import Engine
from semplex.search.categories.report import unfinished_fields
from semplex.search.operators.facets import exact_filter
from semplex.web.api.categories import ID, OFFSET, VALUE, requested_categories
from semplex.web.errors import status_of
from semplex.web.security.privacy import without_paths

LISTED = 25


def categories_routes(engine: Engine) -> Blueprint:
    routes = Blueprint("categories", __name__)
    routes.add_app_template_global(exact_filter)
    routes.add_app_template_global(lambda: unfinished_fields(engine.snapshot), "unfinished_fields")

    @routes.get("/categorise")
    def page() -> ResponseReturnValue:
        field = request.args.get("field", "").strip()
        shared = {
            "field": field,
            "id": ID.text(),
            "value": VALUE.text() or None,
            "offset": OFFSET.number(),
            "listed": LISTED,
        }
        try:
            report = requested_categories(engine, LISTED) if field else None
        except SemplexError as error:
            return render_template(
                "categorise.html", fault=without_paths(str(error), engine.snapshot), **shared
            ), status_of(error)
        return render_template("categorise.html", report=report, **shared)

    return routes
