"""Lists the other ways in which a document may have written the words of a query."""

import re
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import NamedTuple

from semplex.indexer.text.analyser import STOP_MARK, Analyser, Token, fold, head_of, tokens
from semplex.indexer.text.compounds import split_compound
from semplex.indexer.text.languages import DEFAULT_LANGUAGE
from semplex.knowledge.sample import JOINED, PUNCTUATION, SPACE
from semplex.search.variants.dialects import other_spellings

MOST_WORDS = 64  # of a query
MOST_JOINED = 4  # words, as in "state-of-the-art". Without hyphens, two
SHORTEST_SPLIT, LONGEST_SPLIT = 4, 30  # letters of a word
SHORTEST_SPACED = 3  # letters of a piece; a shorter one needs a hyphen, as in "e-mail"
SHORTEST_GROUPED, LONGEST_GROUPED = 7, 20  # digits of a number whose groups are free, as a telephone's are
MOST_NUMBERS, MOST_GROUPINGS = 8, 1000
_DIGIT_GROUPS = re.compile(r"(?<![\w.,])\d+(?:(?:[ \u00a0\u202f.,'’/-]|\) ?| \()\d+)*(?!\w)", re.ASCII)
_THOUSANDS = re.compile(r"(?<!\d)\d{1,3}(?:[ \u00a0\u202f.,'’]\d{3})+(?!\d)|\d{4,}", re.ASCII)


class Form(NamedTuple):
    typed: tuple[str, ...]  # the terms that it stands for
    terms: tuple[str, ...]
    gap: int = SPACE  # the widest between its words
    opening: str = ""  # its first word, if no other inflection of that will do


def other_forms(text: str, analyser: Analyser) -> list[Form]:
    found = [(head_of(word), start, end) for word, start, end in islice(tokens(text), MOST_WORDS)]
    terms = [analyser.terms(word)[0] for word, _, _ in found]
    forms = [*_joined(text, found, terms, analyser), *_regrouped(text[: found[-1][2]] if found else "")]
    for (word, start, end), term in zip(found, terms, strict=True):
        if term[0] != STOP_MARK and word.isalnum() and not word.isdigit():
            forms += _respelled(word, term, analyser)
            forms += _split(word, text[start:end], term, analyser)
    return [form for form in dict.fromkeys(forms) if form.terms != form.typed]


def _respelled(word: str, term: str, analyser: Analyser) -> Iterator[Form]:
    if analyser.language == DEFAULT_LANGUAGE:
        yield from (Form((term,), analyser.terms(other)) for other in sorted(other_spellings(word)))


def _joined(text: str, found: Sequence[Token], terms: list[str], analyser: Analyser) -> Iterator[Form]:
    """A stop word joins only by a hyphen: "on-line" is one word, and "the rapist" is not."""
    for first in range(len(found)):
        word, is_hyphenated = found[first][0], True
        for last in range(first + 1, min(first + MOST_JOINED, len(found))):
            gap, typed = text[found[last - 1][2] : found[last][1]], tuple(terms[first : last + 1])
            word, is_hyphenated = word + found[last][0], is_hyphenated and gap in ("-", "‐", "‑", "_")
            is_spaced = gap == " " and len(typed) == 2 and all(term[0] != STOP_MARK for term in typed)
            if not (is_hyphenated or is_spaced) or word.isdigit():
                break
            if (term := analyser.terms(word)[0])[0] != STOP_MARK and term not in typed:
                yield Form(typed, (term,))
                yield from (form._replace(typed=typed) for form in _respelled(word, term, analyser))


def _split(word: str, written: str, term: str, analyser: Analyser) -> Iterator[Form]:
    if len(parts := split_compound(written)) > 1:
        yield Form((term,), tuple(analyser.terms(fold(part))[0] for part in parts))
    for cut in range(1, len(word) - 1) if SHORTEST_SPLIT <= len(word) <= LONGEST_SPLIT else ():
        pair = analyser.terms(word[:cut])[0], analyser.terms(word[cut:])[0]
        may_be_spaced = min(cut, len(word) - cut) >= SHORTEST_SPACED and STOP_MARK not in (
            pair[0][0],
            pair[1][0],
        )
        if term not in pair:
            yield Form((term,), pair, SPACE if may_be_spaced else JOINED, word[:cut])


def _regrouped(text: str) -> Iterator[Form]:
    for run in _DIGIT_GROUPS.findall(text)[:MOST_NUMBERS]:
        for number in dict.fromkeys([*_THOUSANDS.findall(run), run]):
            typed, digits = tuple(head_of(word) for word, _, _ in tokens(number)), re.sub(r"\D", "", number)
            if _THOUSANDS.fullmatch(number):
                thousands = tuple(digits[max(end - 3, 0) : end] for end in range(len(digits), 0, -3))[::-1]
                yield from (
                    Form(typed, one, PUNCTUATION) for one in ((digits,), thousands, ("'".join(thousands),))
                )
            if SHORTEST_GROUPED <= len(digits) <= LONGEST_GROUPED:
                yield from (
                    Form(typed, one, PUNCTUATION) for one in islice(_groupings(digits), MOST_GROUPINGS)
                )


def _groupings(digits: str) -> Iterator[tuple[str, ...]]:
    """The fewest groups first. Only the first may be a single digit."""
    for count in range(len(digits) // 2 + 1):
        yield from _cut(digits, count, 1)


def _cut(digits: str, count: int, shortest: int) -> Iterator[tuple[str, ...]]:
    if not count:
        yield (digits,)
        return
    for size in range(shortest, len(digits) - 2 * count + 1):
        yield from ((digits[:size], *rest) for rest in _cut(digits[size:], count - 1, 2))
