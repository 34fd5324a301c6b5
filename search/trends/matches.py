"""The timeline of a query's matches."""

import re

from semplex.search.finding import Found
from semplex.search.operators.filters import DATE_RELATIONS
from semplex.search.trends.dating import periods_of
from semplex.search.trends.timeline import Timeline

_DATE_FILTER = re.compile(rf"\b(?:{'|'.join(DATE_RELATIONS)}):", re.IGNORECASE)


def timeline_of(found: Found, by: str | None = None, until: str | None = None) -> Timeline:
    """It spans the collection, or the dates that the query's filters leave."""
    allowed = found.query.reading.allowed if _DATE_FILTER.search(found.query.typed) else None
    periods = periods_of(found.searcher.snapshot, by, until, allowed)
    return Timeline(periods, periods.among(found.matching))
