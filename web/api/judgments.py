"""The JSON API for the user's grades."""

from typing import Any

import msgspec
from flask import Blueprint, request

from semplex.core.errors import SemplexError
from semplex.indexer.judgments import GRADES
from semplex.web.api.search import API_PREFIX
from semplex.web.collection import Collection

LARGEST_BODY = 200_000  # bytes; the longest query fits, however it is escaped


class _Judgment(msgspec.Struct, frozen=True):
    query: str
    id: str
    grade: int | None


def judgment_api_routes(collection: Collection) -> Blueprint:
    routes = Blueprint("judgment_api", __name__, url_prefix=API_PREFIX)
    routes.add_app_template_global(lambda: GRADES, "grade_names")

    @routes.get("/judgments")
    def read() -> dict[str, Any]:
        judgments = collection.judgments
        if "q" in request.args:
            return {"query": request.args["q"], "grades": judgments.grades(request.args["q"])}
        queryset = judgments.read()
        graded = queryset.judged.items()
        return {
            "queries": [{"id": id, "query": text, "grades": queryset.judgments[id]} for id, text in graded]
        }

    @routes.put("/judgments")
    def grade() -> dict[str, Any]:
        request.max_content_length = LARGEST_BODY
        try:
            judgment = msgspec.json.decode(request.get_data(), type=_Judgment)
        except (msgspec.DecodeError, UnicodeDecodeError) as error:
            raise SemplexError(
                f'{error}. Send JSON such as {{"query": "wings", "id": "stall.md", "grade": 2}}.'
            ) from None
        grades = collection.grade(judgment.query, judgment.id, judgment.grade)
        return {"query": judgment.query, "grades": grades}

    return routes
