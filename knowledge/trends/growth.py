"""Growth that is unlikely by chance, and the concepts that are rising or fading."""

from dataclasses import dataclass

import numpy as np

from semplex.core.kernel import Array
from semplex.knowledge.trends.tally import Stretch, Tally

LEAST_RATIO = 1.25  # in a large collection, any change at all would be beyond chance
FEWEST_DOCUMENTS = 3
RECENT_SHARES = (1 / 2, 1 / 4, 1 / 8, 1 / 16)  # of the documents: the recent stretches that are tried
LATEST_SHARE = 1 / 16  # a change must still hold among these


def growth(high: Stretch, low: Stretch) -> Array:
    """By concept: by how many standard deviations its rate in `high` exceeds LEAST_RATIO times that in `low`.

    This is the root of the likelihood ratio statistic for two Poisson rates, or 0 if there is no excess.
    The rate must be higher both by document and by mention, or longer documents would lift every concept.
    """
    scores = np.zeros(len(high.counts))
    if not (high.mentions and low.mentions):
        return scores
    odds = LEAST_RATIO * max(high.documents / low.documents, high.mentions / low.mentions)
    grown = np.flatnonzero(high.counts > odds * low.counts)
    own, other = high.counts[grown], low.counts[grown]
    expected = (own + other) / (1 + odds)  # in `low`
    deviance = own * np.log(own / (odds * expected)) + other * np.log(np.where(other, other / expected, 1))
    scores[grown] = np.sqrt(2 * np.maximum(deviance, 0))
    return scores


@dataclass(frozen=True)
class Shifts:
    """By concept: the clearest change between recent periods and all before them."""

    scores: Array  # its growth, or 0 if that may be chance
    since: Array  # the first of the recent periods


def find_shifts(tally: Tally, is_rising: bool) -> Shifts:
    """Rising concepts, or fading ones. What is over does not rise, and what is back does not fade."""
    scores, since = np.zeros(len(tally.concepts)), np.zeros(len(tally.concepts), np.int64)
    if len(tally.filled) < 2:
        return Shifts(scores, since)
    latest = tally.between(_start_of_last(tally, LATEST_SHARE), len(tally))
    for start in sorted({_start_of_last(tally, share) for share in RECENT_SHARES}):
        before, after = tally.between(0, start), tally.between(start, len(tally))
        high, low = (after, before) if is_rising else (before, after)
        middle = np.sqrt(before.shares * after.shares) if is_rising else before.shares
        holds = (latest.shares > middle) if is_rising else (latest.shares < middle)
        own = growth(high, low) * (holds & (high.counts >= FEWEST_DOCUMENTS))
        since[own > scores] = start
        scores = np.maximum(scores, own)
    return Shifts(scores * (scores >= beyond_chance(len(scores))), since)


def _start_of_last(tally: Tally, share: float) -> int:
    """The period from which on about this share of the documents lies. There is at least one on each side."""
    starts = np.array(tally.filled[1:])
    after = np.cumsum(tally.documents[::-1])[::-1]
    return int(starts[np.abs(np.log(after[starts] / (share * after[0]))).argmin()])


def beyond_chance(concepts: int) -> float:
    """About the greatest of so many normal deviates."""
    return float(np.sqrt(1.5 * np.log(max(concepts, 10))))
