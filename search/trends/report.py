"""What `semplex trends` answers with."""

from collections.abc import Iterator

import numpy as np

from semplex.core.wording import counted
from semplex.indexer.snapshot import Snapshot
from semplex.knowledge.trends.lists import runs, volatility
from semplex.search.finding import Found
from semplex.search.searcher import Searcher
from semplex.search.trends.dating import MOST_PERIODS, dates_of, has_dates, periods_of
from semplex.search.trends.matches import timeline_of
from semplex.search.trends.reports import Career, TrendsReport
from semplex.search.trends.study import Lists, Study
from semplex.search.trends.timeline import Timeline

NO_DATES = (
    "No document has a date. Dates come from a `date` or `year` field, front matter, a mail's header "
    "or a file's own properties, and not from the time at which a file was last changed."
)
CLEAR_LEAD = 1.65  # which chance gives one time in twenty
NO_FORECAST = "There is no forecast: so far it has not clearly beaten “the same as last period”."


def describe_trends(
    searcher: Searcher, found: Found | None, by: str | None, until: str | None, k: int
) -> TrendsReport:
    """Of the matches, or without `found` of the whole collection."""
    snapshot = searcher.snapshot
    timeline = timeline_of(found, by, until) if found else Timeline.whole(periods_of(snapshot, by, until))
    study = Study(snapshot, timeline) if np.count_nonzero(timeline.members.sizes) > 1 else None
    lists = study.lists(k) if study else Lists({}, [[]])
    rising, fading = (list(study.shifts(way, k).values()) if study else [] for way in (True, False))
    forecast = lists.forecasts[-1] if lists.lead >= CLEAR_LEAD and (rising or fading) else []
    report: TrendsReport = {
        "query": found.query.typed if found else "",
        "by": timeline.periods.unit,
        "documents": len(timeline.members.values),
        "notices": [*(found.notices if found else []), *_omissions(snapshot, found, timeline)],
        "periods": [
            {**one, "trending": lists.trending.get(at, [])} for at, one in enumerate(timeline.describe())
        ],
        "volatility": volatility(lists.series),
        "rising": rising,
        "fading": fading,
        "lasting": _lasting(lists.series)[:k],
        "next": forecast,
        "next_period": timeline.periods.following if forecast else None,
    }
    if study and not (rising or fading):
        report["notices"].append(
            f"Nothing rises or fades beyond chance among {counted(report['documents'], 'document')}."
        )
    elif lists.forecasts[-1] and not forecast:
        report["notices"].append(NO_FORECAST)
    return report


def _lasting(lists: list[list[str]]) -> list[Career]:
    """The concepts of several lists, those of most first."""
    careers: list[Career] = [
        {"concept": name, "periods": sum(own), "persistence": max(own), "recurrence": len(own) - 1}
        for name, own in runs(lists).items()
        if sum(own) > 1
    ]
    return sorted(careers, key=lambda one: (-one["periods"], -one["persistence"]))


def _omissions(snapshot: Snapshot, found: Found | None, timeline: Timeline) -> Iterator[str]:
    """What was left out, and why there is nothing to show."""
    if not has_dates(snapshot):
        yield NO_DATES
        return
    marks, periods = found.matching if found else snapshot.live, timeline.periods
    reasons = {
        "with no date": np.flatnonzero(~dates_of(snapshot).is_dated),
        f"with no {periods.unit} in the date": periods.vague,
        f"before the last {MOST_PERIODS:,} {periods.unit}s": periods.early,
    }
    for reason, documents in reasons.items():
        if count := np.count_nonzero(marks[documents]):
            yield f"Left out: {counted(int(count), 'document')} {reason}."
    if len(strays := periods.strays[marks[periods.strays]]):
        first, last = np.datetime_as_string(dates_of(snapshot).firsts[strays[[0, -1]]], "Y")
        years = first if first == last else f"{first} to {last}"
        yield f"Left out: {counted(len(strays), 'document')} dated far from all others ({years})."
    filled = np.flatnonzero(timeline.members.sizes)
    if not len(filled):
        yield "No dated document is left to count." if marks.any() else "No document matches."
    elif len(filled) == 1:
        yield f"All are from {periods.labels[filled[0]]}, and a trend takes two {periods.unit}s."
