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
_IN_FIGURES = re.compile(
    r"(?!\d\.\d\d?\.\d\d$|\d\d\.\d\.\d\d$)"  # more likely a version
    r"(\d\d?)([-/.]) ?(\d\d?)\2 ?([12]\d{3}|\d\d)(?:,?[tT ]\d\d?[:.]\d\d.*)?"
)
FIRST_SHORT_YEAR = 69  # as in POSIX: 69 is 1969, and 68 is 2068


def either_order(text: str) -> tuple[str, str]:
    """A date such as `03/04/2020` in ISO form, read month first and day first; "" where it cannot be."""
    if not (match := _IN_FIGURES.fullmatch(text)):
        return "", ""
    one, other, year = int(match[1]), int(match[3]), int(match[4])
    if year < 100:
        year += 1900 if year >= FIRST_SHORT_YEAR else 2000
    return _iso_day(year, one, other), _iso_day(year, other, one)


def _iso_day(year: int, month: int, day: int) -> str:
    try:
        return date(year, month, day).isoformat()
    except ValueError:
        return ""


def iso_date(text: str) -> str:
    """The day, month or year that the text states beyond doubt, or "". `03/04/2020` gives `2020`."""
    text = text.lower()
    month_first, day_first = either_order(text)
    if month_first and day_first and month_first != day_first and text.count(".") < 2:
        return day_first[:4]
    if month_first or day_first:
        return day_first or month_first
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
