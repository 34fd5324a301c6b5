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
BEFORE_A_VERB = NOUN_TAGS | {"PRON", "AUX", "ADV", "PART", "CCONJ"}
_NUMBER_BEFORE = re.compile(r"\d(?:st|nd|rd|th)?\s?$")
_DATE_AFTER = re.compile(r"\s(?:\d\d?\s?,\s)?\d{4}\b|\.\s?\d|\s?/\s?\d")
_WORD_AFTER = re.compile(r"[ -]\w")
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
    """The commonest spelling. One case throughout counts double, as titles give any word a capital."""
    counts = Counter(_POSSESSIVE.sub("", " ".join(quotation.name.split())) for quotation in quotations)
    return max(counts, key=lambda name: (counts[name] * (1 + (name.islower() or name.isupper())), name))


def is_measure(quotations: Sequence[Quotation]) -> bool:
    """Whether the name mostly stands beside a figure, as units, months and "Op." do."""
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
    """Whether the name is no markup, and mostly a noun phrase. Only English has a tagger to tell that."""
    if is_markup(quotations):
        return False
    if analyser.language != DEFAULT_LANGUAGE:
        return True
    nouns = 0  # the tagger takes the end of "machine learning" for a verb
    for quotation in quotations:
        previous, own, _ = _tags(quotation, analyser)
        is_activity = len(own) > 1 and own[-2] in NOUN_TAGS and quotation.name.lower().endswith("ing")
        nouns += (own[-1] in NOUN_TAGS or is_activity) and not (
            own[0] == "VERB" and previous in BEFORE_A_VERB
        )
    return 2 * nouns > len(quotations)


def is_unfinished(quotations: Sequence[Quotation], analyser: Analyser) -> bool:
    """Whether an English phrase mostly begins with a verb, holds a figure, or runs on into another noun."""
    if analyser.language != DEFAULT_LANGUAGE:
        return False
    faults = 0
    for quotation in quotations:
        _, own, following = _tags(quotation, analyser)
        runs_on = following in NOUN_TAGS and _WORD_AFTER.match(quotation.after) is not None
        is_clause = own[0] in ("VERB", "AUX") and not {"DET", "ADP", "PART"}.isdisjoint(own[1:2])
        faults += runs_on or is_clause or "NUM" in own[1:]
    return 3 * faults > 2 * len(quotations)


def _tags(quotation: Quotation, analyser: Analyser) -> tuple[str, list[str], str]:
    """That of the word before the name, those of its own, and that of the next. They may be empty."""
    before, name, after = quotation
    words = split_words(before + name + after, analyser)
    end = sum(word.start < len(before + name) for word in words)
    begin, tags = min(sum(word.start < len(before) for word in words), end - 1), tag(words)
    return "".join(tags[:begin][-1:]), tags[begin:end] or [""], "".join(tags[end : end + 1])


def _quotation(mention: Mention, form: str) -> Quotation:
    content = mention.segment.content
    part = int(content.stream.parts_at(mention.position))
    text, offset = content.text[part].tobytes().decode(), mention.position - int(content.stream.starts[part])
    start, end = _search(text, form, offset) or _count_to(text, offset, mention.size)
    end += text.count("(", start, end) > text.count(")", start, end) and text.startswith(")", end)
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
