"""The search page: suggestions without a query, and a page of hits with one.

Results as you type are this same page, from which the script takes the part below the search box.
"""

from functools import partial
from time import perf_counter
from weakref import WeakKeyDictionary

from flask import Blueprint, render_template, url_for

from semplex.indexer.snapshot import Snapshot
from semplex.search import Engine, Excerpt, Results
from semplex.search.exploring.reports import LeadingConcept
from semplex.search.operators.columns import columns_of
from semplex.search.operators.facets import FacetValue
from semplex.search.operators.sorting import NEWEST, OLDEST, TRENDING, Sort, sorts_of
from semplex.search.trends.popularity import rising_without_delay
from semplex.web.pages.addresses import passage_url
from semplex.web.pages.depth import choose_depth
from semplex.web.pages.listings import split_snippet
from semplex.web.pages.paging import Paging
from semplex.web.pages.presentation import marker
from semplex.web.pages.subnet_drawing import draw_subnet
from semplex.web.pages.timeline import Bar, Chart, draw_timeline
from semplex.web.parameters import LARGEST_OFFSET, Question, whole_number
from semplex.web.unfinished import finish_last_word

HITS_PER_PAGE = 10
LAST_PAGE = LARGEST_OFFSET // HITS_PER_PAGE
PASSAGES = 3  # under a hit, at most
GREATEST_LAG = 6.0  # log-odds behind its best passage
SUGGESTIONS = 9
RISING = 6  # concepts
TELLING_DATES = 10  # matches

_suggestions: WeakKeyDictionary[Snapshot, list[LeadingConcept]] = WeakKeyDictionary()


def search_routes(engine: Engine) -> Blueprint:
    routes = Blueprint("search", __name__)
    routes.add_app_template_global(search_url)
    routes.add_app_template_filter(split_snippet)
    routes.add_app_template_filter(worth_showing)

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
        "welcome.html",
        question=question,
        documents=snapshot.document_count,
        concepts=_suggestions[snapshot],
        rising=rising_without_delay(snapshot)[:RISING],
    )


def _results(engine: Engine, question: Question) -> str:
    number = whole_number("page", default=1, least=1, most=LAST_PAGE)
    started = perf_counter()
    depth = choose_depth(question, engine.snapshot)
    results = depth.question.ask(engine, HITS_PER_PAGE, (number - 1) * HITS_PER_PAGE, PASSAGES)
    paging = Paging(number, HITS_PER_PAGE, min(results.total, LAST_PAGE * HITS_PER_PAGE))
    seconds = perf_counter() - started
    # Those that are switched off keep their places, so that they can be switched on again.
    expansions = (
        question.unread().but(without=()).ask(engine, 1) if question.without else results
    ).expansions
    return render_template(
        "results.html",
        question=question,
        results=results,
        paging=paging,
        seconds=seconds,
        marked=marker(results, engine.snapshot.analyser),
        passage_url=partial(passage_url, engine.snapshot),
        facets=_narrowing_facets(results, question),
        chart=_timeline(results),
        narrowed=_narrowed,
        depth=depth,
        sorts=_sorts(results, question, engine.snapshot, number == 1),
        drawing=draw_subnet(results.subnet, expansions, engine.snapshot.analyser),
        finished=question.text if results.total else finish_last_word(engine, question.text),
    )


def worth_showing(passages: list[Excerpt]) -> list[Excerpt]:
    """The best, and those near it that say something else."""
    shown: dict[str, Excerpt] = {}
    for passage in passages:
        if passage.lag <= GREATEST_LAG:
            shown.setdefault(passage.snippet.text, passage)
    return list(shown.values())


def _timeline(results: Results) -> Chart | None:
    """None unless a click on it would narrow the matches, and it stands for more than a stray few."""
    dated = sum(period["documents"] for period in results.timeline)
    chart = draw_timeline(results.timeline) if dated >= min(TELLING_DATES, results.matches / 2) else None
    return chart if chart and sum(bar.documents > 0 for bar in chart.bars) > 1 else None


def _narrowed(question: Question, bar: Bar) -> Question:
    """The bar's filter takes the place of one for a period that holds it."""
    wider = {f"date:{bar.first[:end]}" for end in (4, 7) if bar.last.startswith(bar.first[:end])}
    return question.but(filters=(*(one for one in question.filters if one not in wider), bar.filter))


def _sorts(results: Results, question: Question, snapshot: Snapshot, is_first_page: bool) -> list[Sort]:
    """Those that can change the order of the matches, and the one in use."""
    sorts = sorts_of(snapshot)[: None if results.matches > 1 else 1]
    if not _dates_differ(results, snapshot, is_first_page):
        sorts = tuple(sort for sort in sorts if sort.name not in (NEWEST, OLDEST, TRENDING))
    if question.sort in {sort.name for sort in sorts}:
        return list(sorts)
    labels = {sort.name: sort for sort in sorts_of(snapshot)}
    return [*sorts, labels.get(question.sort, Sort(question.sort, question.sort.capitalize()))]


def _dates_differ(results: Results, snapshot: Snapshot, is_first_page: bool) -> bool:
    """Whether the newest match may be another than the oldest. Within one year, unseen ones may have any."""
    years = results.facets.get("year", [])
    if len(years) != 1 or years[0].count == 1:
        return len(years) > 1
    if results.matches <= len(results.hits) and is_first_page:
        dates = {str(hit.fields.get("date", "")) for hit in results.hits[: results.matches]}
    else:
        dates = {date for segment in snapshot.segments for date in columns_of(segment)["date"].keys}
    return sum(date.startswith(years[0].value) for date in dates) > 1


def _narrowing_facets(results: Results, question: Question) -> dict[str, list[FacetValue]]:
    """Without the values that are chosen already, and those that every match has."""
    facets = {
        name: [one for one in values if one.count < results.matches and one.filter not in question.filters]
        for name, values in results.facets.items()
    }
    return {name: values for name, values in facets.items() if values}
