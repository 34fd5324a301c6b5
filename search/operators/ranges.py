"""Reads numbers and dates in both of the ways they are written, and ranges: `>=5`, `2010..2015-06`."""

import math
import re
from collections.abc import Callable
from datetime import date

import regex

from semplex.corpora.metadata.dates import either_order, iso_date

type Range = tuple[float, float]  # both ends belong to it
type Readings = tuple[Range, Range]  # with a decimal point or month first; with a comma or day first
NO_RANGE: Range = math.nan, math.nan  # compares false with everything

_UNIT = r"(?:[a-z]{0,2}\p{Sc}|%|usd|eur|gbp|chf|jpy|cny|inr|cad|aud|nzd|sek|nok|dkk|pln|czk|brl|kr\.?|zl)"
_AMOUNT = regex.compile(
    rf"(?P<sign>[-+−]?)(?:{_UNIT} ?)?(?P<sign>[-+−]?)(?P<figures>[.,]?\d(?:[\d.,' ]*\d)?[.,]?)"
    rf"(?P<power>e[+-]?\d++)?(?:(?<=[.,])--?)?(?: ?{_UNIT})?"
)
_FIGURES = [  # groups are of three digits, or of two as in India
    re.compile(rf"(\d*+|[1-9]\d{{0,2}}([{group}' ])(?:(?:\d{{3}}\2)*|(?:\d\d,)*)\d{{3}})(?:[{mark}](\d*+))?")
    for mark, group in (".,", ",.")
]
_DATE = re.compile(r"(\d{4})(?:[-/.](\d\d?)(?:[-/.](\d\d?)(?:[t ]\d\d:.*)?)?)?")
_SPELT_DATE = re.compile(r"[a-z]{3}|^\d{8}$|^\d\d?\.")


def numbers(text: str) -> Readings:
    """`1,250` is 1250 or 1.25, and `12,5` has only the second reading. Currencies and `%` are passed over."""
    if text.isdecimal():
        return ((float(text),) * 2,) * 2
    is_debit = text.startswith("(") and text.endswith(")")  # as accountants write it
    if not (amount := _AMOUNT.fullmatch(text[1:-1] if is_debit else text)):
        return NO_RANGE, NO_RANGE
    sign = "-" if is_debit or "".join(amount.captures("sign")).strip("+") else ""
    readings = [NO_RANGE, NO_RANGE]
    for way, pattern in enumerate(_FIGURES):
        if match := pattern.fullmatch(amount["figures"]):
            whole = "".join(filter(str.isdecimal, match[1]))
            readings[way] = (float(f"{sign}0{whole}.{match[3] or 0}{amount['power'] or ''}"),) * 2
    return readings[0], readings[1]


def periods(text: str) -> Readings:
    """`03/04/2020` is in March or April, and `24/03/2020` has only the second reading."""
    month_first, day_first = either_order(text)
    return (_period(month_first), _period(day_first)) if month_first or day_first else (_period(text),) * 2


def _period(text: str) -> Range:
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
    """The range that a filter states, with its ends read by `read`; None if it is none."""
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
