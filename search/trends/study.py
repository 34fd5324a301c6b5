"""The concepts that rise, fade and trend among some dated documents."""

from dataclasses import dataclass
from itertools import pairwise
from math import hypot

from semplex.core.kernel import Array
from semplex.indexer.snapshot import Snapshot
from semplex.knowledge.trends.growth import FEWEST_DOCUMENTS, find_shifts
from semplex.knowledge.trends.lists import f_score, follow
from semplex.knowledge.trends.tally import Tally
from semplex.search.trends.census import census_of
from semplex.search.trends.choosing import Chooser
from semplex.search.trends.reports import Shift
from semplex.search.trends.timeline import Timeline

TRIED_PERIODS = 30  # the last ones, on which the forecast is checked


@dataclass(frozen=True)
class Lists:
    trending: dict[int, list[str]]  # by period that has documents
    forecasts: list[list[str]]  # as made at the end of each of the last of these

    @property
    def series(self) -> list[list[str]]:
        """Without the first period, which has no past to grow from."""
        return list(self.trending.values())[1:]

    @property
    def lead(self) -> float:
        """By how much the earlier forecasts beat "the same as last period", in standard deviations."""
        steps = pairwise(list(self.trending.values())[-len(self.forecasts) :])
        leads = [
            f_score(forecast, actual) - f_score(last, actual)
            for forecast, (last, actual) in zip(self.forecasts, steps, strict=False)
        ]
        return sum(leads) / (hypot(*leads) or 1)


class Study:
    """The timeline must have a document."""

    def __init__(self, snapshot: Snapshot, timeline: Timeline) -> None:
        census = census_of(snapshot)
        self._labels = timeline.periods.labels
        self._tally = Tally.of(census.held, timeline.members, len(census.concepts), FEWEST_DOCUMENTS)
        self._chooser = Chooser(snapshot, self._tally)

    def shifts(self, is_rising: bool, k: int) -> dict[int, Shift]:
        """The clearest first, by their numbers in the census."""
        found, tally = find_shifts(self._tally, is_rising), self._tally
        shifts: dict[int, Shift] = {}
        for concept in self._chooser.best(found.scores, k):
            counts, since = tally.series(concept), found.since.item(concept)
            shifts[tally.concepts.item(concept)] = {
                "concept": self._chooser.name(concept),
                "score": float(found.scores[concept] * self._chooser.weights[concept]),
                "since": self._labels[since],
                "before": float(counts[:since].sum() / tally.documents[:since].sum()),
                "after": float(counts[since:].sum() / tally.documents[since:].sum()),
                "counts": counts.tolist(),
            }
        return dict(sorted(shifts.items(), key=lambda item: -item[1]["score"]))

    def lists(self, k: int) -> Lists:
        trending: dict[int, list[str]] = {}
        forecasts: list[list[str]] = []
        tried = self._tally.filled[-TRIED_PERIODS - 1 :]
        for step in follow(self._tally):
            trending[step.period] = self._names(step.scores, k)
            if step.period >= tried[0]:
                forecasts.append(self._names(step.forecast, k))
        return Lists(trending, forecasts)

    def _names(self, scores: Array, k: int) -> list[str]:
        return list(map(self._chooser.name, self._chooser.best(scores, k)))
