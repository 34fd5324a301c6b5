"""Cuts the dated documents of a commit into years, months or days."""

from dataclasses import dataclass
from datetime import date
from functools import cached_property
from math import isnan
from weakref import WeakKeyDictionary

import numpy as np

from semplex.core.errors import SemplexError
from semplex.core.kernel import Array
from semplex.core.ragged import Ragged
from semplex.indexer.snapshot import Snapshot
from semplex.search.operators.columns import key_of
from semplex.search.operators.dates import YEAR, days_of
from semplex.search.operators.notation import DateNotation

UNITS = {"year": "datetime64[Y]", "month": "datetime64[M]", "day": "datetime64[D]"}  # the longest first
FEWEST_PERIODS = {"year": 6, "month": 4}  # with fewer, the next shorter unit suits better
PRECISE_SHARE = 0.8  # of the documents must be dated to a unit, for it to be chosen
MOST_PERIODS = 3660
STRAY_SHARE = 0.03  # of the documents, at either end
FEWEST_FOR_STRAYS = 10  # documents
LEAST_GAP = 92  # days


@dataclass(frozen=True)
class Dates:
    """By document: the first and last day that its date may mean, or NaT. Deleted ones have none."""

    firsts: Array
    lasts: Array

    @cached_property
    def is_dated(self) -> Array:
        return np.asarray(~np.isnat(self.firsts))

    @cached_property
    def order(self) -> Array:
        """The dated documents, oldest first."""
        return np.argsort(self.firsts, kind="stable")[: np.count_nonzero(self.is_dated)]

    def around(self, marks: Array) -> Array:
        """The documents within the span of the marked ones, oldest first."""
        own = self.order[marks[self.order]]
        if not len(own):
            return own
        is_within = (self.firsts >= self.firsts[own[0]]) & (self.lasts <= self.lasts[own].max())
        return np.asarray(self.order[is_within[self.order]])


@dataclass(frozen=True)
class Periods:
    """Successive ones, of which the first and last have documents."""

    unit: str
    values: Array  # as numpy's dates of that unit
    members: Ragged  # by period: its documents
    strays: Array  # the documents that lie far from all others, oldest first
    vague: Array  # those whose date is longer than the unit
    early: Array  # those before the last MOST_PERIODS
    until: np.datetime64 | None

    def __len__(self) -> int:
        return len(self.values)

    @cached_property
    def labels(self) -> list[str]:
        """As the `date:` filter takes them."""
        return list(np.datetime_as_string(self.values).tolist())

    @property
    def following(self) -> str:
        """The label of the period after the last."""
        return str(_moved(self.values[-1:], 1)[0])

    def among(self, marks: Array) -> Ragged:
        """The marked members."""
        return self.members.where(marks[self.members.values])

    @property
    def is_unfinished(self) -> bool:
        """Whether the last period may get more documents: it is not over today, or on the day `until`."""
        end = _last_days(self.values[-1:])
        is_cut = self.until is not None and (end > self.until).any()
        return bool(is_cut or (end >= np.datetime64(date.today())).any())


_dates: WeakKeyDictionary[Snapshot, Dates] = WeakKeyDictionary()
_usual: WeakKeyDictionary[Snapshot, Periods] = WeakKeyDictionary()


def dates_of(snapshot: Snapshot) -> Dates:
    if snapshot not in _dates:
        days = days_of(DateNotation(snapshot, "date"))
        days[~snapshot.live] = np.nan
        _dates[snapshot] = Dates(*_as_dates(days).T.copy())
    return _dates[snapshot]


def has_dates(snapshot: Snapshot) -> bool:
    return bool(len(dates_of(snapshot).order))


