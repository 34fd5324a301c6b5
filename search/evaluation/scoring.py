"""Scores a run against judgments, and notes whatever makes the figures mean less than they seem to."""

from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass, replace
from statistics import fmean
from typing import Any

from semplex.corpora.errors import SemplexError
from semplex.corpora.queryset import QuerySet
from semplex.knowledge.strings import ABSENT
from semplex.search.engine import Engine
from semplex.search.evaluation.metrics import METRICS, Grades
from semplex.search.evaluation.run import DEPTH, Run, run_queries

EXAMPLES = 5  # ids named in a note


@dataclass(frozen=True)
class Evaluation:
    """A run, and the value of each metric for each judged query."""

    run: Run
    per_query: dict[str, dict[str, float]]
    notes: tuple[str, ...] = ()

    @property
    def metrics(self) -> dict[str, float]:
        """The means over the judged queries."""
        return {name: fmean(values[name] for values in self.per_query.values()) for name in METRICS}

    def to_json(self) -> dict[str, Any]:
        return {
            "queries": len(self.per_query),
            "mode": self.run.mode,
            "stages": list(self.run.stages),
            "metrics": self.metrics,
            "notes": list(self.notes),
            "per_query": self.per_query,
        }


def evaluate(
    engine: Engine,
    queryset: QuerySet,
    mode: str = "full",
    *,
    depth: int = DEPTH,
    drop_self: bool = False,
    operators: bool = False,
) -> Evaluation:
    """Search for each judged query, and score its top `depth` hits.

    With `drop_self`, a hit whose id equals the query's is left out. Queries are plain text unless
    `operators` is set, as judged ones hold stray quotes. Raises SemplexError if the index
    holds none of the judged documents.
    """
    missing = _missing_documents(engine, queryset)
    judged = {query: text for query, text in queryset.queries.items() if query in queryset.judgments}
    run = run_queries(engine, judged, mode, depth, drop_self, operators)
    return replace(score_run(run, queryset.judgments), notes=tuple(_notes(run, queryset, mode, missing)))


def score_run(run: Run, judgments: Mapping[str, Grades]) -> Evaluation:
    """Score any system's run. Every judged query counts, also one that the run lacks."""
    per_query = {}
    for query, grades in judgments.items():
        ids = run.rankings[query].ids if query in run.rankings else ()
        per_query[query] = {name: metric(ids, grades) for name, metric in METRICS.items()}
    return Evaluation(run, per_query)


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


def _notes(run: Run, queryset: QuerySet, mode: str, missing: list[str]) -> Iterator[str]:
    if run.mode != mode:
        yield (
            f"The index has no knowledge stage, so these figures are for {run.mode} mode. "
            "Build it with `semplex index --knowledge`."
        )
    queries, judgments = queryset.queries, queryset.judgments
    findings = {
        "Queries without judgments, left out": [query for query in queries if query not in judgments],
        "Queries without hits, scored 0": [query for query, found in run.rankings.items() if not found.ids],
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


def _some(ids: Collection[str | int]) -> str:
    named = ", ".join(map(repr, list(ids)[:EXAMPLES])) or "none"
    return f"{named}, ..." if len(ids) > EXAMPLES else named
