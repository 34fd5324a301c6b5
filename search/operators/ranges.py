"""Reads ranges of numbers and of dates: `5`, `>=5`, `2010..2015`, `..2015-06`."""

import math
import re
from collections.abc import Callable
from datetime import date

from semplex.corpora.metadata.dates import iso_date

type Range = tuple[float, float]  # both ends belong to it
NO_RANGE: Range = math.nan, math.nan  # compares false with everything

_NUMBER = re.compile(r"[+-]?(?:\d++(?:\.\d*+)?|\.\d++)(?:e[+-]?\d++)?")
_DATE = re.compile(r"(\d{4})(?:[-/.](\d\d?)(?:[-/.](\d\d?)(?:[t ]\d\d:.*)?)?)?")
_SPELT_DATE = re.compile(r"[a-z]{3}|^\d{8}$|^\d\d?\.")


def number(text: str) -> Range:
    return (float(text), float(text)) if _NUMBER.fullmatch(text) else NO_RANGE


def period(text: str) -> Range:
    """The first and last day of a year, month or day, as the numbers YYYYMMDD. Every month ends on 31."""
    if _SPELT_DATE.search(text) and "-" in (iso := iso_date(text)):
        text = iso
    if not (match := _DATE.fullmatch(text)):
        return NO_RANGE
    year, month, day = match.groups()
    try:
        first = date(int(year), int(month or 1), int(day or 1))
    except ValueError:
        return NO_RANGE
    base = first.year * 10_000
    return base + first.month * 100 + first.day, base + int(month or 12) * 100 + int(day or 31)


def read_range(relation: str, text: str, read: Callable[[str], Range]) -> Range | None:
    """The range that a filter states, with its ends read by `number` or `period`; None if it is none."""
    if not relation and ".." in text.strip() != "..":
        first, _, last = (part.strip() for part in text.partition(".."))
        low, high = read(first)[0] if first else -math.inf, read(last)[1] if last else math.inf
        return (low, high) if low <= high else None
    low, high = read(text)
    if math.isnan(low):
        return None
    return {
        ">": (math.nextafter(high, math.inf), math.inf),
        ">=": (low, math.inf),
        "<": (-math.inf, math.nextafter(low, -math.inf)),
        "<=": (-math.inf, high),
    }.get(relation, (low, high))