def periods_of(
    snapshot: Snapshot, by: str | None = None, until: str | None = None, around: Array | None = None
) -> Periods:
    """Those of all documents, or of all from the first to the last that `around` marks.

    Without `by`, the unit suits their dates.
    """
    if by and by not in UNITS:
        raise SemplexError(f"There is no period {by!r:.40}. Choose one of {', '.join(UNITS)}.")
    dates = dates_of(snapshot)
    if by or until or around is not None:
        documents = dates.order if around is None else dates.around(around)
        return _cut(dates, documents, by, _last_day(snapshot, until) if until else None)
    if snapshot not in _usual:
        _usual[snapshot] = _cut(dates, dates.order, None, None)
    return _usual[snapshot]


def _cut(dates: Dates, documents: Array, by: str | None, until: np.datetime64 | None) -> Periods:
    if until is not None:
        documents = documents[dates.lasts[documents] <= until]
    is_near = _is_near(dates.firsts[documents], dates.lasts[documents])
    strays, documents = documents[~is_near], documents[is_near]
    firsts, lasts = dates.firsts[documents], dates.lasts[documents]
    unit = by or _suitable_unit(firsts, lasts)
    values = firsts.astype(UNITS[unit])
    is_precise = values == lasts.astype(UNITS[unit])
    values, vague, documents = values[is_precise], documents[~is_precise], documents[is_precise]
    early = int(np.count_nonzero(values <= _moved(values[-1:], -MOST_PERIODS)))
    span = (
        np.arange(values[early].astype(int), values[-1].astype(int) + 1).astype(values.dtype)
        if len(values)
        else values
    )
    members = Ragged(documents[early:], np.append(np.searchsorted(values[early:], span), len(values) - early))
    return Periods(unit, span, members, strays, vague, documents[:early], until)


def _is_near(firsts: Array, lasts: Array) -> Array:
    """Unmarks the few at either end that lie beyond a gap of over half the span of the rest, as 1970 may."""
    is_near, count = np.ones(len(firsts), bool), len(firsts)
    if count < FEWEST_FOR_STRAYS:
        return is_near
    few = max(1, int(STRAY_SHARE * count))
    reach = np.maximum.accumulate(lasts)
    longest = max((reach[-1 - few] - firsts[few]).astype(int) // 2, LEAST_GAP)
    for gap in np.flatnonzero((firsts[1:] - reach[:-1]).astype(int) > longest).tolist():
        if gap < few or gap >= count - 1 - few:
            is_near[slice(gap + 1) if gap < few else slice(gap + 1, None)] = False
    return is_near


def _suitable_unit(firsts: Array, lasts: Array) -> str:
    """The longest that gives enough periods, or else the shortest that most dates state."""
    for unit, shorter in (("year", "month"), ("month", "day")):
        if not len(firsts):
            return unit
        first, last = firsts[[0, -1]].astype(UNITS[unit]).astype(int)
        if last - first + 1 >= FEWEST_PERIODS[unit]:
            return unit
        if np.mean(firsts.astype(UNITS[shorter]) == lasts.astype(UNITS[shorter])) < PRECISE_SHARE:
            return unit
    return "day"


def _last_day(snapshot: Snapshot, text: str) -> np.datetime64:
    _, last = DateNotation(snapshot, "date").read(key_of(text))
    if isnan(last):
        raise SemplexError(f"Cannot read {text!r:.40} as a date. Write 2015, 2015-06 or 2015-06-30.")
    return np.datetime64(_as_dates(np.array([last]))[0])


def _as_dates(days: Array) -> Array:
    """From the numbers YYYYMMDD, in which every month ends on 31."""
    numbers = np.nan_to_num(days).astype(np.int64)
    months = ((numbers // YEAR - 1970) * 12 + numbers // 100 % 100 - 1).astype(UNITS["month"])
    dates = np.minimum(_moved(months.astype(UNITS["day"]), numbers % 100 - 1), _last_days(months))
    dates[np.isnan(days)] = np.datetime64("NaT", "D")
    return np.asarray(dates)


def _last_days(periods: Array) -> Array:
    return _moved(_moved(periods, 1).astype(UNITS["day"]), -1)


def _moved(dates: Array, steps: Array | int) -> Array:
    """By steps of their own unit."""
    return np.asarray((dates.astype(np.int64) + steps).astype(dates.dtype))
