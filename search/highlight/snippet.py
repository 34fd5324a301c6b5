"""Cuts whole sentences out of a passage, and finds the words to mark."""

import re
from bisect import bisect_right
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from semplex.indexer.text.analyser import LONGEST_WORD, Analyser
from semplex.search.operators.literals import Literal, literal_spans

LITERAL = " "  # stands for the term of a match of quoted signs
SNIPPET_CHARACTERS = 300
LEAD_CHARACTERS = 60  # before the first match, where one sentence is too long to show
_SENTENCE_END = re.compile(
    r"""(?: (?<=[.!?]) | (?<=[.!?]["'”’)]) )
        (?<!\b[A-Z]\.) (?<!\b[a-z]\.[a-z]\.)  # not an initial, nor "e.g."
        (?<!\b(?:Dr|Mr|Ms|Mt|St|al|ca|cf|vs)\.) (?<!\b(?:Mrs|Fig|fig)\.)
        \s+ (?![a-z][a-z]?\.)
      | (?<=[。！？]) | \n\n""",
    re.VERBOSE,
)
_LINE_END = re.compile(r"\n")
_UNPUNCTUATED_BREAK = re.compile(r"(?<=\w)\n\n")  # as after a heading or a caption

type Span = tuple[int, int]


@dataclass(frozen=True)
class Snippet:
    text: str
    marks: list[Span]  # character offsets in the text, ascending
    start: int = 0  # what to add to an offset in the text, for that in the passage


def find_marks(text: str, weights: Mapping[str, float], analyser: Analyser) -> list[tuple[int, int, str]]:
    """The start, end and term of each word that has one of the terms."""
    marks, spans_of, at = [], analyser.spans, 0
    for chunk in text.replace("\n", " ").split(" "):
        for term, start, end in spans_of(chunk) if len(chunk) <= LONGEST_WORD else analyser.find_spans(chunk):
            if term in weights:
                marks.append((at + start, at + end, term))
        at += len(chunk) + 1
    return marks


def with_literals(
    marks: list[tuple[int, int, str]], text: str, literals: Sequence[Literal]
) -> list[tuple[int, int, str]]:
    """With the matches of quoted signs, each in place of the words within it."""
    if not (spans := literal_spans(text, literals)):
        return marks
    covered = {at for span in spans for at in range(*span)}
    apart = [mark for mark in marks if covered.isdisjoint(range(*mark[:2]))]
    return sorted([*apart, *((start, end, LITERAL) for start, end in spans)])


def cut_snippet(
    text: str,
    weights: Mapping[str, float],
    analyser: Analyser,
    literals: Sequence[Literal] = (),
    is_code: bool = False,
) -> Snippet:
    """The run of sentences or lines that covers the most weight in distinct terms; the first of equals."""
    marks = find_marks(text, weights, analyser)
    if literals:  # a match of theirs outweighs all the words
        marks, weights = with_literals(marks, text, literals), {**weights, LITERAL: 1 + sum(weights.values())}
    breaks = _LINE_END if is_code else _SENTENCE_END
    starts = [0, *(match.end() for match in breaks.finditer(text)), len(text)]
    begin, end, best = 0, 0, -1.0
    for start, _, _ in marks or [(0, 0, "")]:
        window = _window(text, starts, start)
        if window != (begin, end):
            weight = sum(
                weights[term] for term in {term for at, _, term in marks if window[0] <= at < window[1]}
            )
            if weight > best + 1e-9:
                (begin, end), best = window, weight
    opening = "" if begin in starts else "… "
    closing = "" if end in starts else " …"
    shift = len(opening) - begin
    inside = [(start + shift, stop + shift) for start, stop, _ in marks if begin <= start and stop <= end]
    # Each replacement is as long as what it replaces, so the offsets hold.
    line = _UNPUNCTUATED_BREAK.sub(". ", text[begin:end].rstrip()).replace("\n", " ")
    return Snippet(opening + (text[begin:end].rstrip() if is_code else line) + closing, inside, -shift)


def _window(text: str, starts: list[int], at: int) -> Span:
    """As many sentences as fit, from the one that holds `at`; a part of it if it is too long by itself."""
    sentence = min(bisect_right(starts, at), len(starts) - 1)
    begin = starts[sentence - 1]
    if starts[sentence] - begin <= 1.5 * SNIPPET_CHARACTERS:
        return begin, starts[max(sentence, bisect_right(starts, begin + SNIPPET_CHARACTERS) - 1)]
    if at - begin > LEAD_CHARACTERS:
        begin = text.find(" ", at - LEAD_CHARACTERS, at) + 1 or at
    limit = begin + SNIPPET_CHARACTERS
    if limit >= starts[sentence]:
        return begin, starts[sentence]
    return begin, max(text.rfind(" ", limit - LEAD_CHARACTERS, limit), 0) or limit
