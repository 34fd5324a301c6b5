"""One system's figures, with its comparisons against baselines, its own parts, or saved runs."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from semplex.core.errors import SemplexError
from semplex.corpora.querysets.queryset import QuerySet
from semplex.search.engine import Engine
from semplex.search.evaluation.baselines import run_baselines
from semplex.search.evaluation.comparison import Comparison, compare
from semplex.search.evaluation.metrics import METRICS, Metric
from semplex.search.evaluation.run import DEPTH, Run, run_queries
from semplex.search.evaluation.scoring import Evaluation, depth_for, evaluate, score_run, score_saved_run

TITLES = {
    "baselines": "Against the baselines",
    "ablation": "What each signal adds",
    "runs": "Against saved runs",
}


@dataclass(frozen=True)
class Study:
    """`groups` holds comparisons of `subject` with other systems, under keys of TITLES."""

    subject: Evaluation
    groups: Mapping[str, Sequence[Comparison]] = field(default_factory=dict)

    @property
    def systems(self) -> list[Evaluation]:
        """The subject, and the other systems that have all of its metrics."""
        others = (one.reference for key, group in self.groups.items() if key != "ablation" for one in group)
        return [self.subject, *others]

    @property
    def notes(self) -> list[str]:
        return [note for system in self.systems for note in system.notes]

    def to_json(self) -> dict[str, Any]:
        groups = {key: [comparison.to_json() for comparison in group] for key, group in self.groups.items()}
        return {**self.subject.to_json(), "notes": self.notes, **groups}


@dataclass(frozen=True)
class Experiment:
    """The conditions that every system of a study is measured under. Give it a pinned engine."""

    engine: Engine
    queryset: QuerySet
    measures: tuple[Metric, ...] = METRICS
    drop_self: bool = False
    operators: bool = False

    def evaluate(self, mode: str = "full") -> Evaluation:
        return evaluate(
            self.engine,
            self.queryset,
            mode,
            measures=self.measures,
            drop_self=self.drop_self,
            operators=self.operators,
        )

    def baselines(self, subject: Evaluation) -> Iterator[Comparison]:
        """The subject against Whoosh, rank-bm25 and, unless it is that itself, keyword mode."""
        depth = depth_for(self.measures)
        for run in run_baselines(self.engine.snapshot, self.queryset.judged, depth, self.drop_self):
            yield self._compare(subject, run, self.measures)
        if subject.run.mode != "keyword":
            yield self._compare(subject, self._run(self.engine, "keyword", depth), self.measures)

    def ablation(self, subject: Evaluation) -> Iterator[Comparison]:
        """The subject against itself without each signal that scored any of its hits."""
        if subject.run.mode == "keyword":
            raise SemplexError(
                "Keyword mode has only one signal, so there is none to drop. "
                "Use full mode, on an index with the knowledge or the vector stage."
            )
        weights, metric = self.engine.weights, self.measures[0]
        for signal in weights:
            if signal in subject.run.signals:
                run = self._run(self.engine.with_weights({signal: 0}), subject.run.mode, metric.k or DEPTH)
                yield self._compare(subject, replace(run, system=f"without {signal}", mode=""), (metric,))

    def _run(self, engine: Engine, mode: str, depth: int) -> Run:
        operators = self.operators or self.queryset.operators
        return run_queries(engine, self.queryset.judged, mode, depth, self.drop_self, operators)

    def _compare(self, subject: Evaluation, run: Run, measures: tuple[Metric, ...]) -> Comparison:
        return compare(subject, score_run(run, self.queryset.judgments, measures), self.queryset.queries)


def compare_runs(subject: Evaluation, earlier: Sequence[Run], queryset: QuerySet) -> Study:
    """The subject against each saved run."""
    references = (score_saved_run(run, queryset, subject.measures) for run in earlier)
    return Study(subject, {"runs": [compare(subject, one, queryset.queries) for one in references]})
