"""Each period's trend scores, their forecast, and measures of a series of trending lists."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise, starmap

import numpy as np

from semplex.core.kernel import Array
from semplex.knowledge.trends.growth import LEAST_RATIO, growth
from semplex.knowledge.trends.tally import Stretch, Tally

FEWEST_IN_PERIOD = 3  # documents
LEAST_GROWTH = 1.5  # standard deviations; below this, a trend is over
DECAY_STEP = 0.1  # eta in equation 10
SMOOTHING = 0.5  # the weight that a period keeps in the forecast from one period to the next
PRIOR_DOCUMENTS = 1  # draw a rare concept's recent growth towards none


@dataclass(frozen=True)
class Step:
    """What is known at the end of a period. It has seen no later one. Arrays are by concept."""

    period: int
    scores: Array
    recent: Stretch  # all periods so far, the later weighted more
    past: Stretch  # all periods so far

    @property
    def forecast(self) -> Array:
        """The growth of the next period, if each concept keeps its recent rate."""
        recent, past = self.recent * (1 - SMOOTHING), self.past
        usual = past.counts * max(recent.documents / past.documents, recent.mentions / (past.mentions or 1))
        prior = PRIOR_DOCUMENTS * (1 - SMOOTHING)
        expected = usual * (recent.counts + prior) / (usual + prior)
        return np.asarray(
            np.maximum(np.sqrt(expected) - np.sqrt(LEAST_RATIO * usual), 0) * 2 * (expected >= 1)
        )


def follow(tally: Tally) -> Iterator[Step]:
    """Through the periods that have documents.

    The trend score (Roy's equations 9 and 10) has growth over the past in place of the share. It is divided
    by a decay, which starts at 1 and grows each time that the share falls while the trend lasts.
    """
    size = len(tally.concepts)
    past = recent = previous = Stretch(np.zeros(size), 0, 0)
    decay = np.zeros(size)  # 0 for what is not trending
    for period in tally.filled:
        now, scores = tally.between(period, period + 1), np.zeros(size)
        common = np.flatnonzero(now.counts >= FEWEST_IN_PERIOD)
        grown = growth(now.take(common), past.take(common))
        trending, grown = common[grown >= LEAST_GROWTH], grown[grown >= LEAST_GROWTH]
        has_fallen = now.take(trending).shares < previous.take(trending).shares
        own = np.where(decay[trending], decay[trending] + DECAY_STEP * has_fallen, 1)
        decay = np.zeros(size)
        decay[trending], scores[trending] = own, grown / own
        previous, recent, past = now, recent * SMOOTHING + now, past + now
        yield Step(period, scores, recent, past)


def edit_distance[T](one: Sequence[T], other: Sequence[T]) -> int:
    """Levenshtein's, between two lists (equation 43)."""
    row = list(range(len(other) + 1))
    for done, item in enumerate(one, 1):
        above, row = row, [done]
        for at, its in enumerate(other):
            row.append(min(above[at + 1] + 1, row[at] + 1, above[at] + (item != its)))
    return row[-1]


def volatility[T](lists: Sequence[Sequence[T]]) -> float | None:
    """The edits between successive lists (equation 44), over the most that there could be, if any."""
    most = sum(max(len(one), len(other)) for one, other in pairwise(lists))
    return sum(starmap(edit_distance, pairwise(lists))) / most if most else None


def runs[T](lists: Sequence[Sequence[T]]) -> dict[T, list[int]]:
    """By item: the length of each unbroken run of lists that hold it."""
    lengths: dict[T, list[int]] = {}
    for previous, present in pairwise([(), *lists]):
        for item in dict.fromkeys(present):
            own = lengths.setdefault(item, [])
            own.append(own.pop() + 1 if item in previous else 1)
    return lengths


def f_score[T](guessed: Sequence[T], actual: Sequence[T]) -> float:
    """The harmonic mean of precision and recall."""
    return 2 * len(set(guessed) & set(actual)) / (len(guessed) + len(actual) or 1)
