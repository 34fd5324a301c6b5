"""Puts recognised pieces of text in reading order: column by column, and a table row by row."""

import re
from collections.abc import Iterator
from math import inf
from statistics import median
from typing import NamedTuple

import numpy as np

from semplex.core.kernel import Array
from semplex.corpora.formats.pdf.lines import Line, join_lines
from semplex.corpora.formats.pdf.words import HYPHEN, plain

# Lengths are in heights of a line.
PROSE = 6.0  # the width from which a piece is a line of a column, and no cell, label or number
PADDING = 0.3  # that the detector leaves on each side of the letters
APART = 2.0  # the gap between the columns and a running head or foot
OTHER_TYPE = 1.5  # smaller differences in height come from the detector
FEWEST_LINES, PROSE_SHARE = 2, 1 / 3  # of a column

_LAST_HYPHEN = re.compile(r"(?<=\w)[-‐‑¬]$")
_UNSPACED = "[\u3001-\u30ff\u4e00-\u9fff\uff01-\uff1f]"  # Chinese and Japanese
_LINE_END = re.compile(f"(?<={_UNSPACED}) (?={_UNSPACED})")


class Piece(NamedTuple):
    """A line or a part of one, in pixels from the top left of an upright page."""

    text: str
    left: float
    right: float
    middle: float
    height: float


def paragraphs(pieces: list[Piece]) -> list[str]:
    """A hyphen at the end of a line is HYPHEN, for `Hyphens` to judge by the whole document."""
    if not pieces:
        return []
    usual, lines = median(piece.height for piece in pieces), []
    for row in _in_order(pieces):
        height = median(piece.height for piece in row)
        is_usual = 1 / OTHER_TYPE < height / usual < OTHER_TYPE
        if text := _LAST_HYPHEN.sub(HYPHEN, plain(" ".join(piece.text for piece in row))):
            lines.append(Line(text, -row[0].middle, usual if is_usual else height))
    return [_LINE_END.sub("", paragraph.text) for paragraph in join_lines(lines, ())]


def _in_order(pieces: list[Piece]) -> Iterator[list[Piece]]:
    waiting = [sorted(pieces, key=lambda piece: piece.middle)]
    while waiting:
        block = waiting.pop()
        if parts := _around_gutter(block):
            waiting += filter(None, reversed(parts))
        else:
            yield from _rows(block)


def _rows(pieces: list[Piece]) -> Iterator[list[Piece]]:
    rows = [[pieces[0]]]
    for piece in pieces[1:]:
        first = rows[-1][0]
        if piece.middle - first.middle > min(piece.height, first.height) / 2:
            rows.append([])
        rows[-1].append(piece)
    return (sorted(row, key=lambda piece: piece.left) for row in rows)


def _around_gutter(pieces: list[Piece]) -> list[list[Piece]]:
    """What is above, left of, right of and below the gutter that parts the most lines, if there is one."""
    left, right, middle, height = np.array([piece[1:] for piece in pieces]).T
    is_prose = right - left >= PROSE * height
    left, right = left + PADDING * height, right - PADDING * height
    best, gutter, beside = FEWEST_LINES - 1, inf, np.zeros(len(pieces), bool)
    for x in np.unique(np.ceil(right[is_prose])):
        crosses = (left < x) & (x < right)
        runs, is_left = np.cumsum(crosses), right <= x
        lines = np.minimum(
            _column_lines(runs, is_left, is_prose), _column_lines(runs, ~is_left & ~crosses, is_prose)
        )
        if lines.max() > best:
            best, gutter, beside = lines.max(), x, (runs == lines.argmax()) & ~crosses
    if not beside.any():
        return []
    first, last = _without_margins(np.flatnonzero(beside), middle, APART * np.median(height))
    sides = [
        [pieces[at] for at in range(first, last + 1) if (right[at] <= gutter) == side] for side in (1, 0)
    ]
    return [pieces[:first], *sides, pieces[last + 1 :]]


def _column_lines(runs: Array, is_inside: Array, is_prose: Array) -> Array:
    """For each run of pieces: its lines of prose on one side, if they make a column."""
    lines = np.bincount(runs, is_inside & is_prose)
    return np.where(lines >= PROSE_SHARE * np.bincount(runs, is_inside), lines, 0)


def _without_margins(run: Array, middle: Array, gap: float) -> tuple[int, int]:
    """The first and last piece of a run, less a single row that stands apart at either end."""
    blocks = np.split(run, np.flatnonzero(np.diff(middle[run]) > gap) + 1)
    is_row = [np.ptp(middle[block]) < gap / 4 for block in blocks]
    if all(is_row):  # widely spaced lines
        return run[0], run[-1]
    return blocks[int(is_row[0])][0], blocks[-1 - int(is_row[-1])][-1]
