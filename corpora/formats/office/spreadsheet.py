"""Excel and OpenDocument workbooks. A sheet's name is a heading, and each row is a paragraph."""

import io
from collections.abc import Iterator

from python_calamine import CalamineError, CalamineWorkbook, PasswordError, SheetTypeEnum

from semplex.core.errors import SemplexError
from semplex.corpora.document import Document
from semplex.corpora.formats.office.archive import LOCKED, OLE_SIGNATURE, damaged, open_archive
from semplex.corpora.formats.office.flow import Paragraph, group_paragraphs
from semplex.corpora.formats.office.opendocument import refuse_locked
from semplex.corpora.formats.office.properties import Properties, office_properties

ENCRYPTED_STREAM = "EncryptedPackage".encode("utf-16-le")


def read(data: bytes, url: str) -> Document:
    properties = _properties(data)  # first, because it refuses a file that unpacks to too much
    try:
        with CalamineWorkbook.from_filelike(io.BytesIO(data)) as workbook:
            return properties.document(url, group_paragraphs(_paragraphs(workbook)))
    except PasswordError:
        raise SemplexError(LOCKED) from None
    except CalamineError as error:
        if "Cell limit" in str(error):
            raise SemplexError(
                "A sheet spans over 100 million cells. Delete stray cells far from the data, or split it."
            ) from None
        raise damaged(error) from None
    except BaseException as error:
        if type(error).__name__ == "PanicException":  # how Rust fails; the class cannot be imported
            raise damaged(error) from None
        raise


def _properties(data: bytes) -> Properties:
    if data.startswith(OLE_SIGNATURE):
        if ENCRYPTED_STREAM in data:
            raise SemplexError(LOCKED)
        return Properties()
    with open_archive(data) as archive:
        refuse_locked(archive)
        return office_properties(archive)


def _paragraphs(workbook: CalamineWorkbook) -> Iterator[Paragraph]:
    for sheet in workbook.sheets_metadata:
        if sheet.typ != SheetTypeEnum.WorkSheet:
            continue
        if rows := workbook.get_sheet_by_name(sheet.name, load_merged_cells=False).to_python():
            yield Paragraph(sheet.name, is_heading=True)
            for row in rows:
                yield Paragraph(" ".join(_cell(value) for value in row if value != ""))


def _cell(value: object) -> str:
    """A value as a spreadsheet shows it by default: 1967 and not 1967.0, with at most 15 digits."""
    return f"{value:.15g}" if isinstance(value, float) else str(value)
