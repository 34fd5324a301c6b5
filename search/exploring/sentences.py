"""Quotes the sentence in which some mentions stand."""

import re
from bisect import bisect_right
from collections.abc import Iterable, Sequence
from itertools import islice

from semplex.indexer.segments.content import FIRST_PASSAGE
from semplex.indexer.text.analyser import tokens
from semplex.search.exploring.mentions import Mention
from semplex.search.exploring.reports import Sentence
from semplex.search.highlight.sentences import sentence_starts
from semplex.search.highlight.snippet import ELLIPSIS

MOST_APART = 240  # characters from the first mention's start to the last one's end
MARGIN = 110  # characters of the sentence before and after those
SHORTEST_STATEMENT = 40  # characters
_ENDING = re.compile(rf"""[.!?。！？{ELLIPSIS}]["'”’)]?$""")


def sentence_holding(mentions: Sequence[Mention]) -> Sentence | None:
    """None unless they stand in one sentence of a passage, and not far apart. They must be in one part."""
    content = mentions[0].segment.content
    part, row = int(content.stream.parts_at(mentions[0].position)), int(content.rows_at(mentions[0].position))
    passage = part - content.parts.item(row) - FIRST_PASSAGE
    text, first = content.text[part].tobytes().decode(), content.stream.starts.item(part)
    ranges = sorted((one.position - first, one.position - first + one.size) for one in mentions)
    found = list(islice(tokens(text), max(end for _, end in ranges)))
    if passage < 0 or len(found) < ranges[-1][1]:
        return None
    spans = [(found[begin][1], found[end - 1][2]) for begin, end in ranges]
    starts, left, right = sentence_starts(text), spans[0][0], spans[-1][1]
    after = bisect_right(starts, left)
    if right > starts[after] or right - left > MOST_APART:
        return None
    begin, end = starts[after - 1], starts[after]
    opening = closing = ""
    if left - begin > MARGIN:
        begin, opening = text.find(" ", left - MARGIN, left) + 1 or left, f"{ELLIPSIS} "
    if end - right > MARGIN:
        end, closing = max(text.rfind(" ", right, right + MARGIN), right), f" {ELLIPSIS}"
    shift = len(opening) - begin
    return {
        "id": content.ids[row],
        "title": content.title(row),
        "passage": passage,
        "text": opening + text[begin:end].rstrip().replace("\n", " ") + closing,
        "marks": [[start + shift, stop + shift] for start, stop in spans],
    }


def best_sentence(sentences: Iterable[Sentence | None]) -> Sentence | None:
    """The first that is a full statement, and no heading or item of a list; or else the first."""
    first = None
    for sentence in filter(None, sentences):
        if len(sentence["text"]) >= SHORTEST_STATEMENT and _ENDING.search(sentence["text"]):
            return sentence
        first = first or sentence
    return first
