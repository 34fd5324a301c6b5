"""Org mode."""

import re

from semplex.corpora.document import Document
from semplex.corpora.files.decoding import decode
from semplex.corpora.formats.plain.outline import Outline

FIELDS = {"title", "author", "date", "description", "keywords"}
SETTINGS = ("options", "startup", "property", "setupfile", "include", "results", "attr_", "latex_", "html_")

_HEADING = re.compile(r"\*+ +(\S.*)")
_TAGS = re.compile(r":(?:[\w@#%]++:)++")
_KEYWORD = re.compile(r"\s*#\+(\w+):\s*(.*)")
_BLOCK = re.compile(r"\s*#\+(begin|end)_(\w+)", re.IGNORECASE)
_UNSEEN = re.compile(r"\s*+(?:#(?: .*)?|:(?:PROPERTIES|LOGBOOK|END):|:(?:CUSTOM_)?ID:.*|\|-[-+|]*)")
_LINK = re.compile(r"\[\[([^\[\]]++)\](?:\[([^\[\]]++)\])?\]")
_STYLED = re.compile(r"(?<![^\s(])([*/_=~])(?=\S)([^*/_=~]++)(?<=\S)\1(?![^\s.,;:!?)])")


def read(data: bytes, url: str) -> Document:
    outline, block, tags = Outline(), "", list[str]()
    for line in map(str.rstrip, decode(data).split("\n")):
        shown = ""
        if heading := _HEADING.fullmatch(line):  # it ends any block
            words, _, last = heading[1].rpartition(" ")
            is_tagged, block = bool(words and _TAGS.fullmatch(last)), ""
            tags += last.split(":") if is_tagged else []
            shown = outline.heading(_inline(words.rstrip() if is_tagged else heading[1], outline.links))
        elif edge := _BLOCK.match(line):
            block = edge[2].lower() if edge[1].lower() == "begin" else ""
        elif block in ("src", "example", "comment"):
            shown = "" if block == "comment" else line
        elif keyword := _KEYWORD.fullmatch(line):
            name, value = keyword[1].lower(), _inline(keyword[2], outline.links)
            if name == "filetags":
                tags += value.replace(":", " ").split()
            elif name in FIELDS and name not in outline.stated:
                outline.stated[name] = (
                    value.strip("<>[]")[:10] if name == "date" and value[:1] in "<[" else value
                )
            elif not name.startswith(SETTINGS):
                shown = value
        elif not _UNSEEN.fullmatch(line):
            shown = _inline(line, outline.links)
        outline.lines.append(shown)
    outline.stated["tags"] = ",".join(tags)
    return outline.document(url)


def _inline(line: str, links: list[str]) -> str:
    def label(link: re.Match[str]) -> str:
        links.append(link[1].removeprefix("file:").partition("::")[0])
        return link[2] or link[1]

    return _STYLED.sub(r"\2", _LINK.sub(label, line))
