"""XML of any vocabulary, and the text that an SVG picture shows.

It is cut into tags and text, not parsed. So no entity is expanded or fetched, and bad XML is read too.
"""

import html
import re

from semplex.corpora.document import Document
from semplex.corpora.files.decoding import decode
from semplex.corpora.formats.plain.blanking import in_place_of, tidy_lines
from semplex.corpora.formats.text import LONGEST_TITLE
from semplex.corpora.passages import split_lines

INLINE = {"b", "i", "u", "em", "strong", "emphasis", "bold", "italic", "hi", "span", "sub", "tspan"}
SHOWN_IN_SVG = {"text", "title", "desc", "flowRoot", "foreignObject"}
UNSEEN_IN_SVG = {"metadata", "script", "style"}

_TOKEN = re.compile(
    r"""<!--(?P<comment>.*?)(?:-->|\Z) | <!\[CDATA\[(?P<data>.*?)(?:\]\]>|\Z)
      | <[!?](?:[^<>"']|"[^"]*+"|'[^']*+')*+>? | (?<=>)\s*+\]>
      | <(?P<end>/?)(?:[\w.-]++:)?(?P<name>[\w.-]++)(?P<attributes>(?:[^<>"']|"[^"<]*+"|'[^'<]*+')*+)>
      | (?P<text>.[^<]*+)""",
    re.VERBOSE | re.DOTALL,
)
_ATTRIBUTE = re.compile(r"""([\w:.-]++)\s*+(?:=\s*+(?:"([^"]*+)"|'([^']*+)'))?|[^\w:.\n-]++""")
_PLACED = re.compile(r"\s(?:x|d?y)\s*=")  # a `tspan` that starts a line or a label
_HIDDEN = re.compile(r"""display\s*[:=]\s*["']?none|visibility\s*[:=]\s*["']?hidden""")
_HTML_TAG = re.compile(r"</?(?:p|br|div|a|li|ul|ol|b|i|em|strong|span|img|h\d)(?:[ /][^<>\n]*+)?>")


def read(data: bytes, url: str) -> Document:
    pieces, title, opened = [], "", ""
    picture: _Picture | None = None
    has_root = False
    for token in _TOKEN.finditer(decode(data)):
        shown = ""
        if name := token["name"]:
            if not has_root:
                has_root, picture = True, _Picture() if name == "svg" else None
            opened = "" if token["end"] or token["attributes"].endswith("/") else name
            shown = "" if name in INLINE and not _PLACED.search(token["attributes"]) else " "
            if picture:
                picture.note(token)
            elif values := _ATTRIBUTE.sub(_value, token["attributes"]).rstrip():
                shown = f" {values} " if shown else ""
        elif not picture or (picture.is_showing and not token["comment"]):
            shown = _unescaped(token["text"] or "") or token["data"] or ""
            shown = _HTML_TAG.sub(" ", shown)  # as feeds hold it
            if token["comment"] and has_root:
                shown = f" {token['comment']} "
            elif opened == "title" and not title and len(shown.strip()) <= LONGEST_TITLE:
                title = " ".join(shown.split())
        pieces.append(in_place_of(token[0], shown))
    return Document(url, title, split_lines(tidy_lines("".join(pieces))))


def _value(attribute: re.Match[str]) -> str:
    is_plumbing = (attribute[1] or "").startswith(("xmlns", "xsi:", "xml:"))
    value = "" if is_plumbing else _unescaped(attribute[2] or attribute[3] or "")
    return in_place_of(attribute[0], f"{value} ")


def _unescaped(text: str) -> str:
    """A line end that is written as a reference starts no line."""
    if "&" not in text:
        return text
    return "\n".join(html.unescape(line).replace("\n", " ") for line in text.split("\n"))


class _Picture:
    """Follows whether the open elements of an SVG file show their text."""

    def __init__(self) -> None:
        self._open = [(False, False)]  # for each: is it within text, and is it hidden

    @property
    def is_showing(self) -> bool:
        return self._open[-1] == (True, False)

    def note(self, tag: re.Match[str]) -> None:
        if tag["end"]:
            del self._open[max(len(self._open) - 1, 1) :]
        elif not tag["attributes"].endswith("/"):
            is_text, is_hidden = self._open[-1]
            is_hidden |= tag["name"] in UNSEEN_IN_SVG or bool(_HIDDEN.search(tag["attributes"]))
            self._open.append((is_text or tag["name"] in SHOWN_IN_SVG, is_hidden))
