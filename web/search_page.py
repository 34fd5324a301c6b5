"""The search page: a welcome without a query, and a page of hits with one."""

from time import perf_counter

from flask import Blueprint, render_template

from semplex.search import Engine
from semplex.web.paging import Paging
from semplex.web.parameters import LARGEST_OFFSET, Question, whole_number

HITS_PER_PAGE = 10
LAST_PAGE = LARGEST_OFFSET // HITS_PER_PAGE
STARTING_POINTS = 6


def search_routes(engine: Engine) -> Blueprint:
    routes = Blueprint("search", __name__)

    @routes.get("/")
    def page() -> str:
        question = Question.from_request()
        render = _results if question.text.strip() else _welcome
        return render(engine.pinned(), question)

    return routes


def _welcome(engine: Engine, question: Question) -> str:
    status = engine.status()
    endorsed = engine.links(STARTING_POINTS)["top"] if status["endorsed"] else []
    return render_template("welcome.html", question=question, status=status, endorsed=endorsed)


def _results(engine: Engine, question: Question) -> str:
    number = whole_number("page", default=1, least=1, most=LAST_PAGE)
    started = perf_counter()
    results = question.ask(engine, HITS_PER_PAGE, (number - 1) * HITS_PER_PAGE)
    paging = Paging(number, HITS_PER_PAGE, min(results.total, LAST_PAGE * HITS_PER_PAGE))
    seconds = perf_counter() - started
    return render_template("results.html", question=question, results=results, paging=paging, seconds=seconds)
