"""The evaluation pages and their JSON twins: choose a query set, see its trial, open one query."""

from importlib import resources
from typing import Any

from flask import Blueprint, Response, abort, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from semplex.core.errors import SemplexError
from semplex.search.evaluation import QuerySet
from semplex.search.evaluation.charts import change_chart, interval_chart
from semplex.web.api.search import API_PREFIX
from semplex.web.collection import Collection
from semplex.web.errors import status_of
from semplex.web.evaluation.querysets import LARGEST_FILE_MB, fitting_sample
from semplex.web.evaluation.rankings import Rankings
from semplex.web.evaluation.trials import KEPT_TRIALS, MOST_QUERIES, Trial, Trials
from semplex.web.pages.paging import Paging
from semplex.web.parameters import sent_files, whole_number
from semplex.web.security.privacy import without_paths

QUERIES_PER_PAGE = 50
MISSED_SHOWN = 10


def evaluate_routes(collection: Collection) -> Blueprint:
    routes, engine, trials = Blueprint("evaluate", __name__), collection.engine, collection.trials
    routes.register_blueprint(_api_routes(collection))

    @routes.get("/evaluate")
    def page() -> str:
        return _choice(collection)

    @routes.post("/evaluate")
    def start() -> ResponseReturnValue:
        try:
            started = _start(collection)
        except SemplexError as error:
            return _choice(collection, str(error)), status_of(error)
        return redirect(url_for(".trial", id=started.id), 303)

    @routes.get("/evaluate/<id>")
    def trial(id: str) -> str:
        found = _find(trials, id)
        if found.state == "failed":
            return _choice(collection, found.error)
        return _outcome(found) if found.comparison else render_template("trial_progress.html", trial=found)

    @routes.post("/evaluate/<id>/stop")
    def stop(id: str) -> ResponseReturnValue:
        _find(trials, id).stop()
        return redirect(url_for(".page"), 303)

    @routes.get("/evaluate/<id>/rankings")
    def rankings(id: str) -> str:
        found = _find(trials, id)
        query = _requested_query(found)
        order = [change.query for change in found.comparison.changes] if found.comparison else [query]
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


def _api_routes(collection: Collection) -> Blueprint:
    routes = Blueprint("api", __name__, url_prefix=f"{API_PREFIX}/evaluations")
    engine, trials = collection.engine, collection.trials

    def describe(found: Trial) -> dict[str, Any]:
        return found.to_json() | {"error": without_paths(found.error, engine.snapshot) or None}

    @routes.post("")
    def start() -> ResponseReturnValue:
        started = _start(collection)
        return describe(started), 202, {"Location": url_for(".trial", id=started.id)}

    @routes.get("/<id>")
    def trial(id: str) -> dict[str, Any]:
        return describe(_find(trials, id))

    @routes.delete("/<id>")
    def stop(id: str) -> dict[str, Any]:
        found = _find(trials, id)
        found.stop()
        return describe(found)

    @routes.get("/<id>/rankings")
    def rankings(id: str) -> dict[str, Any]:
        found = _find(trials, id)
        return Rankings.search(engine, found, _requested_query(found)).to_json()

    return routes


def _start(collection: Collection) -> Trial:
    kind = request.values.get("set", "upload" if request.files else "grades")
    return collection.evaluate(kind, dict(sent_files()))


def _choice(collection: Collection, error: str = "") -> str:
    """Grades that cannot be read are reported, and leave the other sets usable."""
    engine, trials = collection.engine, collection.trials
    try:
        graded = collection.judgments.read()
    except SemplexError as unreadable:
        graded, error = QuerySet({}, {}), error or str(unreadable)
    return render_template(
        "evaluate.html",
        error=without_paths(error, engine.snapshot),
        graded=graded,
        sample=fitting_sample(engine),
        recent=[trial for trial in trials.recent if trial.state in ("running", "done")],
        largest_file_mb=LARGEST_FILE_MB,
        most_queries=MOST_QUERIES,
    )


def _outcome(trial: Trial) -> str:
    count = len(trial.queryset.judgments)
    number = whole_number("page", default=1, least=1, most=-(-count // QUERIES_PER_PAGE))
    return render_template(
        "trial.html",
        trial=trial,
        paging=Paging(number, QUERIES_PER_PAGE, count),
        link=lambda change: url_for(".rankings", id=trial.id, query=change.query),
        change_chart=change_chart,
        interval_chart=interval_chart,
    )


def _find(trials: Trials, id: str) -> Trial:
    return trials.find(id) or abort(
        404, f"This evaluation is gone: the server keeps its last {KEPT_TRIALS} until it stops. Run it again."
    )


def _requested_query(trial: Trial) -> str:
    if (query := request.args.get("query", "")) not in trial.queryset.judgments:
        abort(404, "The set has no judged query with this id. Choose one from the evaluation.")
    return query
