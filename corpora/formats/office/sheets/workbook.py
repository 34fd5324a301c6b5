"""The cells of an Excel workbook. A sheet's name is a heading, and each row is a paragraph."""

import io
import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any

from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook, PasswordError, SheetTypeEnum

from semplex.core.errors import SemplexError
from semplex.corpora.formats.office.archive import LOCKED, damaged, refusing_panics
from semplex.corpora.formats.office.flow import Paragraph, group_paragraphs
from semplex.corpora.formats.office.sheets.codes import Format
from semplex.corpora.passages import Section

_MARGIN_CODE = re.compile(r'&(?:"[^"]*"|K[\w+-]{6}|\d+|[A-Za-z])')


@dataclass
class Extras:
    """What a sheet has besides its values."""

    formats: Iterable[tuple[int, int, Format]] = ()  # with the row and column of their cell, from 0
    paragraphs: list[Paragraph] = field(default_factory=list)  # comments, text boxes and the like
    marked: Mapping[str, str] = field(default_factory=dict)  # strings that have superscripts


@contextmanager
def open_workbook(data: bytes) -> Iterator[CalamineWorkbook]:
    """Any fault found in the file while it is open raises SemplexError."""
    try:
        with refusing_panics(), CalamineWorkbook.from_filelike(io.BytesIO(data)) as workbook:
            yield workbook
    except PasswordError:
        raise SemplexError(LOCKED) from None
    except CalamineError as error:
        if "Cell limit" in str(error):
            raise SemplexError(
                "A sheet spans over 100 million cells. Delete stray cells far from the data, or split it."
            ) from None
        raise damaged(error) from None


def read_sheets(workbook: CalamineWorkbook, extras_of: Callable[[str], Extras]) -> list[Section]:
    """`extras_of` takes a sheet's name."""
    sections = []
    for sheet in workbook.sheets_metadata:
        extras, rows = extras_of(sheet.name), []
        if sheet.typ == SheetTypeEnum.WorkSheet:
            rows = _rows(workbook.get_sheet_by_name(sheet.name, load_merged_cells=False), extras)
        sections += sheet_sections(sheet.name, rows + extras.paragraphs)
    return sections


def sheet_sections(name: str, paragraphs: list[Paragraph]) -> list[Section]:
    """Nothing for an empty sheet."""
    is_empty = not any(it.text for it in paragraphs)
    return [] if is_empty else group_paragraphs([Paragraph(name, is_heading=True), *paragraphs])


def row_paragraph(shown: list[str], stored: Iterable[str]) -> Paragraph:
    """A row as it is shown, then the stored values that differ, so that they part no neighbours."""
    text, values = " ".join(shown), " ".join(filter(None, stored))
    return Paragraph(f"{text} ({values})" if values else text)


def margin_paragraph(code: str) -> Paragraph:
    """A printed header or footer, without the codes for its place, font and page number."""
    return Paragraph("&".join(_MARGIN_CODE.sub(" ", part) for part in code.split("&&")))


def _rows(sheet: CalamineSheet, extras: Extras) -> list[Paragraph]:
    rows: list[list[Any]] = sheet.to_python()
    top, left = sheet.start or (0, 0)
    height, width = len(rows), sheet.width
    stored = defaultdict[int, list[str]](list)
    for row, column, show in extras.formats:
        row, column = row - top, column - left
        if 0 <= row < height and 0 <= column < width and type(value := rows[row][column]) is not str:
            rows[row][column], plain = show(value)
            stored[row].append(plain)
    if extras.marked:
        rows = [[extras.marked.get(value, value) for value in row] for row in rows]
    return [
        row_paragraph(
            [
                it if type(it) is str else f"{it:.15g}" if type(it) is float else str(it)
                for it in row
                if it != ""
            ],
            stored.get(number, ()),
        )
        for number, row in enumerate(rows)
    ]
