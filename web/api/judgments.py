"""The JSON API for the user's grades."""

from typing import TypedDict

import msgspec
from flask import Blueprint, Response, abort, request

from semplex.indexer.judgments import GRADES
from semplex.web.api.operations import API_PREFIX, takes, text
from semplex.web.collection import Collection
from semplex.web.evaluation.api import send_offer
from semplex.web.evaluation.files import grade_files
from semplex.web.parameters import sent_json


class Judgment(msgspec.Struct, frozen=True):
    query: str
    id: str
    grade: int | None


class Grades(TypedDict):
    query: str
    grades: dict[str, int]


class GradedQuery(Grades):
    id: str


class AllGrades(TypedDict):
    queries: list[GradedQuery]


def judgment_api_routes(collection: Collection) -> Blueprint:
    routes = Blueprint("judgment_api", __name__, url_prefix=API_PREFIX)
    routes.add_app_template_global(lambda: GRADES, "grade_names")

    @routes.get("/judgments")
    @takes(text("q", "The text of a query."))
    def read() -> Grades | AllGrades:
        """The user's grades for the query `q`, or without it for every query."""
        judgments = collection.judgments
        if "q" in request.args:
            return {"query": request.args["q"], "grades": judgments.grades(request.args["q"])}
        queryset = judgments.read()
        graded = queryset.judged.items()
        return {
            "queries": [{"id": id, "query": text, "grades": queryset.judgments[id]} for id, text in graded]
        }

    @routes.get("/judgments/<name>")
    @takes()
    def file(name: str) -> Response:
        """The user's grades as beir.zip or trec.zip."""
        if not (graded := collection.judgments.read()).judgments:
            abort(404, "There are no grades yet. Search, switch grading on, and grade some hits.")
        return send_offer(grade_files(graded), name, "grades")

    @routes.put("/judgments")
    @takes(json=Judgment)
    def grade() -> Grades:
        """Save a grade, or clear it with null."""
        judgment = sent_json(Judgment, '{"query": "wings", "id": "stall.md", "grade": 2}')
        grades = collection.grade(judgment.query, judgment.id, judgment.grade)
        return {"query": judgment.query, "grades": grades}

    return routes
