"""Splits lines into rows of cells, at whichever separator the file uses."""

import csv
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import chain, tee

from semplex.core.errors import SemplexError
from semplex.corpora.records.limits import LONGEST_RECORD, leading

SEPARATORS = "\t;,|"  # of two that fit equally well, the first is less likely to be part of the text
SAMPLE_LINES = 200
MOST_CELL_LINES = 10_000  # in a TSV file, a quotation mark not closed by then is part of the text

type Row = tuple[int, list[str]]  # a line number and the cells

FORMULA = re.compile(r"'*\s*[-=+@]")  # an export puts an apostrophe before such a cell, to keep it text
_DECLARED = re.compile(r'"?sep=(.)"?\s*', re.IGNORECASE)  # Excel's first line
_FENCE = re.compile(r"```\w*")  # around a table pasted from Markdown
_POINT_ZERO = re.compile(r"\d+\.0")


class MalformedRowError(SemplexError):
    """Faulty quoting, or a row that is too long. The message starts with the line."""


def read_rows(lines: Iterable[str], separator: str = "") -> Iterator[Row]:
    """Stream the rows that are not blank, without spaces around cells or empty cells at the end."""
    csv.field_size_limit(2 * LONGEST_RECORD)  # so that the limit on a row is met first
    lines = iter(lines)
    sample = list(leading(lines, SAMPLE_LINES, len))
    if sample and (declared := _DECLARED.fullmatch(sample[0])):
        separator, sample[0] = declared[1], ""
    separator = separator or guess_separator(sample)
    for number, cells in _split(chain(sample, lines), separator):
        cells = [cell.strip() for cell in cells]
        while cells and not cells[-1]:
            cells.pop()
        if cells and not (len(cells) == 1 and _FENCE.fullmatch(cells[0])):
            yield number, cells


def guess_separator(lines: Sequence[str], separators: str = SEPARATORS, least_cells: int = 2) -> str:
    """The one that cuts most early rows into the same number of cells, or else that most lines have."""
    sample = lines[:SAMPLE_LINES]
    return max(
        separators, key=lambda mark: (_fit(sample, mark, least_cells), sum(mark in line for line in sample))
    )


def are_float_ids(ids: Iterable[object]) -> bool:
    """Whether a column holds only ids like `7.0`, which is how a data frame with gaps writes `7`."""
    return all(isinstance(id, str) and _POINT_ZERO.fullmatch(id) for id in ids)


def _fit(sample: Sequence[str], separator: str, least_cells: int) -> int:
    """How many rows the separator cuts into the same number of cells."""
    widths: Counter[int] = Counter()
    with suppress(MalformedRowError):
        for _, cells in _split(iter(sample), separator):
            widths[len(cells)] += len(cells) >= least_cells
    return max(widths.values(), default=0)


def _split(lines: Iterator[str], separator: str) -> Iterator[Row]:
    if separator == "\t":
        yield from _split_at_tabs(lines)
        return
    number, length = 1, 0

    def measured() -> Iterator[str]:
        nonlocal length
        for line in lines:
            length += len(line)
            if length > LONGEST_RECORD + 1:  # with its line end
                raise MalformedRowError(
                    f"line {number}: the row is over {LONGEST_RECORD:,} characters. "
                    "Split it, or close its quotation marks."
                )
            yield line

    reader = csv.reader(measured(), delimiter=separator, skipinitialspace=True, strict=True)
    try:
        for cells in reader:
            yield number, cells
            number, length = reader.line_num + 1, 0
    except csv.Error as error:
        raise MalformedRowError(
            f"line {number}: {error}. Close each quotation mark, and double any inside a cell."
        ) from None


def _split_at_tabs(lines: Iterator[str]) -> Iterator[Row]:
    """Spreadsheets quote the cells of a TSV file, and other programs leave stray marks in them."""
    number = 1
    while (line := next(lines, None)) is not None:
        cells, length = line.split("\t"), 1
        if '"' in line:
            lines, ahead = tee(lines)
            following = leading(ahead, MOST_CELL_LINES, len, LONGEST_RECORD)
            reader = csv.reader(chain([line], following), delimiter="\t", strict=True)
            with suppress(csv.Error):
                quoted = next(reader)
                if not any("\t" in cell.partition("\n")[2] for cell in quoted):  # or it took in other rows
                    cells, length = quoted, reader.line_num
            del ahead, following, reader  # or they would hold every later line
            for _ in range(length - 1):
                next(lines)
        yield number, cells
        number += length
