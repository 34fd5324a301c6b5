"""Follows the groups and control words of RTF, and sends each piece of text where it belongs."""

import codecs
import re
from collections.abc import Callable
from dataclasses import dataclass, field

from semplex.corpora.formats.markup.inline import raised
from semplex.corpora.formats.office.archive import damaged
from semplex.corpora.formats.office.flow import Paragraph
from semplex.corpora.formats.office.richtext import words

DEEPEST_NESTING = 10_000
BODY_LEVEL = 9

_TOKEN = re.compile(
    r"\\([a-zA-Z]{1,32})(-?\d{1,10})? ?"
    r"|((?:[^\\{}]++|\\'[\da-fA-F]{2}|\\[\\{}])++)"  # text with its escapes, which may be half a character
    r"|([{}])|\\(.)",
    re.DOTALL,
)
_ESCAPE = re.compile(r"\\'(..)|\\(.)")


@dataclass(slots=True)
class Flow:
    """The text of the body or of one destination."""

    name: str = ""
    paragraphs: list[Paragraph] = field(default_factory=list)
    pieces: list[str] = field(default_factory=list)
    insets: list[Paragraph] = field(default_factory=list)  # follow the open paragraph
    is_heading: bool = False

    def end_paragraph(self) -> None:
        # RTF writes a character past U+FFFF as two surrogates.
        text = "".join(self.pieces).encode("utf-16", "surrogatepass").decode("utf-16", "replace")
        self.paragraphs += [Paragraph(text, self.is_heading), *self.insets]
        self.pieces, self.insets = [], []


@dataclass(slots=True)
class Group:
    """What holds until a group ends."""

    flow: Flow
    is_muted: bool = False  # its own text is not shown
    is_unread: bool = False  # nor is anything inside it
    is_deleted: bool = False
    is_raised: bool = False
    font: int = -1
    fallback: int = 1  # characters that repeat each \u for older readers

    def inner(self) -> Group:
        return Group(
            self.flow,
            self.is_muted,
            self.is_unread,
            self.is_deleted,
            self.is_raised,
            self.font,
            self.fallback,
        )


class Parser:
    """Calls `finish` with each destination that has ended, and the flow around it."""

    def __init__(self, finish: Callable[[Flow, Flow], None]) -> None:
        self.numbers: dict[str, int] = {}  # the day of creation, and a list's chosen entry
        self._finish = finish
        self._group = Group(Flow())
        self._encoding, self._default_font = "cp1252", -1
        self._encodings: dict[int, str] = {}
        self._skipped = 0

    def parse(self, source: str) -> list[Paragraph]:
        """The body. `source` has a character for each byte."""
        body, outer, position, is_optional = self._group.flow, list[Group](), 0, False
        while match := _TOKEN.search(source, position):
            position = match.end()
            word, number, text, brace, symbol = match.groups()
            if word == "bin":
                position += max(int(number or 0), 0)
            elif brace == "{":
                if len(outer) > DEEPEST_NESTING:
                    raise damaged("its groups do not end")
                outer.append(self._group)
                self._group, self._skipped = self._group.inner(), 0
            elif brace:
                self._close(outer.pop())
                if not outer:
                    break
            elif self._group.is_unread:
                pass
            elif text:
                self._add_text(text)
            elif is_optional and word not in words.DESTINATIONS:
                self._group.is_unread = True
            else:
                self._control(word or symbol, int(number) if number else None)
            is_optional = symbol == "*"
        while outer:  # the file is cut short
            self._close(outer.pop())
        body.end_paragraph()
        return body.paragraphs

    def _close(self, outer: Group) -> None:
        flow, self._group, self._skipped = self._group.flow, outer, 0
        if flow is not outer.flow:
            flow.end_paragraph()
            self._finish(flow, outer.flow)

    def _add_text(self, text: str) -> None:
        if self._group.is_muted:
            return
        text = text.replace("\r", "").replace("\n", "")
        if "\\" in text:
            text = _ESCAPE.sub(lambda it: it[2] or chr(int(it[1], 16)), text)
        text, self._skipped = text[self._skipped :], max(self._skipped - len(text), 0)
        if not text.isascii():
            text = text.encode("latin-1").decode(
                self._encodings.get(self._group.font, self._encoding), "replace"
            )
        self._add(text)

    def _add(self, text: str) -> None:
        group = self._group
        if text and not group.is_muted and not group.is_deleted:
            group.flow.pieces.append(
                raised(text) if group.is_raised and group.flow.name not in words.VALUES else text
            )

    def _control(self, word: str, number: int | None) -> None:
        group = self._group
        if word == "u" and number is not None:
            self._add(chr(number % 0x10000))
            self._skipped = group.fallback
        elif word in words.CHARACTERS:
            self._add(words.CHARACTERS[word])
        elif word in words.BREAKS:
            if not group.is_deleted:
                group.flow.end_paragraph()
        elif word in words.DESTINATIONS:
            self._enter(word)
        else:
            self._set(word, number)

    def _enter(self, word: str) -> None:
        group = self._group
        if word in words.UNREAD or group.is_deleted:
            group.is_unread = True
        elif word in words.INSETS or word in words.VALUES:
            if group.flow.name != word:
                group.flow, group.is_muted, group.is_raised = Flow(word), False, False
        else:
            group.is_muted = word in words.CONTAINERS

    def _set(self, word: str, number: int | None) -> None:
        group = self._group
        match word:
            case "f":
                group.font = number or 0
            case "plain":
                group.is_deleted, group.is_raised, group.font = False, False, self._default_font
            case "pard":
                group.flow.is_heading = False
            case "outlinelevel":
                group.flow.is_heading = (number or 0) < BODY_LEVEL
            case "deleted" | "mvf":
                group.is_deleted = number != 0
            case "super" | "up" | "sub" | "nosupersub":
                group.is_raised = word in ("super", "up") and number != 0
            case "uc":
                group.fallback = max(number or 0, 0)
            case "deff":
                group.font = self._default_font = number or 0
            case "fcharset" if number in words.CODE_PAGES:
                self._encodings[group.font] = words.CODE_PAGES[number]
            case "cpg":
                self._encodings[group.font] = _code_page(number, self._encoding)
            case "ansicpg":
                self._encoding = _code_page(number, self._encoding)
            case "mac" | "pc" | "pca":
                self._encoding = words.CHARACTER_SETS[word]
            case "yr" | "mo" | "dy" | "ffres":
                self.numbers[word] = number or 0


def _code_page(number: int | None, otherwise: str) -> str:
    try:
        return codecs.lookup("mac_roman" if number == 10000 else f"cp{number}").name
    except LookupError:
        return otherwise
