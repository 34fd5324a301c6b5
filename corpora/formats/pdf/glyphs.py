"""Mends what the characters of a page do not say but their shapes do: lost ligatures, and superscripts."""

import re

import pypdfium2 as pdfium
import pypdfium2.raw as raw

from semplex.corpora.formats.markup.inline import raised, settle
from semplex.corpora.formats.pdf.words import HYPHEN

FF, FI, FL, FFI, FFL = LIGATURES = "\ufb00\ufb01\ufb02\ufb03\ufb04"
# A font of TeX's that names no characters gives the ligatures' places in the OT1 or T1 encoding.
TEX_LIGATURES = dict(zip("\x0b\x0c\x0d\x0e\x0f\x1b\x1c\x1d\x1e\x1f", LIGATURES * 2, strict=True))
THREE_LETTERS = 0.68  # the width, in line heights, between that of ff (.6) and ffi (.83) in Computer Modern
RAISED_BY = 0.2  # of the height of the neighbouring letter; typesetters raise by a third or more
CONTEXT = 4  # letters on either side that choose a ligature

_LOST = re.compile(f"[{''.join(TEX_LIGATURES)}{HYPHEN}](?<!\r(?=\n))")
_IN_WORD = re.compile(r"[A-Za-z]_[a-z]|_[a-z]{2}|[a-z]{2}_|\b[Oo]_")
_LIKE_FF = re.compile(
    r"[a-z]_(?![a-z])|\b(?:[AaEeOo]|[Dd]i|[SsBb]u|[Cc]o)_[aeosu]|(?:[ts]a|[tc]u|li|ti)_[es]"
)
_LIKE_FL = re.compile(r"_(?:[aiouy]|e(?![lrds]|nd)|e[ds][a-z])")
_DIGITS = re.compile(r"\d+(?:[,–]\d+)*")
_WORD_END = re.compile(r"[^\W\d_][.,;:]?\Z")


def page_text(characters: pdfium.PdfTextPage) -> str:
    """The text of a page, with one character for each that PDFium counts."""
    text: str = characters.get_text_range(errors="replace")
    offset = start = 0

    def restored(match: re.Match[str]) -> str:
        nonlocal offset, start
        offset, start = offset + units(text[start : match.start()]), match.start()
        around = f"{text[max(start - CONTEXT, 0) : start]}_{text[start + 1 : start + 1 + CONTEXT]}"
        if match[0] != HYPHEN:
            return TEX_LIGATURES[match[0]] if _IN_WORD.search(around) else match[0]
        # PDFium has one mark for a hyphen at a line end and for a glyph that stands for no character.
        if raw.FPDFText_GetUnicode(characters, raw.FPDFText_GetCharIndexFromTextIndex(characters, offset)):
            return HYPHEN
        return _ligature(around, _box(characters, offset)) if _IN_WORD.search(around) else " "

    return _LOST.sub(restored, text)


def separate_marks(characters: pdfium.PdfTextPage, line: str, offset: int, place: int) -> str:
    """The line with its raised numbers set apart from their words. `line[place]` is at `offset`."""
    offset -= units(line[:place])
    start = 0

    def marked(match: re.Match[str]) -> str:
        nonlocal offset, start
        offset, start = offset + units(line[start : match.start()]), match.start()
        if word := _WORD_END.search(line, max(start - 2, 0), start):
            letter = offset - len(word[0])
        elif line[match.end() : match.end() + 1].isalpha():
            letter = offset + len(match[0])
        else:
            return match[0]
        digit, beside = _box(characters, offset), _box(characters, letter)
        is_raised = digit.bottom - beside.bottom > RAISED_BY * (beside.top - beside.bottom)
        return raised(match[0]) if is_raised and digit.left != beside.left else match[0]

    return settle(_DIGITS.sub(marked, line))[0]


def units(text: str) -> int:
    """The length as PDFium counts it."""
    return len(text.encode("utf-16-le")) // 2


def _ligature(around: str, box: raw.FS_RECTF) -> str:
    """The likeliest ligature of this width, at the `_` among these letters."""
    if box.right - box.left > THREE_LETTERS * (box.top - box.bottom):
        return FFL if re.search("_[eiouy]", around) else FFI
    return FF if _LIKE_FF.search(around) else FL if _LIKE_FL.search(around) else FI


def _box(characters: pdfium.PdfTextPage, offset: int) -> raw.FS_RECTF:
    box = raw.FS_RECTF()
    raw.FPDFText_GetLooseCharBox(characters, raw.FPDFText_GetCharIndexFromTextIndex(characters, offset), box)
    return box
