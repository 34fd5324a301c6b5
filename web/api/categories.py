"""The JSON API for suggested categories, and for a person's word on them."""

from typing import TypedDict

from flask import Blueprint

from semplex.search import Engine
from semplex.search.categories.report import CategoriesReport
from semplex.web.api.operations import API_PREFIX, count, number, takes, text
from semplex.web.parameters import sent_json

MOST_SUGGESTIONS = 2**31 - 1
FIELD = text("field", "One that only some documents have.", "/api/categorise?field=subject")
LISTED = count("k", "How many suggestions to list. By default all.", MOST_SUGGESTIONS)
OFFSET = number("offset", "How many to skip.", 0, 0, MOST_SUGGESTIONS)
VALUE, ID = text("value", "Lists only its suggestions."), text("id", "Lists only this document's suggestion.")


class Showing(TypedDict):
    field: str
    shown: bool


class Decision(TypedDict):
    field: str
    id: str
    value: str | None


def categories_api_routes(engine: Engine) -> Blueprint:
    routes = Blueprint("categories_api", __name__, url_prefix=API_PREFIX)

    @routes.get("/categorise")
    @takes(FIELD, LISTED, OFFSET, VALUE, ID)
    def categorise() -> CategoriesReport:
        """Suggested values for the documents that lack a field."""
        return requested_categories(engine, LISTED.count())

    @routes.put("/categorise")
    @takes(json=Showing)
    def show() -> Showing:
        """Say whether searches show a field's suggestions."""
        sent = sent_json(Showing, '{"field": "subject", "shown": true}')
        report = engine.categorise(sent["field"], 1, show=sent["shown"])
        return {"field": report["field"], "shown": report["shown"]}

    @routes.put("/confirm")
    @takes(json=Decision)
    def confirm() -> Decision:
        """Keep a document's value. An empty one says that none fits, and null takes it back."""
        sent = sent_json(Decision, '{"field": "subject", "id": "stall.md", "value": "flight"}')
        return {**sent, "value": engine.confirm(sent["field"], sent["id"], sent["value"])}

    return routes


def requested_categories(engine: Engine, k: int | None) -> CategoriesReport:
    value, id = VALUE.text() or None, ID.text() or None
    return engine.categorise(FIELD.text(), k, offset=OFFSET.number(), value=value, id=id, show=None)
