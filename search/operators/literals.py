"""Finds quoted text with signs, such as `x := 1`, in the stored text: the analyser drops them."""

import unicodedata
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
import regex

from semplex.core.kernel import Array, inlined, kernel, load_eight
from semplex.indexer.segments.content import Content
from semplex.indexer.text.analyser import words

ANY_SPACE, SOME_SPACE = 0xFE, 0xFF  # steps of a pattern; UTF-8 has no such bytes
ONES = 0x0101010101010101
HIGH_BITS = -0x7F7F7F7F7F7F7F80  # of each of eight bytes

_SIGNS = regex.compile(r"[\p{Sm}\\^*{}\[\]]|::|&&|\(\)|\w\(|\?[?.]\w|\s\?\?\s|#!|\$\(|(?<!\w)[@#$%&]\p{L}")
_PLUSES = regex.compile(r"(?<=\w)\+\+")  # the analyser keeps those of C++
_PIECE = regex.compile(r"(\s*)(?:(\w+)|[^\w\s]+)")


def has_signs(text: str) -> bool:
    """Whether quoted text has more than words and the punctuation of prose, or no word at all."""
    return bool(_SIGNS.search(_PLUSES.sub("", text))) or not words(text)


@dataclass(frozen=True)
class Literal:
    """Words match whole, and space beside a sign does not matter."""

    steps: Array  # (steps, 2): the two bytes that each accepts
    words: list[str]

    @staticmethod
    @lru_cache(maxsize=256)
    def of(text: str, in_any_case: bool = True) -> Literal:
        steps: list[tuple[int, int]] = []
        follows_word = False
        for piece in _PIECE.finditer(unicodedata.normalize("NFC", text.encode(errors="replace").decode())):
            if steps:
                steps.append((SOME_SPACE if follows_word and piece[2] else ANY_SPACE,) * 2)
            for character in piece[0].lstrip():
                own, other = character.encode(), character.swapcase().encode()
                steps += zip(own, other if in_any_case and len(other) == len(own) else own, strict=True)
            follows_word = bool(piece[2])
        return Literal(np.array(steps, np.uint8).reshape(-1, 2), words(text))

    def held_by(self, content: Content, firsts: Array, ends: Array) -> Array:
        """For each range of parts, whether one of them holds it."""
        return _held(content.text.values, content.text.starts, firsts, ends, self.steps)

    def spans(self, text: str) -> list[tuple[int, int]]:
        """Its matches, as character offsets."""
        encoded = text.encode(errors="replace")
        data, spans, done, characters = np.frombuffer(bytearray(encoded), np.uint8), [], 0, 0
        while (found := _find(data, 0, done, len(data), self.steps))[0] >= 0:
            start = characters + len(encoded[done : found[0]].decode())
            characters, done = start + len(encoded[found[0] : found[1]].decode()), found[1]
            spans.append((start, characters))
        return spans


@kernel
def _held(text: Array, starts: Array, firsts: Array, ends: Array, steps: Array) -> Array:
    held = np.zeros(len(firsts), np.bool_)
    for i in range(len(firsts)):
        for part in range(firsts[i], ends[i]):
            if _find(text, starts[part], starts[part], starts[part + 1], steps)[0] >= 0:
                held[i] = True
                break
    return held


@kernel
def _find(text: Array, begin: int, at: int, end: int, steps: Array) -> tuple[int, int]:
    """The first match in `text[begin:end]` from `at` on, or -1 twice. Skips eight bytes at a time."""
    if len(steps) == 0:
        return -1, -1
    one, other = steps[0, 0], steps[0, 1]
    opens_word, closes_word = _is_letter(steps[:, 0], 0, 0), _is_letter(steps[:, 0], 0, len(steps) - 1)
    while at < end:
        if at + 8 <= end and not _has_either(load_eight(text, at), int(one), int(other)):
            at += 8
            continue
        for start in range(at, min(at + 8, end)):
            if text[start] == one or text[start] == other:
                stop = _match(text, start, end, steps)
                if stop < 0 or (opens_word and start > begin and _is_letter(text, begin, start - 1)):
                    continue
                if not (closes_word and stop < end and _is_letter(text, begin, stop)):
                    return start, stop
        at += 8
    return -1, -1


@inlined
def _has_either(eight: int, one: int, other: int) -> bool:
    first, second = eight ^ one * ONES, eight ^ other * ONES
    return ((first - ONES) & ~first | (second - ONES) & ~second) & HIGH_BITS != 0


@inlined
def _match(text: Array, at: int, end: int, steps: Array) -> int:
    """Where the match that begins at `at` ends, or -1."""
    for step in range(len(steps)):
        if steps[step, 0] >= ANY_SPACE:
            before = at
            while at < end and (text[at] <= 0x20 or (text[at] == 0xC2 and text[at + 1] == 0xA0)):
                at += 1 if text[at] <= 0x20 else 2
            if at == before and steps[step, 0] == SOME_SPACE:
                return -1
        elif at < end and (text[at] == steps[step, 0] or text[at] == steps[step, 1]):
            at += 1
        else:
            return -1
    return at


@inlined
def _is_letter(text: Array, begin: int, at: int) -> bool:
    """Whether the byte belongs to a digit, `_`, or a letter of the alphabets from Latin to Arabic."""
    if at > begin and text[at] & 0xC0 == 0x80:
        at -= 1
    byte = text[at]
    if byte == 0xC3:
        return bool(text[at + 1] & 0x1F != 0x17)  # not the signs for times and divided by
    return bool(0x61 <= byte | 0x20 <= 0x7A or 0x30 <= byte <= 0x39 or byte == 0x5F or 0xC3 < byte < 0xE0)
