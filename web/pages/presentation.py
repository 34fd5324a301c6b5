"""Template filters that turn documents' text into something safe and pleasant to show."""

import re
from collections.abc import Callable, Container, Iterable, Sequence
from typing import Any

from markupsafe import Markup

from semplex.core.wording import counted, percent
from semplex.corpora.document import field_text
from semplex.indexer.text.analyser import Analyser
from semplex.search import Results
from semplex.search.highlight.marks import Span, find_marks
from semplex.search.ranking.fusion import FILTER, RELATED
from semplex.search.ranking.signals import SIGNALS


def marker(results: Results, analyser: Analyser) -> Callable[..., Markup]:
    """Highlights the query in any text. The words of its expansions are marked as related."""
    added = {term: 1.0 for expansion in results.expansions for term in expansion.terms}

    def marked(text: str, typed: Sequence[Span] = (), goal: int | None = None) -> Markup:
        related = {start for start, _, _ in find_marks(text, added, analyser)}
        return highlight(text, [*results.marks(text), *typed], related - {start for start, _ in typed}, goal)

    return marked


def highlight(
    text: str, marks: Iterable[Span], related: Container[int] = (), goal: int | None = None
) -> Markup:
    """The text, escaped, with `<mark>` around each span. Spans that overlap share one element.

    Those that start at an offset in `related` get that class. The one that holds the offset `goal`
    gets the class `goal`.
    """
    pieces: list[str] = []
    done = 0
    for start, end in _merged(marks):
        kind = "goal" if goal is not None and start <= goal < end else "related" if start in related else ""
        element = Markup('<mark class="{1}">{0}</mark>' if kind else "<mark>{0}</mark>")
        pieces += [text[done:start], element.format(text[start:end], kind)]
        done = end
    return Markup().join([*pieces, text[done:]])


def _merged(spans: Iterable[Span]) -> Sequence[Span]:
    merged: list[Span] = []
    for start, end in sorted(spans):
        if merged and start <= merged[-1][1]:
            merged[-1] = (merged[-1][0], max(end, merged[-1][1]))
        else:
            merged.append((start, end))
    return merged


def with_code(message: str) -> Markup:
    """A message, escaped, with what it has between backticks shown as code."""
    pieces = re.split(r"`([^`]+)`", message)
    return Markup().join(
        Markup("<code>{}</code>").format(one) if place % 2 else one for place, one in enumerate(pieces)
    )


def is_web_address(url: str) -> bool:
    """Only these become links: `javascript:`, `data:` and every other scheme stay text."""
    return url.lower().startswith(("http://", "https://"))


def duration(seconds: float) -> str:
    return f"{max(1, round(seconds * 1000))} ms" if seconds < 1 else f"{seconds:.1f} s"


def signal_words(name: str) -> tuple[str, str]:
    """A label, and what a high share means."""
    if name == FILTER:
        return "Your filters", "It passes your filters."
    if name == RELATED:
        return "Related", "It shares a concept with your words or with the best matches."
    return (SIGNALS[name].label, SIGNALS[name].reason) if name in SIGNALS else (name, "A signal of your own.")


FILTERS: dict[str, Callable[..., Any]] = {
    function.__name__: function
    for function in (
        highlight,
        with_code,
        is_web_address,
        field_text,
        counted,
        percent,
        duration,
        signal_words,
    )
}
