"""Whether one system ranks better than another, on the same queries."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from math import sqrt
from statistics import fmean, stdev
from typing import TypedDict

from scipy.special import stdtr, stdtrit

from semplex.core.errors import SemplexError
from semplex.search.evaluation.metrics import Metric
from semplex.search.evaluation.scoring import Evaluation

CONFIDENCE = 0.95
TIE = 1e-9  # a smaller difference is rounding
MOST_CHANGED = 5  # queries named in each direction


@dataclass(frozen=True)
class Change:
    """One query's score with the reference system, and with the system under test."""

    query: str
    text: str
    before: float
    after: float

    @property
    def difference(self) -> float:
        return self.after - self.before if abs(self.after - self.before) > TIE else 0.0

    def to_json(self) -> ChangeReport:
        return {
            "query": self.query,
            "text": self.text,
            "before": self.before,
            "after": self.after,
            "difference": self.difference,
        }


class ChangeReport(TypedDict):
    query: str
    text: str
    before: float
    after: float
    difference: float


class ComparisonReport(TypedDict):
    system: str
    reference: str
    metric: str
    gain: str
    reference_metrics: dict[str, float]
    difference: float
    confidence: float
    interval: tuple[float, float] | None
    test: str
    p_value: float | None
    verdict: str
    wins: int
    losses: int
    ties: int
    most_changed: list[ChangeReport]


@dataclass(frozen=True)
class Comparison:
    """A difference is `system` minus `reference`. `changes` has every query, the largest gain first."""

    system: Evaluation
    reference: Evaluation
    metric: Metric
    changes: tuple[Change, ...]

    @cached_property
    def difference(self) -> float:
        return fmean(change.difference for change in self.changes)

    @property
    def before(self) -> float:
        return fmean(change.before for change in self.changes)

    @cached_property
    def wins(self) -> list[Change]:
        """The largest first."""
        return [change for change in self.changes if change.difference > 0]

    @cached_property
    def losses(self) -> list[Change]:
        """The largest first."""
        return [change for change in reversed(self.changes) if change.difference < 0]

    @property
    def ties(self) -> int:
        return len(self.changes) - len(self.wins) - len(self.losses)

    @property
    def interval(self) -> tuple[float, float] | None:
        """Student's confidence interval of the mean difference. None for a single query."""
        if self._standard_error is None:
            return None
        reach = float(stdtrit(len(self.changes) - 1, (1 + CONFIDENCE) / 2)) * self._standard_error
        return self.difference - reach, self.difference + reach

    @property
    def p_value(self) -> float | None:
        """Of the two-sided paired t-test. None for a single query."""
        if self._standard_error is None:
            return None
        if not self._standard_error:
            return 0.0 if self.difference else 1.0
        return 2 * float(stdtr(len(self.changes) - 1, -abs(self.difference) / self._standard_error))

    @property
    def verdict(self) -> str:
        """`better` or `worse` if the interval excludes 0, `same` if every query ties, else `unclear`."""
        low, high = self.interval or (0, 0)
        if low > 0 or high < 0:
            return "better" if low > 0 else "worse"
        return "unclear" if self.wins or self.losses else "same"

    def most_changed(self, k: int = MOST_CHANGED) -> list[Change]:
        """The `k` largest wins, then the `k` largest losses."""
        return self.wins[:k] + self.losses[:k]

    def to_json(self) -> ComparisonReport:
        return {
            "system": self.system.run.name,
            "reference": self.reference.run.name,
            "metric": self.metric.name,
            "gain": self.metric.gain,
            "reference_metrics": self.reference.metrics,
            "difference": self.difference,
            "confidence": CONFIDENCE,
            "interval": self.interval,
            "test": "paired t-test",
            "p_value": self.p_value,
            "verdict": self.verdict,
            "wins": len(self.wins),
            "losses": len(self.losses),
            "ties": self.ties,
            "most_changed": [one.to_json() for one in self.most_changed()],
        }

    @cached_property
    def _standard_error(self) -> float | None:
        differences = [change.difference for change in self.changes]
        return stdev(differences) / sqrt(len(differences)) if len(differences) > 1 else None


def compare(system: Evaluation, reference: Evaluation, texts: Mapping[str, str]) -> Comparison:
    """Compare by the system's first metric. `texts` are the queries by id, as far as they are known."""
    metric = system.measures[0]
    if system.per_query.keys() != reference.per_query.keys() or metric not in reference.measures:
        raise SemplexError("The runs were not scored alike. Use the same judgments and metrics for both.")
    changes = [
        Change(query, texts.get(query, ""), reference.per_query[query][metric.name], values[metric.name])
        for query, values in system.per_query.items()
    ]
    return Comparison(system, reference, metric, tuple(sorted(changes, key=lambda one: -one.difference)))
