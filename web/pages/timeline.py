"""Lays out the bars of a timeline."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import batched
from math import ceil
from statistics import median

from semplex.search.trends.reports import Period

MOST_BARS = 62  # beyond that, several periods share one
UNITS = {
    4: ("year", 6),
    7: ("month", 4),
    10: ("day", 3),
}  # by a label's length; with the ticks that fit a phone
THIN_SHARE = 0.2  # of the usual bar's documents; fewer say little, and do not set the scale
LEAST_HEIGHT = 4  # percent, so that one document still shows


@dataclass(frozen=True)
class Bar:
    first: str
    last: str
    documents: int
    all: int
    height: float  # percent
    is_unfinished: bool
    is_thin: bool
    has_tick: bool

    @property
    def is_hollow(self) -> bool:
        return self.documents > 0 and (self.is_unfinished or self.is_thin)

    @property
    def label(self) -> str:
        return self.first if self.first == self.last else f"{self.first} to {self.last}"

    @property
    def filter(self) -> str:
        return f"date:{self.first}" if self.first == self.last else f"date:{self.first}..{self.last}"


@dataclass(frozen=True)
class Chart:
    bars: list[Bar]
    has_shares: bool  # it shows counts if all documents match, as every share would be 1
    peak: Bar
    span: str  # of one bar, as in "year" or "3 months"


def draw_timeline(periods: Sequence[Period], counts: Sequence[int] | None = None) -> Chart | None:
    """Of the periods' documents, or of the `counts` among them. None if there is nothing to draw."""
    wholes = [period["all"] if counts is None else period["documents"] for period in periods]
    parts = [period["documents"] for period in periods] if counts is None else counts
    if not any(parts):
        return None
    step = ceil(len(periods) / MOST_BARS)
    groups = list(batched(periods, step, strict=False))
    owns, totals = ([sum(group) for group in batched(one, step, strict=False)] for one in (parts, wholes))
    has_shares = counts is not None or owns != totals
    sizes = [own / (total or 1) if has_shares else own for own, total in zip(owns, totals, strict=True)]
    fewest = THIN_SHARE * median(filter(None, totals)) * has_shares
    peak = max(range(len(sizes)), key=lambda at: (owns[at] > 0 and totals[at] >= fewest, sizes[at]))
    unit, ticks = UNITS[len(periods[0]["period"])]
    between = ceil(len(groups) / ticks)
    bars = [
        Bar(
            first=group[0]["period"],
            last=group[-1]["period"],
            documents=own,
            all=total,
            height=round(min(max(100 * size / sizes[peak], LEAST_HEIGHT), 100), 1) if own else 0,
            is_unfinished=group[-1]["unfinished"],
            is_thin=total < fewest,
            has_tick=at % between == 0 and at + between // 2 < len(groups),
        )
        for at, (group, own, total, size) in enumerate(zip(groups, owns, totals, sizes, strict=True))
    ]
    return Chart(bars, has_shares, bars[peak], unit if step == 1 else f"{step} {unit}s")


def share_text(share: float) -> str:
    """As in "0%", "<0.1%", "3.4%" and "20%"."""
    if not share or share >= 0.1:
        return f"{share:.0%}"
    return f"{share:.1%}" if share >= 0.001 else "<0.1%"
