"""The shapes of what `semplex trends` answers with. docs/trends.md explains each key."""

from typing import TypedDict


class Period(TypedDict):
    period: str
    documents: int
    all: int
    share: float
    unfinished: bool


class ListedPeriod(Period):
    trending: list[str]


class Shift(TypedDict):
    concept: str
    score: float
    since: str
    before: float
    after: float
    counts: list[int]


class Career(TypedDict):
    concept: str
    periods: int
    persistence: int
    recurrence: int


class TrendsReport(TypedDict):
    query: str
    by: str
    documents: int
    notices: list[str]
    periods: list[ListedPeriod]
    volatility: float | None
    rising: list[Shift]
    fading: list[Shift]
    lasting: list[Career]
    next: list[str]
    next_period: str | None
