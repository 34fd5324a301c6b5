"""AsciiDoc. Nothing is included from other files."""

import re

from semplex.corpora.document import Document
from semplex.corpora.files.decoding import decode
from semplex.corpora.formats.plain.outline import Outline

FIELDS = {"author": "author", "revdate": "date", "keywords": "keywords", "description": "description"}
LONGEST_VALUE = 200  # of an attribute that is put in place of its references

_FENCE = re.compile(r"([-./+])\1{3,}|```")  # of a block that holds no markup
_HEADING = re.compile(r"(={1,6}) +(\S.*)")
_ATTRIBUTE = re.compile(r":!?([\w-]+)!?:(?: +(.*))?")
_UNSEEN = re.compile(
    r"//.*|([=*_])\1{3,}|--|\+|[|,:]={3,}|\[\[.*\]\]|(?:include|ifn?def|ifeval|endif|toc)::.*\]"
    r"|\[(?:source|cols|options|width|[#.%]).*\]"
)
_REFERENCE = re.compile(r"\{([\w-]+)\}")
_MACRO = re.compile(
    r"(?:\b(link|xref|image|footnote|kbd|btn)::?|\b(?=https?://))([^\s\[\]]{0,2000}+)\[([^\[\]]*+)\]"
    r"|<<[^<>,]*+,([^<>]*+)>>"
)
_STYLED = re.compile(r"(?<!\w)([*_`])(?=\S)([^*_`]++)(?<=\S)\1(?!\w)|(\*\*|__)([^*_]++)\3")


def read(data: bytes, url: str) -> Document:
    outline, fence, attributes = Outline(), "", dict[str, str]()
    for line in map(str.rstrip, decode(data).split("\n")):
        if fence:
            shown, fence = ("", "") if line == fence else ("" if fence[0] == "/" else line, fence)
        elif opening := _FENCE.fullmatch(line[:3] if line.startswith("```") else line):
            shown, fence = "", opening[0]
        elif attribute := _ATTRIBUTE.fullmatch(line):
            name, shown = attribute[1], attribute[2] or ""
            if name in FIELDS:
                outline.stated[FIELDS[name]] = shown
            if len(shown) <= LONGEST_VALUE:
                attributes[name], shown = shown, ""
        elif heading := _HEADING.fullmatch(line):
            shown = outline.heading(_inline(heading[2], attributes, outline.links))
            if heading[1] == "=":
                outline.stated.setdefault("title", shown)
        else:
            shown = "" if _UNSEEN.fullmatch(line) else _inline(line, attributes, outline.links)
        outline.lines.append(shown)
    return outline.document(url)


def _inline(line: str, attributes: dict[str, str], links: list[str]) -> str:
    def label(macro: re.Match[str]) -> str:
        if macro[2] and macro[1] != "image":
            links.append(macro[2])
        return " " * (macro[1] == "footnote") + (macro[3] or macro[4] or macro[2] or "")

    line = _REFERENCE.sub(lambda reference: attributes.get(reference[1], reference[0]), line)
    return _STYLED.sub(r"\2\4", _MACRO.sub(label, line))
