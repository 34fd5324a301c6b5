"""The JSON API for searching, exporting and completion."""

from functools import partial
from typing import TypedDict

from flask import Blueprint, Response

from semplex.core.errors import SemplexError
from semplex.search import Engine
from semplex.search.exporting.formats import FORMATS, all_matches, export
from semplex.search.results import SearchReport
from semplex.search.spelling.completion import Completion
from semplex.web.api.operations import API_PREFIX, QUESTION, K, choice, flag, number, takes, text
from semplex.web.downloads import download
from semplex.web.parameters import LARGEST_OFFSET, MOST_PASSAGES, Question, switch
from semplex.web.security.access import is_owner

MOST_EXPORTED = 20_000  # matches
QUERY_MEANING = "A question or keywords, with any operators and filters."
QUERY = text("q", QUERY_MEANING, "/api/search?q=wings")
TYPED = text("q", "The text that was typed so far.", "/api/complete?q=win")
OFFSET = number("offset", "How many hits to skip.", 0, 0, LARGEST_OFFSET)
PASSAGES = number("passages", "The most that a hit carries.", 1, 1, MOST_PASSAGES)
FORMAT = choice("format", "The kind of file.", FORMATS, "/api/export?q=wings&format=csv")


class Completions(TypedDict):
    query: str
    completions: list[Completion]


def api_routes(engine: Engine) -> Blueprint:
    routes = Blueprint("api", __name__, url_prefix=API_PREFIX)
    routes.add_app_template_global(lambda: FORMATS, "export_formats")

    @routes.get("/search")
    @takes(QUERY, K, OFFSET, PASSAGES, flag("facets", "adds the facets' counts."), *QUESTION)
    def search() -> SearchReport:
        """Search, and get each hit with its best passages."""
        QUERY.text()
        results = Question.from_request().ask(engine, K.number(), OFFSET.number(), PASSAGES.number())
        return results.to_json(facets=switch("facets"))

    @routes.get("/export")
    @takes(FORMAT, text("q", QUERY_MEANING), *QUESTION)
    def export_matches() -> Response:
        """All the matches of a search, as a file."""
        question, name = Question.from_request(), FORMAT.text()
        if question.is_blank or name not in FORMATS:
            raise SemplexError(f"Give q, and format as one of {', '.join(FORMATS)}: {FORMAT.example}.")
        results = all_matches(partial(question.ask, engine.pinned()), MOST_EXPORTED)
        content = export(results, name, file_urls=is_owner())
        return download(content, question.text, FORMATS[name].suffix, FORMATS[name].media_type)

    @routes.get("/complete")
    @takes(TYPED, K)
    def complete() -> Completions:
        """Words, concepts and titles that complete what is being typed."""
        return {"query": TYPED.text(), "completions": engine.complete(TYPED.text(), K.number())}

    return routes
