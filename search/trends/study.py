"""The concepts that rise, fade and trend among some dated documents."""

from semplex.core.kernel import Array
from semplex.indexer.snapshot import Snapshot
from semplex.knowledge.trends.growth import FEWEST_DOCUMENTS, find_shifts
from semplex.knowledge.trends.lists import follow
from semplex.knowledge.trends.tally import Tally
from semplex.search.trends.census import census_of
from semplex.search.trends.choosing import Chooser
from semplex.search.trends.reports import Shift
from semplex.search.trends.timeline import Timeline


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

    def lists(self, k: int) -> tuple[dict[int, list[str]], list[str]]:
        """The trending list of each period that has documents, and the forecast of the next."""
        lists = {}
        for step in follow(self._tally):
            lists[step.period] = self._names(step.scores, k)
        return lists, self._names(step.forecast, k)

    def _names(self, scores: Array, k: int) -> list[str]:
        return list(map(self._chooser.name, self._chooser.best(scores, k)))
