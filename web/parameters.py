"""Reads the parameters of the current request, within limits."""

from dataclasses import dataclass

from flask import request

from semplex.corpora.errors import SemplexError
from semplex.search import Engine, Results

DEFAULT_MODE = "full"
DEFAULT_SORT = "relevance"
LARGEST_K = 1000
LARGEST_OFFSET = 10_000


@dataclass(frozen=True)
class Question:
    """What was asked. It lives in the URL, and passes from page to page."""

    text: str
    mode: str
    sort: str
    literal: bool

    @staticmethod
    def from_request() -> "Question":
        return Question(
            request.args.get("q", ""),
            request.args.get("mode") or DEFAULT_MODE,
            request.args.get("sort") or DEFAULT_SORT,
            switch("literal"),
        )

    @property
    def arguments(self) -> dict[str, str | None]:
        """For `url_for`, which leaves out those that are None."""
        return {
            "q": self.text or None,
            "mode": None if self.mode == DEFAULT_MODE else self.mode,
            "sort": None if self.sort == DEFAULT_SORT else self.sort,
            "literal": "1" if self.literal else None,
        }

    def ask(self, engine: Engine, k: int, offset: int = 0) -> Results:
        return engine.search(self.text, k, self.mode, offset=offset, correct=not self.literal, sort=self.sort)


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
