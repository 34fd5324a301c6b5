"""Rich Text Format."""

import re

from striprtf.striprtf import rtf_to_text

from semplex.corpora.document import Document
from semplex.corpora.formats.office.archive import damaged
from semplex.corpora.formats.office.flow import Paragraph, group_paragraphs, opening_heading
from semplex.corpora.formats.office.properties import Properties

HEADING_MARK = "\ufdd0"  # a noncharacter, which no text holds

_START = re.compile(rb"(?:\xef\xbb\xbf)?\s*(?=\{\\rtf)")
_OUTLINE_LEVEL = re.compile(r"\\outlinelevel[0-8] ?")
_LINK = re.compile(r'HYPERLINK\s+"([^"]+)"')
_FOOTNOTE = re.compile(r"\{(?:\\\*)?\\footnote(?![a-z])")
_CELL_END = re.compile(r"\\(?:nest)?cell(?![a-z])")
_CODE_PAGE = re.compile(r"\\ansicpg\d+")
_CREATED = re.compile(r"\\creatim\s*\\yr(\d+)\s*\\mo(\d+)\s*\\dy(\d+)")


def read(data: bytes, url: str) -> Document:
    start = _START.match(data)
    if not start:
        raise damaged("it does not start as RTF does")
    source = data[start.end() :].decode("cp1252", errors="replace")  # other characters are escaped
    lines = _plain_text(_prepared(source)).split("\n")
    sections = group_paragraphs(Paragraph(it.replace(HEADING_MARK, ""), HEADING_MARK in it) for it in lines)
    return _properties(source).document(url, sections, _LINK.findall(source), opening_heading(sections))


def _prepared(source: str) -> str:
    """Rewrites what striprtf would drop (headings, footnotes) or put into the text (URLs, cell borders)."""
    source = _OUTLINE_LEVEL.sub(HEADING_MARK, source)
    source = _FOOTNOTE.sub(r"{\\tab", source)
    source = _CELL_END.sub(r"\\tab", source)
    return _LINK.sub("", source)


def _plain_text(source: str) -> str:
    try:
        text = rtf_to_text(source, errors="replace")  # type: ignore[no-untyped-call]
    except (ValueError, LookupError, TypeError, OverflowError) as error:
        raise damaged(error) from None
    # RTF writes a character past U+FFFF as two surrogates.
    return str(text).encode("utf-16", "surrogatepass").decode("utf-16", "replace")


def _properties(source: str) -> Properties:
    code_page = match[0] if (match := _CODE_PAGE.search(source)) else ""

    def stated(name: str) -> str:
        group = re.search(rf"\{{\\{name}(?![a-z]) ?([^{{}}]*)\}}", source)
        return _plain_text(rf"{{\rtf1{code_page} {group[1]}}}").strip() if group else ""

    date = "-".join(created.groups()) if (created := _CREATED.search(source)) else ""
    return Properties(stated("title"), stated("author"), date, stated("keywords"))
