"""Reads a file with the reader for its format."""

import re
import unicodedata
from collections.abc import Iterator
from pathlib import Path

from semplex.core.errors import SemplexError
from semplex.corpora.document import Document
from semplex.corpora.files.decoding import open_text, printable, unreadable
from semplex.corpora.files.secrets import without_keys
from semplex.corpora.files.sniffing import OPENING_BYTES, sniff_format
from semplex.corpora.formats import table
from semplex.corpora.records.columns import GUESSED, Columns

LARGEST_DOCUMENT_MB = 64  # a document is parsed in memory; files of records are streamed
OPENING_CHARACTERS = 4000
OPENINGS = {
    "trec": re.compile(r"\s*(?:<[^<>]*>\s*){0,3}<doc[\s>].*<docno>", re.IGNORECASE | re.DOTALL),
    "json": re.compile(r'\s*(?:\[\s*)?\{\s*"'),
}


def read_document(path: Path, id: str, content: bytes | None = None) -> Document:
    """The file as one document. Without a title of its own it takes the file's name.

    Given the file's `content`, this opens nothing, so the path may be one on another machine.
    Raises SemplexError with the reason and the remedy if the file cannot be read.
    """
    data = read_content(path) if content is None else content
    name = sniff_format(path, data)
    if name is None:
        raise unknown_format(path)
    found = table.document_reader(name)(data, path.absolute().as_uri())
    if name not in table.TEXT_FORMATS:  # a text file with a key is left out whole, or was let in with it
        found = without_keys(found)
    is_named_whole = name == "code" or not table.document_format(path.name)
    title = found.title or unicodedata.normalize("NFC", printable(path.name if is_named_whole else path.stem))
    return Document(id, title, found.passages, found.links, found.fields | {"type": name})


def read_records(path: Path, columns: Columns = GUESSED) -> Iterator[Document]:
    """Stream the records of a file. A malformed one raises SemplexError, naming the file and line."""
    name = named_record_format(path)
    if name is None:
        raise unknown_format(path)
    return map(without_keys, table.record_reader(name)(path, columns))


def named_record_format(path: Path) -> str | None:
    """The format in which a file named as a source holds records: by its name, or else by how it starts."""
    if name := table.record_format(path.name):
        return name
    document = table.document_format(path.name)
    if document not in (None, "text", "xml"):
        return None
    try:
        if (sniffed := file_format(path)) in table.RECORD_FORMATS:
            return sniffed
        with open_text(path) as file:
            opening = file.read(OPENING_CHARACTERS)
    except SemplexError:  # not text, or a fault that reading it will report
        return None
    name = next((name for name, pattern in OPENINGS.items() if pattern.match(opening)), None)
    return name if document is None or name == "trec" else None


def file_format(path: Path) -> str | None:
    """The format in which a file is one document, by its name or its opening; None if it is binary."""
    try:
        with path.open("rb") as file:
            return sniff_format(path, file.read(OPENING_BYTES))
    except OSError as error:
        raise unreadable(path, error) from None


def unknown_format(path: Path) -> SemplexError:
    """The error for a file that no reader takes."""
    return SemplexError(
        f"{printable(path)} is in no format that semplex reads. Save it as text, or as .pdf, .docx or .html."
    )


def read_content(path: Path) -> bytes:
    """The bytes of a document. One that is too large or will not open raises SemplexError."""
    try:
        if path.stat().st_size > LARGEST_DOCUMENT_MB * 2**20:
            if file_format(path) == "eml":  # a huge attachment must not cost its message
                from semplex.corpora.formats.mail.splitting import read_abridged

                return read_abridged(path)
            raise SemplexError(f"The file is over {LARGEST_DOCUMENT_MB} MB. Split it into smaller files.")
        return path.read_bytes()
    except OSError as error:
        raise unreadable(path, error) from None
