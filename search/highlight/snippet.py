"""Cuts a snippet out of a passage: the sentence that answers, and what fits after it."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from semplex.search.highlight.marks import Mark, Marker, Span
from semplex.search.highlight.sentences import SENTENCE_END, sentence_starts
from semplex.search.operators.quotes import quote_spans

ELLIPSIS = "…"
LONGEST = 320  # characters, with the ellipses
ROOM = LONGEST - 2 * len(f" {ELLIPSIS}")
LEAST_CUT = 80  # characters of a sentence that does not fit, for its beginning to be worth showing
LEAD = 60  # before a match, where its sentence is too long to show
FOLLOWING_SHARE = 0.5  # what a word counts in the sentences after the first
JUDGED = 8  # sentences
AROUND, BEFORE = (
    640,
    150,
)  # characters that deep mode reads of a passage, and of them before its best sentence
JUDGE_WEIGHT = 0.2  # of the reader's log-odds, beside the share of the query that a sentence holds
_LINE_END = re.compile(r"\n")
_UNPUNCTUATED_BREAK = re.compile(r"(?<=\w)\n\n")  # as after a heading or a caption

type Judge = Callable[[Sequence[str]], list[float]]  # for each sentence, the log-odds that it answers


@dataclass(frozen=True)
class Snippet:
    text: str
    marks: list[Span]  # character offsets in the text, ascending
    start: int = 0  # what to add to an offset in the text, for that in the passage


class _Window(NamedTuple):
    begin: int
    opening_end: int  # of its first sentence
    end: int


def cut_snippet(text: str, marker: Marker, is_code: bool = False, judge: Judge | None = None) -> Snippet:
    marks, starts = marker.find(text), sentence_starts(text, _LINE_END if is_code else SENTENCE_END)
    begin, _, end = _best_window(text, starts, marks, marker, judge)
    opening = "" if begin in starts else f"{ELLIPSIS} "
    closing = "" if end in starts else f" {ELLIPSIS}"
    shift, shown = len(opening) - begin, text[begin:end].rstrip()
    inside = [(start + shift, stop + shift) for start, stop, _ in marks if begin <= start and stop <= end]
    if not is_code:  # each replacement is as long as what it replaces, so the offsets hold
        shown = _UNPUNCTUATED_BREAK.sub(". ", shown).replace("\n", " ")
    return Snippet(opening + shown + closing, inside, -shift)


def surroundings(text: str, marker: Marker) -> str:
    """The best sentence, with a short one before it if there is such, and what follows."""
    if len(text) <= AROUND:
        return text
    starts = sentence_starts(text)
    best = _best_window(text, starts, marker.find(text), marker, None).begin
    begin = min(starts[bisect_left(starts, min(best - BEFORE, len(text) - AROUND))], best)
    return text[begin : begin + AROUND]


def _best_window(
    text: str, starts: list[int], marks: list[Mark], marker: Marker, judge: Judge | None
) -> _Window:
    """Quoted text comes first, and then the most weight in distinct terms; the first of equals."""
    quoted = quote_spans(text, marker.quotes)
    anchors = quoted or [(start, end) for start, end, _ in marks]
    if judge and not quoted:
        anchors = sorted([*anchors, *((start, start) for start in starts if start < len(text))])
    worth = {}
    for begin in dict.fromkeys(_begin(text, starts, anchor) for anchor in anchors or [(0, 0)]):
        window = _window(text, starts, begin)
        whole = sum(begin <= start and end <= window.end for start, end in quoted)
        worth[window] = _worth(window, marks, marker) + min(whole, len(marker.quotes))
    if judge and len(worth) > 1:
        best = sorted(worth, key=lambda window: -worth[window])[:JUDGED]
        odds = judge([text[window.begin : window.opening_end] for window in best])
        worth = {window: worth[window] + JUDGE_WEIGHT * own for window, own in zip(best, odds, strict=True)}
    return max(worth, key=lambda window: round(worth[window], 9))


def _begin(text: str, starts: list[int], anchor: Span) -> int:
    """The start of the anchor's sentence, or a word shortly before it if that is too far back."""
    at, end = anchor
    begin = starts[min(bisect_right(starts, at), len(starts) - 1) - 1]
    if end - begin <= ROOM - LEAD or starts[min(bisect_left(starts, end), len(starts) - 1)] - begin <= ROOM:
        return begin
    return begin if at - begin <= LEAD else text.find(" ", at - LEAD, at) + 1 or at


def _window(text: str, starts: list[int], begin: int) -> _Window:
    """As many sentences as fit, and the beginning of the next if they leave much room."""
    limit = begin + ROOM
    end = starts[bisect_right(starts, limit) - 1]
    if end < len(text) and limit - end >= LEAST_CUT:
        end = max(text.rfind(" ", limit - LEAD, limit + 1), 0) or limit
    return _Window(begin, min(starts[min(bisect_right(starts, begin), len(starts) - 1)], end), end)


def _worth(window: _Window, marks: list[Mark], marker: Marker) -> float:
    own = marks[bisect_left(marks, (window.begin,)) : bisect_left(marks, (window.end,))]
    shares = {term: 1 if start < window.opening_end else FOLLOWING_SHARE for start, _, term in reversed(own)}
    return sum(share * marker.weights.get(term, 0) for term, share in shares.items())
