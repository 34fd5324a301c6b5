"""The JSON API for suggested categories, and for a person's word on them."""

import sys
from typing import Any

import msgspec
from flask import Blueprint, request

from semplex.core.errors import SemplexError
from semplex.search import Engine
from semplex.search.categories.report import CategoriesReport
from semplex.web.api.search import API_PREFIX
from semplex.web.parameters import optional_number, sent_json, whole_number


class _Showing(msgspec.Struct, frozen=True):
    field: str
    shown: bool


class _Confirmation(msgspec.Struct, frozen=True):
    field: str
    id: str
    value: str | None


def categories_api_routes(engine: Engine) -> Blueprint:
    routes = Blueprint("categories_api", __name__, url_prefix=API_PREFIX)

    @routes.get("/categorise")
    def categorise() -> CategoriesReport:
        if not (field := request.args.get("field")):
            raise SemplexError("field is missing. Name one, as in /api/categorise?field=subject.")
        k, offset = (
            optional_number("k", sys.maxsize),
            whole_number("offset", default=0, least=0, most=sys.maxsize),
        )
        value, id = request.args.get("value") or None, request.args.get("id") or None
        return engine.categorise(field, k, offset=offset, value=value, id=id, show=None)

    @routes.put("/categorise")
    def show() -> dict[str, Any]:
        sent = sent_json(_Showing, '{"field": "subject", "shown": true}')
        report = engine.categorise(sent.field, 1, show=sent.shown)
        return {"field": report["field"], "shown": report["shown"]}

    @routes.put("/confirm")
    def confirm() -> dict[str, Any]:
        sent = sent_json(_Confirmation, '{"field": "subject", "id": "stall.md", "value": "flight"}')
        return {"field": sent.field, "id": sent.id, "value": engine.confirm(sent.field, sent.id, sent.value)}

    return routes
