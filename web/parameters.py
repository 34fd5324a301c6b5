"""Reads the parameters of the current request, within limits."""

from dataclasses import dataclass, replace
from typing import Any

import msgspec
from flask import request

from semplex.core.errors import SemplexError
from semplex.indexer.sources.uploads import File
from semplex.search import Engine, Results
from semplex.search.operators.checking import check_filter
from semplex.web.unfinished import finish_last_word

DEFAULT_MODE = "full"
DEFAULT_SORT = "relevance"
LARGEST_K = 1000
MOST_PASSAGES = 100
LARGEST_OFFSET = 10_000
MOST_REPEATS = 50
LARGEST_BODY = 200_000  # bytes of JSON; the longest query fits, however it is escaped


@dataclass(frozen=True)
class Question:
    """What was asked. It lives in the URL, and passes from page to page."""

    text: str
    mode: str = ""  # if none was chosen, the API uses full mode, and the page also deep mode
    sort: str = DEFAULT_SORT
    literal: bool = False
    partial: bool = False  # the last word is still being typed
    typing: bool = False  # it is being changed elsewhere than at its end
    filters: tuple[str, ...] = ()  # operators, kept apart from the text so that they outlast it
    without: tuple[str, ...] = ()  # expansions that are switched off

    @staticmethod
    def from_request() -> Question:
        return Question(
            request.args.get("q", ""),
            request.args.get("mode", ""),
            request.args.get("sort") or DEFAULT_SORT,
            switch("literal"),
            switch("partial"),
            switch("typing"),
            _several("filter"),
            _several("without"),
        )

    @property
    def is_blank(self) -> bool:
        return not (self.text.strip() or self.filters)

    @property
    def arguments(self) -> dict[str, Any]:
        """For `url_for`, which leaves out those that are None."""
        return {
            "q": self.text or None,
            "mode": self.mode or None,
            "sort": None if self.sort == DEFAULT_SORT else self.sort,
            "literal": "1" if self.literal else None,
            "partial": "1" if self.partial else None,
            "typing": "1" if self.typing else None,
            "filter": list(self.filters) or None,
            "without": list(self.without) or None,
        }

    def but(self, **changes: Any) -> Question:
        return replace(self, **changes)

    def unread(self) -> Question:
        """Without deep mode, where only the query's words and expansions are wanted."""
        return replace(self, mode="") if self.mode == "deep" else self

    def toggling_filter(self, filter: str) -> Question:
        return replace(self, filters=_toggled(self.filters, filter))

    def toggling_expansion(self, concept: str) -> Question:
        return replace(self, without=_toggled(self.without, concept))

    def ask(self, engine: Engine, k: int, offset: int = 0, passages: int = 1) -> Results:
        for filter in self.filters:
            check_filter(filter, engine.snapshot)
        text = finish_last_word(engine, self.text) if self.partial and not self.literal else self.text
        query = " ".join([*self.filters, text])  # filters go first, out of the reach of an open quote
        return engine.search(
            query, k, self.mode or DEFAULT_MODE, offset=offset, correct=not self.literal, sort=self.sort,
            without=self.without, passages=passages,
        )  # fmt: skip

    def text_of(self, results: Results) -> str:
        """What was searched in place of the text, once it was finished and corrected."""
        return (results.corrected or results.query).removeprefix(" ".join([*self.filters, ""]))


def _toggled(values: tuple[str, ...], value: str) -> tuple[str, ...]:
    return tuple(one for one in values if one != value) if value in values else (*values, value)


def _several(name: str) -> tuple[str, ...]:
    """The distinct values of a parameter that may be repeated."""
    values = tuple(dict.fromkeys(value for value in request.args.getlist(name) if value.strip()))
    if len(values) > MOST_REPEATS:
        raise SemplexError(f"{name} may be given at most {MOST_REPEATS} times.")
    return values


def given_ids() -> list[str]:
    """The distinct values of `id`, which may be repeated."""
    return list(dict.fromkeys(filter(None, request.args.getlist("id"))))


def switch(name: str) -> bool:
    """Whether the parameter is 1. Absent, empty or 0 is off."""
    if (value := request.args.get(name, "")) not in ("", "0", "1"):
        raise SemplexError(f"{name} must be 0 or 1.")
    return value == "1"


def whole_number(name: str, *, default: int, least: int, most: int) -> int:
    """The parameter's value, or `default` if it is absent or empty."""
    number = request.args.get(name, type=int) if request.args.get(name) else default
    if number is None or not least <= number <= most:
        raise SemplexError(f"{name} must be a whole number from {least} to {most}.")
    return number


def sent_json[T](kind: type[T], example: str) -> T:
    """The request's body. An error shows the `example`."""
    request.max_content_length = LARGEST_BODY
    try:
        return msgspec.json.decode(request.get_data(), type=kind)
    except (msgspec.DecodeError, UnicodeDecodeError) as error:
        raise SemplexError(f"{error}. Send JSON such as {example}.") from None


def sent_files() -> list[tuple[str, File]]:
    """The request's files, each with its field. A field that was left empty is left out."""
    files = request.files.items(multi=True)
    return [(field, File(file.filename, file.stream)) for field, file in files if file.filename]
