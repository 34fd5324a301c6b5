"""What `semplex trends` answers with."""

from typing import Any

from semplex.search.finding import Found
from semplex.search.searcher import Searcher

type TrendsReport = dict[str, Any]


def describe_trends(
    searcher: Searcher, found: Found | None, by: str | None, until: str | None, k: int
) -> TrendsReport:
    raise NotImplementedError
