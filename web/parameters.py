"""Reads the parameters of the current request, within limits."""

from dataclasses import dataclass

from flask import request

from semplex.corpora.errors import SemplexError

DEFAULT_MODE = "full"
LARGEST_K = 1000
LARGEST_OFFSET = 10_000


@dataclass(frozen=True)
class Question:
    """What was asked. It lives in the URL, and passes from page to page."""

    text: str
    mode: str

    @staticmethod
    def from_request() -> "Question":
        return Question(request.args.get("q", ""), request.args.get("mode") or DEFAULT_MODE)

    @property
    def arguments(self) -> dict[str, str | None]:
        """For `url_for`, which leaves out those that are None."""
        return {"q": self.text or None, "mode": None if self.mode == DEFAULT_MODE else self.mode}


def whole_number(name: str, *, default: int, least: int, most: int) -> int:
    """The parameter's value, or `default` if it is absent or empty."""
    number = request.args.get(name, type=int) if request.args.get(name) else default
    if number is None or not least <= number <= most:
        raise SemplexError(f"{name} must be a whole number from {least} to {most}.")
    return number
