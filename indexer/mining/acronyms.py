"""Acronyms that the collection defines, as in "magnetohydrodynamic (MHD)", after Schwartz and Hearst."""

from collections.abc import Sequence

import numpy as np

from semplex.core.kernel import Array, inlined, kernel
from semplex.core.ragged import Ragged, gather
from semplex.core.strings import Strings
from semplex.indexer.segments.segment import Segment

MOST_DEFINITIONS = 20_000  # the commonest are kept
SHORTEST, LONGEST = 2, 10  # characters of an acronym
LONGEST_PHRASE = 100  # bytes
SMALL_WORD = 4  # one of up to this many letters may give the acronym none: "of", "and", "with"
NOWHERE = -1

_OPEN, _CLOSE, _COMMA, _SEMICOLON, _HYPHEN, _BLANK, _NEWLINE, _PLURAL = b"(),;- \ns"
_CHARACTERS = [chr(byte) if byte < 128 else "x" for byte in range(256)]  # other scripts count as letters
_IS_LETTER = np.array([character.isalnum() for character in _CHARACTERS])
_IS_CAPITAL = np.array([character.isupper() for character in _CHARACTERS])
_IN_PHRASE = _IS_LETTER | np.array([character in " -/'\n" for character in _CHARACTERS])
_LOWER = np.frombuffer(bytes(range(256)).lower(), np.uint8)


def find_acronyms(documents: Sequence[tuple[Segment, Array]]) -> list[tuple[str, str, int]]:
    """Each phrase, its acronym, and how often the marked rows define it so; the commonest first."""
    found = []
    for segment, marks in documents:
        text, is_live = segment.content.text, np.repeat(marks, np.diff(segment.content.parts))
        found.append(gather(text.values, *_definitions(text.values, text.starts, is_live)))
    table, codes = Strings.of_rows(Ragged.join(found))
    counts = np.bincount(codes)
    definitions = []
    for code in np.argsort(-counts, kind="stable")[:MOST_DEFINITIONS].tolist():
        phrase, _, acronym = table[code].partition("(")
        if acronym.endswith("s") and acronym[:-1].isupper():
            acronym = acronym[:-1]
        if acronym.lower() not in phrase.lower().replace("-", " ").split():
            definitions.append((" ".join(phrase.split()), acronym, int(counts[code])))
    return definitions


@kernel
def _definitions(text: Array, starts: Array, is_live: Array) -> tuple[Array, Array]:
    """The ranges from the start of a phrase to the end of its acronym."""
    begins, ends = [0 for _ in range(0)], [0 for _ in range(0)]
    for part in range(len(is_live)):
        first, last = starts[part], starts[part + 1] if is_live[part] else 0
        is_caseless = last > first and not _has_capital(text, first, last)
        for bracket in range(first + 1, last):
            if text[bracket] != _OPEN or text[bracket - 1] > _BLANK:
                continue
            end = _end_of_acronym(text, bracket + 1, last)
            if end == NOWHERE:
                continue
            looks_like_one = _has_capital(text, bracket + 2, end)
            if not looks_like_one and not is_caseless:
                continue
            letters_end = end - (text[end - 1] == _PLURAL and _IS_CAPITAL[text[end - 2]])
            limit = max(first, bracket - LONGEST_PHRASE)
            begin = _start_of_phrase(text, limit, bracket, letters_end, True)
            if begin == NOWHERE and letters_end - bracket - 1 > SHORTEST:
                begin = _start_of_phrase(text, limit, bracket, letters_end, False)
            if begin != NOWHERE and bracket - begin > 2 * (letters_end - bracket):
                begins.append(begin)
                ends.append(end)
    return np.array(begins), np.array(ends)


@inlined
def _has_capital(text: Array, begin: int, end: int) -> bool:
    while begin < end and not _IS_CAPITAL[text[begin]]:
        begin += 1
    return begin < end


@inlined
def _end_of_acronym(text: Array, begin: int, limit: int) -> int:
    for end in range(begin, min(limit, begin + LONGEST + 1)):
        if text[end] == _CLOSE or text[end] == _COMMA or text[end] == _SEMICOLON:
            return end if end - begin >= SHORTEST and text[begin] > ord("9") else NOWHERE
        if text[end] > 127 or not (_IS_LETTER[text[end]] or text[end] == _HYPHEN):
            break
    return NOWHERE


@inlined
def _start_of_phrase(text: Array, limit: int, bracket: int, end: int, initials_only: bool) -> int:
    """Match the acronym's letters backwards through the words before the bracket.

    The first letter must begin a word, and so must some letter in every word that is not small.
    """
    letter, word_length = end - 1, 0
    for at in range(bracket - 1, limit - 1, -1):
        if not _IN_PHRASE[text[at]] or (text[at] == _NEWLINE and text[at + 1] == _NEWLINE):
            break
        if not _IS_LETTER[text[at]]:
            word_length = 0
            continue
        word_length += 1
        is_initial = (
            at == 0 or not _IS_LETTER[text[at - 1]] or (at == limit and bracket - at < LONGEST_PHRASE)
        )
        letter -= text[letter] == _HYPHEN
        is_first = letter == bracket + 1
        if _LOWER[text[at]] == _LOWER[text[letter]] and (is_initial or not (initials_only or is_first)):
            if is_first:
                return at
            letter -= 1
        elif is_initial and word_length > SMALL_WORD and _LOWER[text[at]] != _LOWER[text[letter + 1]]:
            break
    return NOWHERE
