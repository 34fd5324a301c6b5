"""Mends the words that typesetting has split or fused."""

import re
import unicodedata
from collections.abc import Iterable

HYPHEN = "\ufffe"  # PDFium's mark for a hyphen at the end of a line

_LIGATURES = {code: unicodedata.normalize("NFKC", chr(code)) for code in range(0xFB00, 0xFB07)}
_CONTROLS = dict.fromkeys([*range(0x20), 0x7F], " ")
_REPLACEMENTS = _LIGATURES | _CONTROLS | {0xAD: ""}
_REPLACED = re.compile(f"[{''.join(map(chr, _REPLACEMENTS))}]")
_SPLIT_WORD = re.compile(rf"\b(\w+){HYPHEN}(?=(\w+))")
_COMPOUND = re.compile(r"\b(\w+)-(?=(\w+))")


def plain(text: str) -> str:
    """The text with ligatures spelled out, single spaces, and no soft hyphens or control characters."""
    return " ".join((text.translate(_REPLACEMENTS) if _REPLACED.search(text) else text).split())


class Hyphens:
    """Tells a hyphen that only breaks a line from one that belongs to the word, by the rest of the text."""

    def __init__(self, texts: Iterable[str]) -> None:
        self._compounds = {pair for text in texts if "-" in text for pair in _COMPOUND.findall(text.lower())}

    def mend(self, text: str) -> str:
        """Joins split words. The hyphen stays in `non-English`, `COVID-19` and compounds seen elsewhere."""
        return _SPLIT_WORD.sub(self._first_half, text).replace(HYPHEN, "-") if HYPHEN in text else text

    def _first_half(self, match: re.Match[str]) -> str:
        first, second = match.groups()
        starts_anew = second[0].isdigit() or (first[-1].islower() and second[0].isupper())
        return f"{first}-" if starts_anew or (first.lower(), second.lower()) in self._compounds else first
