"""The search page: suggestions without a query, and a page of hits with one.

Results as you type are this same page, from which the script takes the part below the search box.
"""

from functools import partial
from time import perf_counter
from weakref import WeakKeyDictionary

from flask import Blueprint, render_template, url_for

from semplex.indexer.snapshot import Snapshot
from semplex.search import Engine, Results
from semplex.search.exploring.reports import LeadingConcept
from semplex.search.operators.columns import columns_of
from semplex.search.operators.facets import FacetValue
from semplex.web.pages.addresses import passage_url
from semplex.web.pages.listings import split_snippet
from semplex.web.pages.paging import Paging
from semplex.web.pages.presentation import marker
from semplex.web.pages.subnet_drawing import draw_subnet
from semplex.web.parameters import LARGEST_OFFSET, Question, whole_number
from semplex.web.unfinished import finish_last_word

HITS_PER_PAGE = 10
LAST_PAGE = LARGEST_OFFSET // HITS_PER_PAGE
SUGGESTIONS = 9

_suggestions: WeakKeyDictionary[Snapshot, list[LeadingConcept]] = WeakKeyDictionary()


def search_routes(engine: Engine) -> Blueprint:
    routes = Blueprint("search", __name__)
    routes.add_app_template_global(search_url)
    routes.add_app_template_filter(split_snippet)

    @routes.get("/")
    def page() -> str:
        question = Question.from_request()
        render = _welcome if question.is_blank else _results
        return render(engine.pinned(), question)

    return routes


def search_url(question: Question, page: int = 1) -> str:
    return url_for("search.page", **question.arguments, page=page if page > 1 else None)


def _welcome(engine: Engine, question: Question) -> str:
    snapshot = engine.snapshot
    if snapshot not in _suggestions:
        _suggestions[snapshot] = engine.concepts(SUGGESTIONS)["concepts"] if snapshot.knowledge else []
    return render_template(
        "welcome.html", question=question, documents=snapshot.document_count, concepts=_suggestions[snapshot]
    )


def _results(engine: Engine, question: Question) -> str:
    number = whole_number("page", default=1, least=1, most=LAST_PAGE)
    started = perf_counter()
    results = question.ask(engine, HITS_PER_PAGE, (number - 1) * HITS_PER_PAGE)
    paging = Paging(number, HITS_PER_PAGE, min(results.total, LAST_PAGE * HITS_PER_PAGE))
    seconds = perf_counter() - started
    # Those that are switched off keep their places, so that they can be switched on again.
    expansions = (question.but(without=()).ask(engine, 1) if question.without else results).expansions
    return render_template(
        "results.html",
        question=question,
        results=results,
        paging=paging,
        seconds=seconds,
        marked=marker(results, engine.snapshot.analyser),
        passage_url=partial(passage_url, engine.snapshot),
        facets=_narrowing_facets(results, question),
        dates_differ=_dates_differ(results, engine.snapshot),
        drawing=draw_subnet(results.subnet, expansions, engine.snapshot.analyser),
        finished=question.text if results.total else finish_last_word(engine, question.text),
    )


def _dates_differ(results: Results, snapshot: Snapshot) -> bool:
    """Whether the newest hit may be another than the oldest. Within one year, unseen hits may have any."""
    years = results.facets.get("year", [])
    if len(years) != 1 or years[0].count == 1:
        return len(years) > 1
    if len(results.hits) == results.total:
        dates = {str(hit.fields.get("date", "")) for hit in results.hits}
    else:
        dates = {date for segment in snapshot.segments for date in columns_of(segment)["date"].keys}
    return sum(date.startswith(years[0].value) for date in dates) > 1


def _narrowing_facets(results: Results, question: Question) -> dict[str, list[FacetValue]]:
    """Without the values that are chosen already, and those that every hit has."""
    facets = {
        name: [one for one in values if one.count < results.total and one.filter not in question.filters]
        for name, values in results.facets.items()
    }
    return {name: values for name, values in facets.items() if values}
