"""Excel 97-2003 workbooks. Calamine gives the values, and the records of [MS-XLS] give the rest."""

import re
import struct
from collections.abc import Iterator

from olefile import OleFileIO

from semplex.corpora.document import Document
from semplex.corpora.formats.office.compound import wrapped_files
from semplex.corpora.formats.office.embedded import Embedded
from semplex.corpora.formats.office.flow import Paragraph, group_paragraphs
from semplex.corpora.formats.office.properties import Properties
from semplex.corpora.formats.office.sheets.codes import Format, style_formats
from semplex.corpora.formats.office.sheets.workbook import (
    Extras,
    margin_paragraph,
    open_workbook,
    read_sheets,
)

BOF, EOF, BOUND_SHEET, FORMAT, XF, CONTINUE = 0x809, 0x0A, 0x85, 0x41E, 0xE0, 0x3C
NUMBER, RK, FORMULA, MULTIPLE_RK = 0x203, 0x27E, 0x06, 0xBD
TEXT_OBJECT, LINK, HEADER, FOOTER, SERIES_TEXT = 0x1B6, 0x1B8, 0x14, 0x15, 0x100D
STRING_CELL, BLANK, ROW = 0xFD, 0x201, 0x208

_HEAD, _CELL = struct.Struct("<HH"), struct.Struct("<HHH")
_WIDE_ADDRESS = re.compile(rb"(?:h\0t\0t\0p\0(?:s\0)?|m\0a\0i\0l\0t\0o\0):\0(?:[^\0].|\0[^\0])+", re.DOTALL)
_ADDRESS = re.compile(rb"\x17(.)\0(?=https?:|mailto:)", re.DOTALL)  # a string in a formula, after its length


def read(file: OleFileIO, data: bytes, url: str) -> Document:
    embedded = Embedded(url)
    with open_workbook(data) as workbook:
        extras: dict[str, Extras] = {}
        with embedded.part("Workbook"):
            if file.exists("Workbook"):  # Excel 5 has a stream "Book", with other records
                extras = _extras(file.openstream("Workbook").read(), embedded.links)
        sections = read_sheets(workbook, lambda name: extras.get(name, Extras()))
        stated = workbook.workbook_properties
    for name, content in wrapped_files(file):
        sections += group_paragraphs(embedded.read(name, content, is_labelled=True))
    properties = Properties(
        title=stated.title or "",
        author=stated.creator or "",
        date=stated.created.date().isoformat() if stated.created else "",
        keywords=stated.keywords or "",
        subject=stated.subject or "",
        description=stated.description or "",
    )
    return embedded.added_to(properties.document(url, sections))


def _extras(stream: bytes, links: list[str]) -> dict[str, Extras]:
    """By the name of the sheet."""
    names, codes, format_ids = dict[int, str](), dict[int, str](), list[int]()
    for kind, body in _records(stream, 0, len(stream)):
        if kind == BOUND_SHEET:
            names[int.from_bytes(body[:4], "little")] = _string(body[7:], body[6])
        elif kind == FORMAT:
            codes[_HEAD.unpack_from(body)[0]] = _string(body[4:], _HEAD.unpack_from(body)[1])
        elif kind == XF:
            format_ids.append(_HEAD.unpack_from(body)[1])
    formats, starts = style_formats(format_ids, codes), sorted(names)
    spans = zip(starts, [*starts[1:], len(stream)], strict=False)
    return {names[start]: _sheet(_records(stream, start, end), formats, links) for start, end in spans}


def _sheet(records: Iterator[tuple[int, bytes]], formats: dict[int, Format], links: list[str]) -> Extras:
    cells: list[tuple[int, int, Format]] = []
    paragraphs: list[Paragraph] = []
    for kind, body in records:
        if kind in (NUMBER, RK, FORMULA):
            row, column, style = _CELL.unpack_from(body)
            if style in formats:
                cells.append((row, column, formats[style]))
            if kind == FORMULA:
                links += [_string(body[it.end() - 1 :], it[1][0]) for it in _ADDRESS.finditer(body)]
        elif kind == MULTIPLE_RK:
            row, first = _HEAD.unpack_from(body)
            styles = enumerate(struct.iter_unpack("<H4x", body[4:-2]), first)
            cells += [(row, column, formats[style]) for column, (style,) in styles if style in formats]
        elif kind == TEXT_OBJECT:  # a comment or text box, whose characters are in the next records
            text, length = "", struct.unpack_from("<H", body, 10)[0]
            while (left := length - len(text.encode("utf-16-le")) // 2) > 0:
                kind, body = next(records, (EOF, b""))
                if kind != CONTINUE:
                    break
                text += _string(body, left)
            paragraphs.append(Paragraph(text))
        elif kind == LINK:
            links += [it.decode("utf-16-le", "replace") for it in _WIDE_ADDRESS.findall(body)]
        elif kind in (HEADER, FOOTER) and body:
            paragraphs.append(margin_paragraph(_string(body[2:], len(body))))
        elif kind == SERIES_TEXT:
            paragraphs.append(Paragraph(_string(body[3:], body[2])))
    return Extras(cells, paragraphs)


def _records(stream: bytes, position: int, end: int) -> Iterator[tuple[int, bytes]]:
    """The kind and body of each record from a BOF to its EOF, with those of the charts between."""
    depth, end = 0, min(end, len(stream)) - _HEAD.size
    while position <= end:
        kind, size = _HEAD.unpack_from(stream, position)
        position += _HEAD.size + size
        if kind not in (STRING_CELL, BLANK, ROW):
            depth += (kind == BOF) - (kind == EOF)
            if depth <= 0:
                return
            yield kind, stream[position - size : position]


def _string(body: bytes, length: int) -> str:
    """Characters after the flag that says whether they have two bytes."""
    if body[:1] and body[0] & 1:
        return body[1 : 1 + 2 * length].decode("utf-16-le", "replace")
    return body[1 : 1 + length].decode("latin-1")
