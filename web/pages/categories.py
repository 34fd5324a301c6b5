"""The page on which a person confirms and corrects suggested categories."""

from flask import Blueprint, render_template, request
from flask.typing import ResponseReturnValue

from semplex.core.errors import SemplexError
from semplex.search import Engine
from semplex.search.categories.report import unfinished_fields
from semplex.search.operators.facets import exact_filter
from semplex.web.errors import status_of
from semplex.web.parameters import LARGEST_OFFSET, whole_number
from semplex.web.security.privacy import without_paths

LISTED = 25


def categories_routes(engine: Engine) -> Blueprint:
    routes = Blueprint("categories", __name__)
    routes.add_app_template_global(exact_filter)
    routes.add_app_template_global(lambda: unfinished_fields(engine.snapshot), "unfinished_fields")

    @routes.get("/categorise")
    def page() -> ResponseReturnValue:
        field, value = request.args.get("field", "").strip(), request.args.get("value") or None
        offset = whole_number("offset", default=0, least=0, most=100 * LARGEST_OFFSET)
        id = request.args.get("id") or None
        shared = {"field": field, "id": id, "value": value, "offset": offset, "listed": LISTED}
        try:
            report = (
                engine.categorise(field, LISTED, offset=offset, value=value, id=id, show=None)
                if field
                else None
            )
        except SemplexError as error:
            return render_template(
                "categorise.html", fault=without_paths(str(error), engine.snapshot), **shared
            ), status_of(error)
        return render_template("categorise.html", report=report, **shared)

    return routes
