"""Scores a run against judgments, and notes whatever makes the figures mean less than they seem to."""

from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from math import fsum
from statistics import fmean
from typing import TypedDict
from urllib.parse import unquote

from semplex.core.errors import SemplexError
from semplex.core.strings import ABSENT
from semplex.core.wording import percent
from semplex.corpora.querysets.queryset import QuerySet
from semplex.indexer.snapshot import Snapshot
from semplex.search.engine import Engine
from semplex.search.evaluation.metrics import METRICS, Grades, Metric
from semplex.search.evaluation.run import DEPTH, Run, run_queries
from semplex.search.meaning.model import model_of

EXAMPLES = 5  # ids named in a note


class EvaluationReport(TypedDict):
    queries: int
    system: str
    mode: str
    stages: list[str]
    metrics: dict[str, float]
    gain: str
    notes: list[str]
    per_query: dict[str, dict[str, float]]


@dataclass(frozen=True)
class Evaluation:
    """A run, and the value of each metric for each judged query."""

    run: Run
    per_query: dict[str, dict[str, float]]
    notes: tuple[str, ...] = ()
    measures: tuple[Metric, ...] = METRICS

    @property
    def metrics(self) -> dict[str, float]:
        """The means over the judged queries."""
        rows = self.per_query.values()
        return {metric.name: fmean(row[metric.name] for row in rows) for metric in self.measures}

    def to_json(self) -> EvaluationReport:
        return {
            "queries": len(self.per_query),
            "system": self.run.name,
            "mode": self.run.mode,
            "stages": list(self.run.stages),
            "metrics": self.metrics,
            "gain": self.measures[0].gain,
            "notes": list(self.notes),
            "per_query": self.per_query,
        }


def evaluate(
    engine: Engine,
    queryset: QuerySet,
    mode: str = "full",
    *,
    measures: tuple[Metric, ...] = METRICS,
    depth: int | None = None,
    drop_self: bool = False,
    operators: bool = False,
    on_query: Callable[[], None] | None = None,
) -> Evaluation:
    """Search for each judged query, and score its top `depth` hits: by default, `depth_for(measures)`.

    With `drop_self`, a hit whose id equals the query's is left out. Queries are plain text unless
    `operators` is set, here or in the query set, as judged ones hold stray quotes. `on_query` is called
    after each search. Raises SemplexError if the index holds none of the judged documents.
    """
    engine = engine.pinned()
    queryset = as_indexed(engine, queryset)
    missing = _missing_documents(engine, queryset)
    depth, operators = depth or depth_for(measures), operators or queryset.operators
    run = run_queries(engine, queryset.judged, mode, depth, drop_self, operators, on_query)
    fallbacks = _fallbacks(engine.snapshot, run, mode) if mode != "keyword" else ()
    notes = (*fallbacks, *_notes(run, queryset, missing), *_own_ids(run, queryset, measures))
    return replace(score_run(run, queryset.judgments, measures), notes=notes)


def as_indexed(engine: Engine, queryset: QuerySet) -> QuerySet:
    """With the index's own spelling of each judged id.

    A file name's accents may be composed or not, and TREC's files have its spaces percent-encoded.
    """
    snapshot, ids = engine.snapshot, {}
    for id in {
        id for grades in queryset.judgments.values() for id in grades if "%" in id or not id.isascii()
    }:
        if found := [one for one in map(snapshot.find_one, (id, unquote(id))) if one != ABSENT]:
            ids[id] = snapshot.identify(found[0])
    judgments = {
        query: {ids.get(id, id): grade for id, grade in grades.items()}
        for query, grades in queryset.judgments.items()
    }
    return replace(queryset, judgments=judgments)


def depth_for(measures: Iterable[Metric]) -> int:
    """The usual number of hits a query, or the highest cut-off if that is more."""
    return max(DEPTH, *(metric.k or 0 for metric in measures))


def score_run(
    run: Run, judgments: Mapping[str, Grades], measures: tuple[Metric, ...] = METRICS
) -> Evaluation:
    """Score any system's run. Every judged query counts, also one that the run lacks."""
    per_query = {}
    for query, grades in judgments.items():
        ids = run.rankings[query].documents.tolist() if query in run.rankings else ()
        per_query[query] = {metric.name: metric(ids, grades) for metric in measures}
    return Evaluation(run, per_query, measures=measures)


