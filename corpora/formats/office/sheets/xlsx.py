"""Excel workbooks, with their number formats, comments, text boxes, charts and links.

Calamine gives the values. The few other things in a sheet are picked out of its XML by pattern, since parsing
it a second time would take several times as long as all the rest.
"""

import html
import re
from collections.abc import Iterator
from functools import lru_cache
from xml.etree.ElementTree import Element

from semplex.corpora.document import Document
from semplex.corpora.formats.markup.inline import RAISED, RAISED_END
from semplex.corpora.formats.office.archive import Archive
from semplex.corpora.formats.office.flow import Paragraph
from semplex.corpora.formats.office.ooxml import PLAIN, field_links, run_text
from semplex.corpora.formats.office.parts import Relationships, SideParts
from semplex.corpora.formats.office.properties import office_properties
from semplex.corpora.formats.office.sheets.codes import Format, style_formats
from semplex.corpora.formats.office.sheets.workbook import (
    Extras,
    margin_paragraph,
    open_workbook,
    read_sheets,
)
from semplex.corpora.formats.office.xml_tree import parse_xml

_FORMAT_ID = re.compile(rb"""numFmtId=["'](?!(?:0|49)["'])""")  # neither General nor text
_LINK_FORMULA = re.compile(rb"HYPERLINK\([^<]*")
_MARGIN = re.compile(rb"(?:odd|even|first)(?:Head|Foot)er>([^<]+)</")
_PROMPT = re.compile(rb' prompt(?:Title)?="([^"<]+)"')


def read(archive: Archive, name: str, root: Element, data: bytes, url: str) -> Document:
    related, sides = Relationships(archive, name), SideParts(archive, url)
    parts = {it.get("name"): related.by_id.get(it.get("r:id", "")) for it in root.iter("sheet")}
    formats: dict[int, Format] = {}
    marked: dict[str, str] = {}
    with sides.embedded.part("styles"):
        for part in related.parts("styles"):
            formats = _formats(archive.content(part))
        for part in related.parts("sharedStrings"):
            marked = _marked_strings(archive.content(part))

    def extras_of(sheet: str) -> Extras:
        if not (part := parts.get(sheet)):
            return Extras()
        xml = archive.content(part)
        tail = max(xml.rfind(b"sheetData"), 0)
        paragraphs = sides.paragraphs(Relationships(archive, part))
        paragraphs += [margin_paragraph(_text(code)) for code in _MARGIN.findall(xml, tail)]
        paragraphs += [Paragraph(_text(prompt)) for prompt in _PROMPT.findall(xml, tail)]
        sides.embedded.links += field_links(_text(b" ".join(_LINK_FORMULA.findall(xml))))
        return Extras(_formatted_cells(xml, formats), paragraphs, marked)

    with open_workbook(data) as workbook:
        sections = read_sheets(workbook, extras_of)
    return sides.embedded.added_to(office_properties(archive).document(url, sections))


def _formats(xml: bytes) -> dict[int, Format]:
    if not _FORMAT_ID.search(xml):
        return {}
    styles = parse_xml(xml)
    codes = {int(it.get("numFmtId", 0)): it.get("formatCode", "") for it in styles.iterfind("numFmts/numFmt")}
    return style_formats((int(it.get("numFmtId", 0)) for it in styles.iterfind("cellXfs/xf")), codes)


def _marked_strings(xml: bytes) -> dict[str, str]:
    """Each string that has a superscript, and the same with its marks."""
    if b"superscript" not in xml:
        return {}
    strings = (run_text(item, PLAIN, []) for item in parse_xml(xml))
    return {it.replace(RAISED, "").replace(RAISED_END, ""): it for it in strings if RAISED in it}


def _formatted_cells(xml: bytes, formats: dict[int, Format]) -> Iterator[tuple[int, int, Format]]:
    if not formats:
        return
    by_style = {b"%d" % style: show for style, show in formats.items()}
    if b'<c r="' in xml and b'" t="n" s="' not in xml and b"<c s=" not in xml and 0 not in formats:
        cells = re.finditer(rb'<c r="([A-Z]{1,3})(\d{1,7})" s="(\d+)"', xml)  # as Excel writes them
    else:
        cells = re.finditer(
            rb"""<(?:\w+:)?c(?=[^<>]*?\sr=["']([A-Z]{1,3})(\d{1,7})["'])(?:[^<>]*?\ss=["'](\d+)|\s)""", xml
        )
    for cell in cells:
        letters, row, style = cell.groups(b"0")
        if show := by_style.get(style):
            yield int(row) - 1, _column(letters), show


@lru_cache(maxsize=1024)
def _column(letters: bytes) -> int:
    number = 0
    for letter in letters:
        number = number * 26 + letter - ord("A") + 1
    return number - 1


def _text(xml: bytes) -> str:
    return html.unescape(xml.decode(errors="replace"))
