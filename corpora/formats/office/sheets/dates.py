"""Dates, times and durations, as a cell's format code shows them."""

import re
from collections.abc import Callable
from datetime import date, datetime, time, timedelta

EPOCH = datetime(1899, 12, 30)
ENGLISH = 0x09
NAMES = {  # the months, then the days from Monday, by the low bits of a Windows language code
    ENGLISH: "January February March April May June July August September October November December "
    "Monday Tuesday Wednesday Thursday Friday Saturday Sunday",
    0x07: "Januar Februar März April Mai Juni Juli August September Oktober November Dezember "
    "Montag Dienstag Mittwoch Donnerstag Freitag Samstag Sonntag",
    0x0A: "enero febrero marzo abril mayo junio julio agosto septiembre octubre noviembre diciembre "
    "lunes martes miércoles jueves viernes sábado domingo",
    0x0C: "janvier février mars avril mai juin juillet août septembre octobre novembre décembre "
    "lundi mardi mercredi jeudi vendredi samedi dimanche",
    0x10: "gennaio febbraio marzo aprile maggio giugno luglio agosto settembre ottobre novembre dicembre "
    "lunedì martedì mercoledì giovedì venerdì sabato domenica",
    0x13: "januari februari maart april mei juni juli augustus september oktober november december "
    "maandag dinsdag woensdag donderdag vrijdag zaterdag zondag",
    0x16: "janeiro fevereiro março abril maio junho julho agosto setembro outubro novembro dezembro "
    "segunda-feira terça-feira quarta-feira quinta-feira sexta-feira sábado domingo",
}
SECONDS = {"h": 3600, "m": 60, "s": 1}
UNIT = re.compile(r"y+|m+|d+|h+|s+|\[(?:h+|m+|s+)\]|am/pm|a/p", re.IGNORECASE)

type Moment = date | time | timedelta
type Piece = Callable[[datetime], str]

_LANGUAGE = re.compile(r"\[\$[^\]-]*-([\da-fA-F]+)\]")


def date_format(tokens: list[str], literal: Callable[[str], str]) -> Callable[[Moment], str]:
    """The function that shows a value. `literal` gives the text of a token that is no unit."""
    language = int(match[1], 16) & 0x3FF if (match := _LANGUAGE.search("".join(tokens))) else ENGLISH
    names = NAMES.get(language, NAMES[ENGLISH]).split()
    units = [token.lower() for token in tokens if UNIT.fullmatch(token)]
    has_halves = any("/" in unit for unit in units)
    neighbours = zip(["", *units], [*units[1:], ""], strict=False)
    pieces: list[Piece | str] = []
    for token in tokens:
        if UNIT.fullmatch(token):
            before, after = next(neighbours)
            is_minutes = "h" in before or "s" in after
            pieces.append(_piece(token.lower(), names, is_minutes, has_halves))
        elif token.startswith(".0"):
            pieces.append(_fraction(len(token)))
        else:
            pieces.append(literal(token))

    def show(value: Moment) -> str:
        moment = _datetime(value)
        return "".join([piece if isinstance(piece, str) else piece(moment) for piece in pieces])

    return show


def _fraction(width: int) -> Piece:
    return lambda it: f".{it.microsecond:06}"[:width]


def _piece(unit: str, names: list[str], is_minutes: bool, has_halves: bool) -> Piece:
    width = len(unit)
    cut = {3: 3, 5: 1}.get(width)
    match unit[0]:
        case "[":
            return lambda it: f"{int((it - EPOCH).total_seconds() // SECONDS[unit[1]]):0{width - 2}}"
        case "a":
            return lambda it: ("AM" if it.hour < 12 else "PM")[: width // 2]
        case "y":
            return lambda it: str(it.year) if width > 2 else f"{it.year % 100:02}"
        case "h":
            return lambda it: str((it.hour % 12 or 12) if has_halves else it.hour).zfill(width)
        case "s":
            return lambda it: str(it.second).zfill(width)
        case "d" if width > 2:
            return lambda it: names[12 + it.weekday()][:cut]
        case "d":
            return lambda it: str(it.day).zfill(width)
        case _ if width > 2:
            return lambda it: names[it.month - 1][:cut]
        case _:
            return lambda it: str(it.minute if is_minutes else it.month).zfill(width)


def _datetime(value: Moment) -> datetime:
    if isinstance(value, datetime):
        return value
    if isinstance(value, timedelta):
        return EPOCH + value
    return datetime.combine(EPOCH, value) if isinstance(value, time) else datetime.combine(value, time())
