"""Each period's trend scores, their forecast, and measures of a series of trending lists."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise, starmap

import numpy as np

from semplex.core.kernel import Array
from semplex.knowledge.trends.growth import growth
from semplex.knowledge.trends.tally import Stretch, Tally

FEWEST_IN_PERIOD = 3  # documents
LEAST_GROWTH = 1.5  # standard deviations; below this, a trend is over
MEMORY = 1  # the weight that the past keeps from one period to the next
DECAY_STEP = 0.1  # eta in equation 10
SMOOTHING = 0.6  # as MEMORY, for the forecast's estimate of the present share


@dataclass(frozen=True)
class Step:
    """What is known at the end of a period. Both arrays are by concept."""

    period: int
    scores: Array
    forecast: Array  # for the next period


def follow(tally: Tally) -> Iterator[Step]:
    """Through the periods that have documents. No step sees a later period.

    The trend score (Roy's equations 9 and 10) has growth over the past in place of the share. It is divided
    by a decay, which starts at 1 and grows each time that the share falls while the trend lasts.
    The forecast is the growth of the last few periods together over those before them.
    """
    size = len(tally.concepts)
    past = recent = previous = Stretch(np.zeros(size), 0, 0)
    older, decay, was_trending = past, np.ones(size), np.zeros(size, bool)
    for period in tally.filled:
        now = tally.between(period, period + 1)
        grown = growth(now, past)
        is_trending = (grown >= LEAST_GROWTH) & (now.counts >= FEWEST_IN_PERIOD)
        decay = np.where(was_trending & is_trending, decay + DECAY_STEP * (now.shares < previous.shares), 1)
        older = (older + recent * (1 - SMOOTHING)) * MEMORY
        past, recent = past * MEMORY + now, recent * (SMOOTHING * MEMORY) + now
        yield Step(period, grown * is_trending / decay, growth(recent, older))
        previous, was_trending = now, is_trending


def edit_distance[T](one: Sequence[T], other: Sequence[T]) -> int:
    """Levenshtein's, between two lists (equation 43)."""
    row = list(range(len(other) + 1))
    for done, item in enumerate(one, 1):
        above, row = row, [done]
        for at, its in enumerate(other):
            row.append(min(above[at + 1] + 1, row[at] + 1, above[at] + (item != its)))
    return row[-1]


def volatility[T](lists: Sequence[Sequence[T]]) -> float | None:
    """The edits between successive lists (equation 44), over the most that there could be. None if that is 0."""
    most = sum(max(len(one), len(other)) for one, other in pairwise(lists))
    return sum(starmap(edit_distance, pairwise(lists))) / most if most else None


def runs[T](lists: Sequence[Sequence[T]]) -> dict[T, list[int]]:
    """By item: the length of each unbroken run of lists that hold it."""
    lengths: dict[T, list[int]] = {}
    for previous, present in pairwise([(), *lists]):
        for item in present:
            own = lengths.setdefault(item, [])
            own.append(own.pop() + 1 if item in previous else 1)
    return lengths
