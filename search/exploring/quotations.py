"""Concepts as the collection writes them: "Albert Einstein" and "DNA", where the index has lower case."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import islice
from typing import NamedTuple

from semplex.indexer.text.analyser import Analyser, tokens
from semplex.indexer.text.languages import DEFAULT_LANGUAGE
from semplex.knowledge.sample import SPACE
from semplex.search.exploring.markup import MARKUP
from semplex.search.exploring.mentions import Mention
from semplex.search.parsing.tags import tag
from semplex.search.parsing.words import split_words

MENTIONS_SAMPLED = 12
MENTIONS_QUOTED = 5
SURROUNDINGS = 30  # characters either side of a mention that the tagger sees
NOUN_TAGS = frozenset({"NOUN", "PROPN"})
_NUMBER_BEFORE = re.compile(r"\d(?:st|nd|rd|th)?\s?$")
_DATE_AFTER = re.compile(r"\s(?:\d\d?\s?,\s)?\d{4}\b")
_POSSESSIVE = re.compile(r"['’]s$")


class Quotation(NamedTuple):
    before: str
    name: str
    after: str


def quote(mentions: Sequence[Mention]) -> list[Quotation]:
    """A few mentions in the commonest form; first those inside a sentence, where a capital means a name."""
    forms: dict[str, list[Mention]] = {}
    for mention in mentions:
        forms.setdefault(" ".join(mention.words), []).append(mention)
    form, usual = max(forms.items(), key=lambda item: len(item[1]))
    usual.sort(key=lambda mention: mention.segment.content.stream.gaps.item(mention.position) > SPACE)
    return [_quotation(mention, form) for mention in usual[:MENTIONS_QUOTED]]


def usual_name(quotations: Sequence[Quotation]) -> str:
    """The commonest spelling. Lower case counts double, as titles and headings give any word a capital."""
    counts = Counter(_POSSESSIVE.sub("", " ".join(quotation.name.split())) for quotation in quotations)
    return max(counts, key=lambda name: (counts[name] * (1 + name.islower()), name))


def is_measure(quotations: Sequence[Quotation]) -> bool:
    """Whether the name mostly follows a number or begins a date, as units and months do."""
    measures = [
        one for one in quotations if _NUMBER_BEFORE.search(one.before) or _DATE_AFTER.match(one.after)
    ]
    return 2 * len(measures) > len(quotations)


def is_markup(quotations: Sequence[Quotation]) -> bool:
    """Whether the name mostly begins inside markup, as TeX's "mathbf" does."""
    inside = sum(
        any(found.start() <= len(before) < found.end() for found in MARKUP.finditer(before + name + after))
        for before, name, after in quotations
    )
    return 2 * inside > len(quotations)


def is_noun(quotations: Sequence[Quotation], analyser: Analyser) -> bool:
    """Whether the name is no markup, and mostly ends in a noun. Only English has a tagger to tell that."""
    if is_markup(quotations):
        return False
    if analyser.language != DEFAULT_LANGUAGE:
        return True
    nouns = 0
    for before, name, after in quotations:
        words = split_words(before + name + after, analyser)
        last = sum(word.start < len(before + name) for word in words) - 1
        nouns += tag(words)[last] in NOUN_TAGS
    return 2 * nouns > len(quotations)


def _quotation(mention: Mention, form: str) -> Quotation:
    content = mention.segment.content
    part = int(content.stream.parts_at(mention.position))
    text, offset = content.text[part].tobytes().decode(), mention.position - int(content.stream.starts[part])
    start, end = _search(text, form, offset) or _count_to(text, offset, mention.size)
    return Quotation(
        text[max(start - SURROUNDINGS, 0) : start], text[start:end], text[end : end + SURROUNDINGS]
    )


def _search(text: str, name: str, offset: int) -> tuple[int, int] | None:
    """The quick way to a name that has no accents. `offset` words take at least two characters each."""
    plain = text.lower().replace("-", " ").replace("’", "'")
    start = plain.find(name, 2 * offset) if len(plain) == len(text) else -1
    while start >= 0:
        end = start + len(name)
        if not plain[start - 1 : start].isalnum() and not plain[end : end + 1].isalnum():
            return start, end
        start = plain.find(name, end)
    return None


def _count_to(text: str, offset: int, size: int) -> tuple[int, int]:
    found = list(islice(tokens(text), offset, offset + size))
    return (found[0][1], found[-1][2]) if found else (0, 0)
