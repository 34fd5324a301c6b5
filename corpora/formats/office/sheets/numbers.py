"""Numbers, as one section of a cell's format code shows them."""

import math
import re
from collections.abc import Callable
from fractions import Fraction

PLACES = ("0", "#", "?")
MOST_DECIMALS = 30

_PLAIN = re.compile(r"([0#?,]*?)(,*)(?:\.([0#?]*)(,*))?(?:[eE]([+-])([0#]+))?")
_FRACTION = re.compile(r"(?:([0#?,]+)\W+)?[0#?]+/(?:([1-9]\d*)|([0#?]+))")


def general(value: float) -> str:
    """A number as a spreadsheet shows it by default: 1967 and not 1967.0, with at most 15 digits."""
    return f"{value:.15g}"


def number_format(tokens: list[str], literal: Callable[[str], str]) -> Callable[[float], str]:
    """The function that shows a number without its sign. `literal` gives the text of any other token."""
    tokens = [it for token in tokens for it in (token if token.startswith(".0") else [token])]
    places = [at for at, token in enumerate(tokens) if token in PLACES or token.lower() in ("general", "@")]
    if not places:
        text = "".join(map(literal, tokens))
        return lambda _: text
    start, end = places[0], places[-1] + 1
    start -= tokens[start - 1 : start] == ["."]
    while end < len(tokens) and tokens[end] in ",./0123456789":
        end += 1
    before, after = ("".join(map(literal, part)) for part in (tokens[:start], tokens[end:]))
    digits, scale = _digits(tokens[start:end], literal), 100.0 ** min(tokens.count("%"), 3)
    return lambda value: f"{before}{digits(value * scale)}{after}"


def _digits(tokens: list[str], literal: Callable[[str], str]) -> Callable[[float], str]:
    code = "".join(tokens)
    if plain := _PLAIN.fullmatch(code):
        whole, thousands, decimals, more_thousands, sign, exponent = plain.groups("")
        fixed = _fixed(whole, decimals, 1000.0 ** min(len(thousands + more_thousands), 5))
        return _scientific(fixed, len(whole) if "#" in whole else 1, sign, len(exponent)) if sign else fixed
    if fraction := _FRACTION.fullmatch(code):
        return _fraction(bool(fraction[1]), int(fraction[2] or 0), len(fraction[3] or ""))
    return _pattern(tokens, literal) if tokens[0] in PLACES else general


def _fixed(whole: str, decimals: str, unit: float) -> Callable[[float], str]:
    specification = f"{',' if ',' in whole else ''}.{min(len(decimals), MOST_DECIMALS)}f"
    least, optional = whole.count("0"), len(decimals) - len(decimals.rstrip("#?"))

    def show(value: float) -> str:
        text = format(_rounding_up(value / unit), specification)
        if optional:
            text = (text[:-optional] + text[-optional:].rstrip("0")).rstrip(".")
        if least == 1:
            return text
        integer, point, rest = text.partition(".")
        return integer.lstrip("0").zfill(least) + point + rest

    return show


def _rounding_up(value: float) -> float:
    """Spreadsheets round a half up, also where the nearest float is just below it."""
    return math.nextafter(value, math.inf, steps=2) if 0 < value < 1e14 else value


def _scientific(fixed: Callable[[float], str], step: int, sign: str, width: int) -> Callable[[float], str]:
    def show(value: float) -> str:
        power = math.floor(math.log10(value)) // step * step if value else 0
        return f"{fixed(value / 10.0**power)}E{'-' if power < 0 else sign.strip('-')}{abs(power):0{width}}"

    return show


def _fraction(has_whole: bool, denominator: int, width: int) -> Callable[[float], str]:
    def show(value: float) -> str:
        below = denominator or Fraction(value).limit_denominator(10 ** min(width, 7) - 1).denominator
        above = round(value * below)
        whole, above = divmod(above, below) if has_whole else (0, above)
        return f"{whole or ''} {above}/{below}".strip() if above else str(whole)

    return show


def _pattern(tokens: list[str], literal: Callable[[str], str]) -> Callable[[float], str]:
    """Digits among other characters, as in a telephone number. They are filled in from the right."""
    decimals = sum(it in PLACES for it in tokens[tokens.index(".") :]) if "." in tokens else 0

    def show(value: float) -> str:
        digits = list(f"{_rounding_up(value):.{decimals}f}".replace(".", "").lstrip("0"))
        pieces = [
            (digits.pop() if digits else token.strip("#?")) if token in PLACES else literal(token)
            for token in reversed(tokens)
            if token != ","
        ]
        return "".join([*digits, *reversed(pieces)])

    return show
