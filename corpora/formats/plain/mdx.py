"""MDX: Markdown with imports, and components whose text and labels are kept."""

import re

from semplex.corpora.document import Document
from semplex.corpora.files.decoding import decode
from semplex.corpora.formats.markup.front_matter import split_front_matter
from semplex.corpora.formats.markup.markdown import markdown_document

_SYNTAX = re.compile(
    r"""(?P<code> ^[ \t]*(?P<fence>`{3,}+|~{3,}+) (?s:.*?) (?:^[ \t]*(?P=fence)|\Z) | `[^`\n]++` )
      | ^import\ (?:[^'"\n]*+|\{[^{}]*+\}\ *from\ *)['"].* | \{/\* (?s:.*?) (?:\*/\}|\Z)
      | (?P<export> ^export\ (?:const|default|function|let|var|\{) .* (?:\n.+)* )
      | (?P<tag> </?[A-Z][\w.]*+ (?:[^<>"{}]|"[^"<]*+"|\{(?:[^{}]|\{[^{}]*+\})*+\})*+ > )""",
    re.VERBOSE | re.MULTILINE,
)
_LABEL = re.compile(
    r"""\b(?:title|label|alt|caption|description|summary|text|name)\s*[=:]\s*(?:"([^"]*)"|'([^']*)')"""
)


def read(data: bytes, url: str) -> Document:
    metadata, text = split_front_matter(decode(data))
    return markdown_document(_SYNTAX.sub(_shown, text), metadata, url)


def _shown(syntax: re.Match[str]) -> str:
    if syntax["code"]:
        return syntax[0]
    labels = _LABEL.findall(syntax["tag"] or syntax["export"] or "")
    return " ".join([*(double or single for double, single in labels), ""]) or " "
