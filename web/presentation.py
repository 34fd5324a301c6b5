"""Template filters that turn documents' text into something safe and pleasant to show."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any

from markupsafe import Markup

from semplex.corpora.document import FieldValue
from semplex.search.snippet import Span

SIGNAL_LABELS = {
    "bm25": "Your words",
    "filter": "Your filters",
    "passage": "Best passage",
    "simplex": "Words together",
    "expansion": "Related concepts",
    "feedback": "Like the top hits",
    "erank": "Endorsed links",
}


def highlight(text: str, marks: Iterable[Span]) -> Markup:
    """The text, escaped, with `<mark>` around each span. Spans that overlap share one element."""
    pieces: list[str] = []
    done = 0
    for start, end in _merged(marks):
        pieces += [text[done:start], Markup("<mark>{}</mark>").format(text[start:end])]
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


def label(title: str, id: str) -> str:
    """What to call a document, also one without a title."""
    return title.strip() or f"Document {id}"


def is_web_address(url: str) -> bool:
    """Only these become links: `javascript:`, `data:` and every other scheme stay text."""
    return url.lower().startswith(("http://", "https://"))


def field_text(value: FieldValue) -> str:
    return "; ".join(map(str, value)) if isinstance(value, list) else str(value)


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def duration(seconds: float) -> str:
    return f"{max(1, round(seconds * 1000))} ms" if seconds < 1 else f"{seconds:.1f} s"


def signal_label(name: str) -> str:
    return SIGNAL_LABELS.get(name, name)


FILTERS: dict[str, Callable[..., Any]] = {
    function.__name__: function
    for function in (highlight, label, is_web_address, field_text, counted, duration, signal_label)
}
