"""CSV and TSV, with any separator: one document, or a record for each row."""

import io
from collections import Counter
from collections.abc import Iterator
from itertools import chain
from pathlib import Path

from semplex.core.errors import SemplexError
from semplex.corpora.document import Document
from semplex.corpora.files.decoding import at_line, decode, open_lines, printable
from semplex.corpora.passages import Section, split_sections
from semplex.corpora.querysets.tables import HEADER_ROWS
from semplex.corpora.records.columns import Columns
from semplex.corpora.records.guessing import SAMPLE, is_prose, record_documents
from semplex.corpora.records.limits import leading
from semplex.corpora.records.record import ID_KEYS, TEXT_KEYS, TITLE_KEYS, NumberedRecord, plain_name
from semplex.corpora.records.rows import FORMULA, MalformedRowError, Row, are_float_ids, read_rows

MOST_COLUMNS = 20_000  # each row is filled up to them all; Excel has 16,384


def read(data: bytes, url: str) -> Document:
    """Each row is a paragraph. A file with faulty quoting is read line by line."""
    text = decode(data)
    try:
        paragraphs = [" | ".join(filter(None, cells)) for _, cells in read_rows(io.StringIO(text))]
    except MalformedRowError:
        paragraphs = [line.strip() for line in text.split("\n")]
    return Document(url, "", split_sections([Section(paragraphs)]))


def records(path: Path, columns: Columns) -> Iterator[Document]:
    with open_lines(path) as lines:
        try:
            yield from record_documents(path, _records(path, read_rows(lines), columns), columns)
        except MalformedRowError as error:
            raise SemplexError(f"{printable(path)}, {error}") from None


def _records(path: Path, rows: Iterator[Row], columns: Columns) -> Iterator[NumberedRecord]:
    sample = list(leading(rows, SAMPLE, lambda row: len(row[1]) + sum(map(len, row[1]))))
    if not sample:
        return
    position = _header_position(sample, columns)
    line, header = sample[position]
    if _is_data(header, columns):
        with at_line(path, line):
            if len(header) != 2:
                raise SemplexError("the table has no header. Add a row of names, such as id, title and text.")
        header, position = ["id", "text"], position - 1
    with at_line(path, line):
        _check_header(header)
    names = [name or f"column {number}" for number, name in enumerate(header, 1)]
    body = sample[position + 1 :]
    float_ids = _float_id_columns(names, body, columns)
    for line, cells in chain(body, rows):
        if len(cells) > len(names):
            with at_line(path, line):
                raise SemplexError(
                    f"the row has {len(cells)} cells and the header {len(names)}. "
                    "Name every column, and quote each cell that holds the separator."
                )
        if cells != header:  # joined files repeat it
            record = dict.fromkeys(names, "") | dict(zip(names, map(_unguarded, cells), strict=False))
            yield line, record | {name: record[name].removesuffix(".0") for name in float_ids}


def _unguarded(cell: str) -> str:
    return cell[1:] if cell[:1] == "'" and FORMULA.match(cell) else cell


def _float_id_columns(names: list[str], body: list[Row], columns: Columns) -> list[str]:
    return [
        name
        for column, name in enumerate(names)
        if plain_name(name) in (*ID_KEYS, plain_name(columns.id))
        and are_float_ids(cells[column] for _, cells in body if column < len(cells))
    ]


def _header_position(sample: list[Row], columns: Columns) -> int:
    """Of the first rows that are as wide as most, the one with most known names. Above it is a title."""
    usual = Counter(len(cells) for _, cells in sample).most_common(1)[0][0]
    ranks = [
        (_known(cells, columns) if len(cells) >= min(usual, 2) else 0, len(cells) >= usual)
        for _, cells in sample[:HEADER_ROWS]
    ]
    return ranks.index(max(ranks))


def _known(cells: list[str], columns: Columns) -> int:
    names = (*ID_KEYS, *TITLE_KEYS, *TEXT_KEYS, columns.id, columns.title, *columns.text)
    return len({plain_name(name) for name in names if name}.intersection(map(plain_name, cells)))


def _is_data(cells: list[str], columns: Columns) -> bool:
    """A header may have long names too, so among more than two cells prose counts only after an id."""
    after_id = len(cells) == 2 or any(map(str.isdigit, cells[0]))
    return not _known(cells, columns) and (cells[0].isdigit() or (after_id and any(map(is_prose, cells))))


def _check_header(header: list[str]) -> None:
    if len(header) > MOST_COLUMNS:
        raise SemplexError(f"the table has over {MOST_COLUMNS:,} columns. Keep those that need searching.")
    for name, uses in Counter(name.lower() for name in header if name).items():
        if uses > 1:
            raise SemplexError(f"{uses} columns are named {name!r}. Give each its own name.")
