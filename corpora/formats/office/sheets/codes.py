"""The format codes of Excel (ECMA-376, part 1, 18.8.30 and 18.8.31), which decide what a cell shows."""

import operator
import re
from collections.abc import Callable, Iterable, Mapping
from datetime import date, time, timedelta
from functools import lru_cache
from typing import Any

from semplex.corpora.formats.office.sheets.dates import UNIT, date_format
from semplex.corpora.formats.office.sheets.numbers import general, number_format

LONGEST_CODE = 255  # as in Excel
LOCAL_DATE = "m/d/yyyy"  # follows the reader's region, so its other spelling is kept too
_ACCOUNTS = {37: "#,##0", 38: "#,##0", 39: "#,##0.00", 40: "#,##0.00", 41: "#,##0", 43: "#,##0.00"}
_DOLLARS = {5: "$#,##0", 6: "$#,##0", 7: "$#,##0.00", 8: "$#,##0.00", 42: "$#,##0", 44: "$#,##0.00"}
BUILT_IN = {
    1: "0",
    2: "0.00",
    3: "#,##0",
    4: "#,##0.00",
    9: "0%",
    10: "0.00%",
    11: "0.00E+00",
    12: "# ?/?",
    13: "# ??/??",
    14: LOCAL_DATE,
    15: "d-mmm-yy",
    16: "d-mmm",
    17: "mmm-yy",
    18: "h:mm AM/PM",
    19: "h:mm:ss AM/PM",
    20: "h:mm",
    21: "h:mm:ss",
    22: "m/d/yyyy h:mm",
    45: "mm:ss",
    46: "[h]:mm:ss",
    47: "mm:ss.0",
    48: "##0.0E+0",
    **{id: f"{code};({code})" for id, code in (_ACCOUNTS | _DOLLARS).items()},
}
COMPARISONS = {
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
    "=": operator.eq,
    "<>": operator.ne,
}

type Format = Callable[[Any], tuple[str, str]]  # a value as it is shown, and as stored if that differs

_TOKEN = re.compile(rf'"[^"]*"|[\\_*].|\[[^\]]*\]|general|e[+-]|\.0+|{UNIT.pattern}|.', re.IGNORECASE)
_CONDITION = re.compile(r"\[(<=|>=|<>|[<>=])\s*(-?\d+(?:\.\d+)?)\]")


def style_formats(format_ids: Iterable[int], codes: Mapping[int, str]) -> dict[int, Format]:
    """The format of each style that changes how a number is shown, by the style's place."""
    chosen = ((style, codes.get(id) or BUILT_IN.get(id, "@")) for style, id in enumerate(format_ids))
    return {
        style: cell_format(code)
        for style, code in chosen
        if code.lower() not in ("general", "@") and len(code) <= LONGEST_CODE
    }


def stored(value: object) -> str:
    return general(value) if isinstance(value, float) else str(value)


def unless_shown(value: str, shown: str) -> str:
    """A stored value, or nothing if it is all there in the shown one."""
    return "" if value == shown.strip("$£€¥ ") else value


@lru_cache(maxsize=1024)
def cell_format(code: str) -> Format:
    sections: list[list[str]] = [[]]
    for token in _TOKEN.findall(code):
        if token == ";":
            sections.append([])
        else:
            sections[-1].append(token)
    is_date = any(UNIT.fullmatch(token) for token in sections[0])
    shown: Callable[[Any], str] = date_format(sections[0], _literal) if is_date else _by_sign(sections[:3])
    kinds = (date, time, timedelta) if is_date else (int, float)

    def both(value: Any) -> tuple[str, str]:
        plain = stored(value)
        if not isinstance(value, kinds) or isinstance(value, bool):
            return plain, ""
        try:
            text = shown(value)
        except ArithmeticError, ValueError:
            return plain, ""
        if code == LOCAL_DATE and isinstance(value, date):
            return text, f"{value.day:02}/{value.month:02}/{value.year} {plain}"
        return text, unless_shown(plain, text)

    return lru_cache(maxsize=4096, typed=True)(both) if is_date else both


def _by_sign(sections: list[list[str]]) -> Callable[[Any], str]:
    """Sections are for positive numbers, negative ones and zero, unless they state their own conditions."""
    formats = [number_format(tokens, _literal) for tokens in sections]
    conditions = [next(filter(None, map(_CONDITION.fullmatch, tokens)), None) for tokens in sections]

    def by_condition(value: float) -> str:
        for condition, shown in zip(conditions, formats, strict=True):
            if not condition or COMPARISONS[condition[1]](value, float(condition[2])):
                return "-" * (value < 0) + shown(abs(value))
        return general(value)

    def by_sign(value: float) -> str:
        if value < 0:
            return formats[1](-value) if len(formats) > 1 else f"-{formats[0](-value)}"
        return formats[2 if value == 0 and len(formats) > 2 else 0](value)

    return by_condition if any(conditions) else by_sign


def _literal(token: str) -> str:
    if token.startswith("[$"):  # a currency, then a language
        return token[2:-1].partition("-")[0]
    if len(token) > 1 and token[0] in '"\\_*[':
        return {'"': token[1:-1], "\\": token[1:], "_": " "}.get(token[0], "")
    return token
