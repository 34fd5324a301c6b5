"""What is rising in the whole collection, and each document's trend-aware popularity (Roy's equation 11)."""

from threading import Thread
from weakref import WeakKeyDictionary, WeakSet

import numpy as np

from semplex.core.kernel import Array
from semplex.indexer.snapshot import Snapshot
from semplex.search.ranked import scaled
from semplex.search.trends.census import census_of
from semplex.search.trends.dating import dates_of, periods_of
from semplex.search.trends.reports import Shift
from semplex.search.trends.study import Study
from semplex.search.trends.timeline import Timeline

MOST_RISING = 50  # concepts
FEWEST_FOR_SUGGESTIONS = 30  # dated documents; fewer hardly show a rise, and need not wait for the kernels
QUICK_WORDS = 5_000_000  # so many are counted in about half a second
TREND_WEIGHT = 0.75  # gamma
IN_PASSING = 0.25  # the weight of a concept that a document mentions once, and not in its title
HALF_LIFE = 0.25  # the share of the documents that are newer than one whose score is halved

_rising: WeakKeyDictionary[Snapshot, dict[int, Shift]] = WeakKeyDictionary()
_started: WeakSet[Snapshot] = WeakSet()


def rising_in(snapshot: Snapshot) -> dict[int, Shift]:
    """The clearest first, by their numbers in the census."""
    if snapshot not in _rising:
        timeline = Timeline.whole(periods_of(snapshot))
        _rising[snapshot] = (
            Study(snapshot, timeline).shifts(True, MOST_RISING) if len(timeline.periods) > 1 else {}
        )
    return _rising[snapshot]


def rising_without_delay(snapshot: Snapshot) -> list[str]:
    """Their names. The first call for a large commit starts the work, and there are none until it is done."""
    if len(dates_of(snapshot).order) < FEWEST_FOR_SUGGESTIONS:
        return []
    words = sum(len(segment.content.stream.codes) for segment in snapshot.segments)
    if words > QUICK_WORDS and snapshot not in _started:
        _started.add(snapshot)
        Thread(target=rising_in, args=(snapshot,), name="semplex-trends", daemon=True).start()
    rising = _rising.get(snapshot, {}) if words > QUICK_WORDS else rising_in(snapshot)
    return [shift["concept"] for shift in rising.values()]


def popularity(snapshot: Snapshot, documents: Array) -> Array:
    """Beside the documents: a mix of their most rising concept's score and their ERank, discounted by age.

    It is NaN for those without a date, or with one far from all others.
    """
    endorsed = np.log1p(snapshot.links.erank) if snapshot.links else np.ones(len(snapshot.live))
    mix = TREND_WEIGHT * _prominence(snapshot, documents) + (1 - TREND_WEIGHT) * scaled(endorsed)[documents]
    dates = dates_of(snapshot)
    older = np.searchsorted(dates.firsts[dates.order], dates.firsts[documents], side="right")
    scores = mix * 0.5 ** ((1 - older / max(len(dates.order), 1)) / HALF_LIFE)
    return np.where(
        dates.is_dated[documents] & ~np.isin(documents, periods_of(snapshot).strays), scores, np.nan
    )


def _prominence(snapshot: Snapshot, documents: Array) -> Array:
    """From 0 to 1."""
    prominence = np.zeros(len(snapshot.live))
    if rising := rising_in(snapshot):
        census = census_of(snapshot)
        held, scores = census.held, np.zeros(len(census.concepts))
        scores[list(rising)] = scaled(np.array([shift["score"] for shift in rising.values()]))
        at = np.flatnonzero((scores > 0)[held.concepts.values])
        weighted = scores[held.concepts.values[at]] * np.where(held.is_stressed[at], 1, IN_PASSING)
        np.maximum.at(prominence, np.searchsorted(held.concepts.starts, at, side="right") - 1, weighted)
    return np.asarray(prominence[documents])
