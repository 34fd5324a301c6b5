"""The evaluation pages: choose a query set, see its trial, open one query, review the grades."""

from collections.abc import Callable
from importlib import resources

from flask import Blueprint, Response, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from semplex.core.errors import SemplexError
from semplex.search.evaluation import Change
from semplex.search.evaluation.charts import change_chart, interval_chart
from semplex.web.collection import Collection
from semplex.web.errors import status_of
from semplex.web.evaluation.api import (
    evaluation_api_routes,
    find_trial,
    list_runs,
    own_grades,
    requested_query,
    start_trial,
)
from semplex.web.evaluation.files import grade_files, trial_files
from semplex.web.evaluation.querysets import LARGEST_FILE_MB, fitting_sample
from semplex.web.evaluation.rankings import Rankings
from semplex.web.evaluation.trials import LONGEST_NAME, MOST_QUERIES, Trial
from semplex.web.pages.paging import Paging
from semplex.web.parameters import whole_number
from semplex.web.security.privacy import without_paths

QUERIES_PER_PAGE, GRADED_PER_PAGE = 50, 20
MISSED_SHOWN = 10
DEFAULT_ORDER = "-change"
COLUMNS: dict[str, Callable[[Change], float]] = {
    "keyword": lambda change: change.before,
    "full": lambda change: change.after,
    "change": lambda change: change.difference,
}


def evaluate_routes(collection: Collection) -> Blueprint:
    routes, engine, trials = Blueprint("evaluate", __name__), collection.engine, collection.trials
    routes.register_blueprint(evaluation_api_routes(collection))

    @routes.after_request
    def keep_fresh(response: Response) -> Response:
        """Back would otherwise show the grades and figures of before."""
        response.cache_control.no_store = response.mimetype == "text/html"
        return response

    @routes.get("/evaluate")
    def page() -> str:
        return _choice(collection)

    @routes.post("/evaluate")
    def start() -> ResponseReturnValue:
        try:
            started = start_trial(collection)
        except SemplexError as error:
            return _choice(collection, str(error)), status_of(error)
        return redirect(url_for(".trial", id=started.id), 303)

    @routes.get("/evaluate/grades")
    def grades() -> str:
        graded = collection.judgments.read()
        paging = _paging(len(graded.judgments), GRADED_PER_PAGE)
        queries = list(graded.judged.items())[::-1][paging.offset : paging.offset + paging.size]
        return render_template(
            "graded.html", graded=graded, queries=queries, paging=paging, files=grade_files(graded)
        )

    @routes.get("/evaluate/<id>")
    def trial(id: str) -> str:
        found = find_trial(trials, id)
        if found.state == "failed":
            return _choice(collection, found.error)
        return (
            _outcome(collection, found)
            if found.comparison
            else render_template("trial_progress.html", trial=found)
        )

    @routes.post("/evaluate/<id>/stop")
    def stop(id: str) -> ResponseReturnValue:
        find_trial(trials, id).stop()
        return redirect(url_for(".page"), 303)

    @routes.post("/evaluate/<id>/name")
    def rename(id: str) -> ResponseReturnValue:
        trials.rename(find_trial(trials, id).id, request.form.get("name", ""))
        return redirect(url_for(".trial", id=id), 303)

    @routes.post("/evaluate/<id>/delete")
    def delete(id: str) -> ResponseReturnValue:
        trials.shelf.delete(find_trial(trials, id).id)
        return redirect(url_for(".page"), 303)

    @routes.get("/evaluate/<id>/rankings")
    def rankings(id: str) -> str:
        found = find_trial(trials, id)
        query = requested_query(found)
        order = [change.query for change in _in_order(found)] or [query]
        both = Rankings.search(engine, found, query)
        missed = {name: engine.document(name) for name in both.missed[:MISSED_SHOWN]}
        return render_template(
            "rankings.html", trial=found, rankings=both, order=order, place=order.index(query), missed=missed
        )

    @routes.get("/charts.css")
    def chart_styles() -> Response:
        styles = resources.files("semplex.search.evaluation") / "templates" / "charts.css"
        return Response(styles.read_bytes(), mimetype="text/css")

    return routes


def _choice(collection: Collection, error: str = "") -> str:
    engine, trials, (graded, fault) = collection.engine, collection.trials, own_grades(collection)
    return render_template(
        "evaluate.html",
        error=without_paths(error or fault, engine.snapshot),
        graded=graded,
        sample=fitting_sample(engine),
        running=trials.running,
        saved=list_runs(trials, graded),
        largest_file_mb=LARGEST_FILE_MB,
        most_queries=MOST_QUERIES,
    )


def _outcome(collection: Collection, trial: Trial) -> str:
    assert trial.comparison
    sort = request.args.get("sort") or None
    return render_template(
        "trial.html",
        trial=trial,
        error=without_paths(trial.error, collection.engine.snapshot),
        outdated=collection.trials.present(own_grades(collection)[0]).outdates(trial),
        files=trial_files(trial.queryset, trial.comparison),
        changes=_in_order(trial),
        sort=sort or DEFAULT_ORDER,
        paging=_paging(len(trial.queryset.judgments), QUERIES_PER_PAGE),
        link=lambda change: url_for(".rankings", id=trial.id, query=change.query, sort=sort),
        longest_name=LONGEST_NAME,
        change_chart=change_chart,
        interval_chart=interval_chart,
    )


def _in_order(trial: Trial) -> list[Change]:
    """As the request's `sort` says: a column, with `-` before it to descend."""
    sort = request.args.get("sort") or DEFAULT_ORDER
    if (column := sort.removeprefix("-")) not in COLUMNS:
        raise SemplexError(f"sort must be one of {', '.join(COLUMNS)}, with - before it to descend.")
    return sorted(
        trial.comparison.changes if trial.comparison else (), key=COLUMNS[column], reverse=column != sort
    )


def _paging(count: int, size: int) -> Paging:
    return Paging(whole_number("page", default=1, least=1, most=Paging(1, size, count).last), size, count)
