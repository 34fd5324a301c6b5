"""The JSON API for evaluations, and what the pages share with it."""

from http import HTTPStatus
from pathlib import PurePosixPath
from typing import TypedDict

from flask import Blueprint, Response, abort, request, url_for

from semplex.core.errors import SemplexError
from semplex.search.evaluation import QuerySet
from semplex.web.api.operations import API_PREFIX, choice, takes, text, upload
from semplex.web.collection import Collection
from semplex.web.downloads import download
from semplex.web.evaluation.files import Offer, trial_files
from semplex.web.evaluation.rankings import Rankings, RankingsReport
from semplex.web.evaluation.trials import Trial, TrialReport, Trials
from semplex.web.parameters import sent_files
from semplex.web.security.privacy import without_paths

SET = choice(
    "set", "upload if files are sent, and otherwise the user's grades.", ("grades", "sample", "upload")
)
NAME = text("name", "What to call the run.")
FILES = (upload("queries", "JSONL, TSV, CSV or TREC topics."), upload("qrels", "TSV, CSV or TREC qrels."))


class ListedRun(TypedDict):
    id: str
    set: str
    name: str
    started: str
    difference: float
    outdated: list[str]


class RunList(TypedDict):
    evaluations: list[ListedRun]


def evaluation_api_routes(collection: Collection) -> Blueprint:
    routes = Blueprint("api", __name__, url_prefix=f"{API_PREFIX}/evaluations")
    engine, trials = collection.engine, collection.trials

    def describe(found: Trial) -> TrialReport:
        outdated = trials.present(own_grades(collection)[0]).outdates(found) if found.comparison else []
        return {
            **found.to_json(),
            "error": without_paths(found.error, engine.snapshot) or None,
            "outdated": outdated,
        }

    @routes.get("")
    @takes()
    def saved() -> RunList:
        """The saved evaluations, the newest first."""
        return {"evaluations": list_runs(trials, own_grades(collection)[0])}

    @routes.post("")
    @takes(SET, NAME, status=HTTPStatus.ACCEPTED, form=FILES)
    def start() -> tuple[TrialReport, int, dict[str, str]]:
        """Start to compare full with keyword ranking on a query set."""
        started = start_trial(collection)
        return describe(started), HTTPStatus.ACCEPTED, {"Location": url_for(".trial", id=started.id)}

    @routes.get("/<id>")
    @takes()
    def trial(id: str) -> TrialReport:
        """An evaluation's progress or result."""
        return describe(find_trial(trials, id))

    @routes.delete("/<id>")
    @takes()
    def stop(id: str) -> TrialReport:
        """Stop an evaluation that is running. A finished one stays."""
        found = find_trial(trials, id)
        found.stop()
        return describe(found)

    @routes.get("/<id>/rankings")
    @takes(text("query", "The id of a judged query."))
    def rankings(id: str) -> RankingsReport:
        """One judged query's two rankings, on the index as it is now."""
        found = find_trial(trials, id)
        return Rankings.search(engine, found, requested_query(found)).to_json()

    @routes.get("/<id>/files/<name>")
    @takes()
    def file(id: str, name: str) -> Response:
        """One of report.html, queries.csv, runs.zip, beir.zip and trec.zip."""
        found = find_trial(trials, id)
        if not found.comparison:
            abort(404, "This evaluation has no results. Wait for it, or run it again.")
        return send_offer(trial_files(found.queryset, found.comparison), name, found.name)

    return routes


def send_offer(offers: dict[str, Offer], name: str, subject: str) -> Response:
    if name not in offers:
        abort(404, f"There is no such file. Choose one of {', '.join(offers)}.")
    path = PurePosixPath(name)
    return download(offers[name].write(), f"{subject[:40]} {path.stem}", path.suffix, offers[name].media_type)


def list_runs(trials: Trials, grades: QuerySet) -> list[ListedRun]:
    present = trials.present(grades)
    return [
        {
            "id": one.id,
            "set": one.kind,
            "name": one.name,
            "started": one.started.isoformat(timespec="seconds"),
            "difference": one.difference,
            "outdated": present.outdates(one),
        }
        for one in trials.shelf.summaries()
    ]


def own_grades(collection: Collection) -> tuple[QuerySet, str]:
    """Grades that cannot be read give an empty set and the reason, so that all else stays usable."""
    try:
        return collection.judgments.read(), ""
    except SemplexError as error:
        return QuerySet({}, {}), str(error)


def start_trial(collection: Collection) -> Trial:
    kind = request.values.get("set", "upload" if request.files else "grades")
    return collection.evaluate(kind, dict(sent_files()), request.values.get("name", "").strip())


def find_trial(trials: Trials, id: str) -> Trial:
    return trials.find(id) or abort(404, "There is no such evaluation. It was deleted, or never finished.")


def requested_query(trial: Trial) -> str:
    if (query := request.args.get("query", "")) not in trial.queryset.judgments:
        abort(404, "The set has no judged query with this id. Choose one from the evaluation.")
    return query
