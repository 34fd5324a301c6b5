"""Tables as people save them: with any separator, blank rows, and a header or none."""

import re
from pathlib import Path

from semplex.core.errors import SemplexError
from semplex.corpora.files.decoding import printable
from semplex.corpora.records.rows import MalformedRowError, Row, are_float_ids, guess_separator, read_rows

HEADER_ROWS = 5  # a header may stand this far down, under a title


def read_columns(path: Path, lines: list[str], *names: tuple[str, ...]) -> list[Row]:
    """The rows under the header, cut to the named columns; or all rows whole, if there is no header.

    Each of `names` holds the spellings of one column, in lower case and without punctuation. A row that
    does not fit the header has no cells. All but the last of `names` are ids.
    """
    try:
        rows = _rows(lines, len(names))
    except MalformedRowError as error:
        raise SemplexError(f"{printable(path)}, {error}") from None
    for position, (_, header) in enumerate(rows[:HEADER_ROWS]):
        if columns := find_columns(header, names):
            widths = range(max(columns) + 1, len(header) + 1)
            rows = [
                (number, [cells[column] for column in columns] if len(cells) in widths else [])
                for number, cells in rows[position + 1 :]
            ]
            break
    for column in range(max((len(cells) for _, cells in rows), default=0) - 1):
        filled = [cells for _, cells in rows if column < len(cells)]
        if are_float_ids(cells[column] for cells in filled):
            for cells in filled:
                cells[column] = cells[column].removesuffix(".0")
    return rows


def _rows(lines: list[str], width: int) -> list[Row]:
    """Splits at its separator if most lines have enough of that, or else at spaces."""
    filled = [line for line in lines if line.strip()]
    separator = guess_separator(filled, least_cells=width)
    if 2 * sum(line.count(separator) >= width - 1 for line in filled) >= len(filled):
        return list(read_rows(lines, separator))
    rows = enumerate((line.strip().split(None, 1 if width == 2 else -1) for line in lines), 1)
    return [(number, cells) for number, cells in rows if cells]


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
