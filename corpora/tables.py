"""Tables as people save them: with any separator, blank rows, and a header or none."""

import csv
import re
from collections.abc import Iterator
from pathlib import Path

from semplex.corpora.decoding import at_line
from semplex.corpora.errors import SemplexError

SEPARATORS = "\t;,"
HEADER_ROWS = 5  # a header may stand this far down, under a title

Row = tuple[int, list[str]]  # a line number and the cells


def read_columns(path: Path, lines: list[str], *names: tuple[str, ...]) -> list[Row]:
    """The rows under the header, cut to the named columns; or all rows whole, if there is no header.

    Each of `names` holds the spellings of one column, in lower case and without punctuation. A row that
    does not fit the header has no cells.
    """
    rows: list[Row] = []
    try:
        rows.extend(row for row in _rows(lines, len(names)) if any(row[1]))
    except csv.Error as error:
        with at_line(path, rows[-1][0] + 1 if rows else 1):
            raise SemplexError(f"{error}. Close each quotation mark, and double any inside a cell.") from None
    for position, (_, header) in enumerate(rows[:HEADER_ROWS]):
        if columns := find_columns(header, names):
            return [
                (
                    number,
                    [cells[column] for column in columns] if max(columns) < len(cells) <= len(header) else [],
                )
                for number, cells in rows[position + 1 :]
            ]
    return rows


def _rows(lines: list[str], width: int) -> Iterator[Row]:
    """Splits at the separator that most lines have enough of, or else at spaces."""
    filled = [line for line in lines if line.strip()]
    counts = {mark: sum(line.count(mark) >= width - 1 for line in filled) for mark in SEPARATORS}
    separator = max(counts, key=counts.__getitem__)
    if 2 * counts[separator] < len(filled):
        yield from enumerate((line.split(None, 1 if width == 2 else -1) for line in map(str.strip, lines)), 1)
    elif separator == "\t":  # a query in a TSV file may hold a stray quotation mark
        for number, line in enumerate(lines, 1):
            yield number, _trimmed([_unquoted(cell.strip()) for cell in line.split("\t")])
    else:
        reader = csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True)
        for cells in reader:
            yield reader.line_num, _trimmed([cell.strip() for cell in cells])


def _unquoted(cell: str) -> str:
    return cell[1:-1].replace('""', '"') if re.fullmatch(r'"(?:[^"]|"")*"', cell) else cell


def _trimmed(cells: list[str]) -> list[str]:
    while cells and not cells[-1]:
        cells.pop()
    return cells


def find_columns(header: list[str], names: tuple[tuple[str, ...], ...]) -> list[int]:
    """The position of each wanted column, or none if the header lacks one."""
    plain = [re.sub(r"[\W_]", "", cell.lower()) for cell in header]
    columns: list[int] = []
    for spellings in names:
        found = [
            plain.index(name) for name in spellings if name in plain and plain.index(name) not in columns
        ]
        if not found:
            return []
        columns.append(found[0])
    return columns
