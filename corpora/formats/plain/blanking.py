"""Takes markup out of a text without moving the rest to other lines."""

import re
from collections.abc import Callable


def in_place_of(markup: str, text: str = "") -> str:
    """The text, and as many line ends as it has fewer than the markup."""
    return text + "\n" * (markup.count("\n") - text.count("\n"))


def rewrite(pattern: re.Pattern[str], shown: Callable[[re.Match[str]], str], text: str) -> str:
    """Like `pattern.sub`, but every line keeps its number."""
    return pattern.sub(lambda match: in_place_of(match[0], shown(match)), text)


def tidy_lines(text: str) -> list[str]:
    """The lines, without the runs of spaces that markup leaves behind."""
    return [" ".join(line.split()) for line in text.split("\n")]