def score_saved_run(run: Run, queryset: QuerySet, measures: tuple[Metric, ...] = METRICS) -> Evaluation:
    """Score a run from a file, with notes. Raises SemplexError if none of its ids fits the judgments."""
    judgments = queryset.judgments
    graded = dict.fromkeys(id for grades in judgments.values() for id in grades)
    ranked = dict.fromkeys(id for ranking in run.rankings.values() for id in ranking.documents)
    for kind, judged, found in (("query", judgments, run.rankings), ("document", graded, ranked)):
        if set(judged).isdisjoint(found):
            raise SemplexError(
                f"No judged {kind} is in {run.name}. The judgments name {_some(judged)}; the run holds "
                f"{_some(found)}. Choose the judgments of this run, or correct the ids."
            )
    queryset = replace(queryset, queries=dict.fromkeys(run.rankings, "") | queryset.queries)
    notes = tuple(
        f"{run.name}: {note}" for note in (*_notes(run, queryset, []), *_own_ids(run, queryset, measures))
    )
    return replace(score_run(run, judgments, measures), notes=notes)


def _missing_documents(engine: Engine, queryset: QuerySet) -> list[str]:
    """The judged documents that the index lacks. It must hold at least one."""
    snapshot = engine.snapshot
    judged = list(dict.fromkeys(id for grades in queryset.judgments.values() for id in grades))
    missing = [id for id, number in zip(judged, snapshot.find(judged), strict=True) if number == ABSENT]
    if len(missing) < len(judged):
        return missing
    indexed = [snapshot.identify(number) for number in snapshot.live.nonzero()[0][:EXAMPLES].tolist()]
    raise SemplexError(
        f"No judged document is in the index. The judgments name {_some(judged)}; the index holds "
        f"{_some(indexed)}. Choose the index of this collection, or correct the ids."
    )


def _fallbacks(snapshot: Snapshot, run: Run, mode: str) -> Iterator[str]:
    """What the mode had to do without."""
    if run.mode == "keyword":
        yield (
            f"The index has no knowledge stage, so these figures are for {run.mode} mode. "
            "Build it with `semplex index --knowledge`."
        )
    elif run.mode != mode:
        yield f"Deep mode's model is missing, so these figures are for {run.mode} mode."
    remedy = "Run `semplex index` to mend that."
    if snapshot.manifest.model and model_of(snapshot) is None:
        yield f"The vectors' model is gone or changed, so these figures are without vectors. {remedy}"
    elif snapshot.manifest.model and not snapshot.has_vectors:
        share = percent(snapshot.coverage.share)
        yield f"The vectors are incomplete: they cover {share} of the passages. {remedy}"


def _notes(run: Run, queryset: QuerySet, missing: list[str]) -> Iterator[str]:
    queries, judgments = queryset.queries, queryset.judgments
    findings = {
        "Queries without judgments, left out": [query for query in queries if query not in judgments],
        "Queries without hits, scored 0": [query for query in judgments if not run.rankings.get(query)],
        "Queries without a relevant document, scored 0": [
            query for query, grades in judgments.items() if all(grade <= 0 for grade in grades.values())
        ],
    }
    yield from (f"{finding}: {len(ids):,} ({_some(ids)})." for finding, ids in findings.items() if ids)
    if missing:
        unknown = set(missing)
        lines = [line for (_, id), line in queryset.lines.items() if id in unknown]
        note = (
            f"Judged documents not in the index, counted as not found: {len(missing):,} ({_some(missing)})."
        )
        yield f"{note} Lines in the judgments: {_some(lines)}." if lines else note
    if repeated := queryset.repeated:
        yield f"Repeated judgments, counted once: {len(repeated):,} (lines {_some(repeated)})."


def _own_ids(run: Run, queryset: QuerySet, measures: tuple[Metric, ...]) -> Iterator[str]:
    """BEIR's scorer drops a hit that has its query's id, unless it is told not to."""
    metric, judgments = measures[0], queryset.judgments
    changes = {}
    for query in judgments.keys() & run.rankings.keys():
        if query in (ids := run.rankings[query].documents.tolist()):
            changes[query] = metric([id for id in ids if id != query], judgments[query]) - metric(
                ids, judgments[query]
            )
    if changed := sorted(query for query, change in changes.items() if change):
        yield (
            f"Queries with a hit that has their own id: {len(changed):,} ({_some(changed)}). "
            f"BEIR's scorer drops such hits by default, which changes {metric.name} by "
            f"{fsum(changes.values()) / len(judgments):+.4f}. So does `semplex eval --drop-self`."
        )


def _some(ids: Collection[str | int]) -> str:
    named = ", ".join(map(repr, list(ids)[:EXAMPLES])) or "none"
    return f"{named}, ..." if len(ids) > EXAMPLES else named
