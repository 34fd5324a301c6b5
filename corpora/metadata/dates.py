"""Dates as people write them, turned into ISO 8601."""

import re
from datetime import date

_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_YEAR = r"(?P<year>[12]\d{3})"
_MONTH = r"(?P<month>\d\d?)"
_NAME = rf"(?P<month>{'|'.join(_MONTHS)})[a-z]*\.?"
_DAY = r"(?P<day>\d\d?)(?:st|nd|rd|th)?"
_SPELLINGS = (  # the most precise first
    rf"{_YEAR}[-/.]{_MONTH}[-/.]{_DAY}",
    rf"{_YEAR}(?P<month>\d\d)(?P<day>\d\d)",
    rf"{_DAY}\.? ?-?{_NAME},?[ -]{_YEAR}",
    rf"{_NAME} {_DAY},? {_YEAR}",
    rf"{_YEAR} {_NAME}(?: {_DAY})?",
    rf"{_DAY}\.{_MONTH}\.{_YEAR}",
    rf"(?P<day>1[3-9]|[23]\d)[-/]{_MONTH}[-/]{_YEAR}",
    rf"{_MONTH}[-/](?P<day>1[3-9]|[23]\d)[-/]{_YEAR}",
    rf"{_YEAR}[-/]{_MONTH}",
    rf"{_NAME},? {_YEAR}",
    _YEAR,
)
_PATTERNS = tuple(re.compile(rf"(?<!\d){spelling}(?!\d)") for spelling in _SPELLINGS)


def iso_date(text: str) -> str:
    """The day, month or year that the text states beyond doubt, or "". `03/04/2020` gives `2020`."""
    text = text.lower()
    for pattern in _PATTERNS:
        if match := pattern.search(text):
            parts = [
                _number(part) for name in ("year", "month", "day") if (part := match.groupdict().get(name))
            ]
            try:
                day = date(*[*parts, 1, 1][:3])
            except ValueError:
                continue
            return "-".join(day.isoformat().split("-")[: len(parts)])
    return ""


def _number(part: str) -> int:
    return int(part) if part.isdigit() else _MONTHS.index(part) + 1
