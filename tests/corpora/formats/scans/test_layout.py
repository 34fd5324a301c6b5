import random

from semplex.corpora.formats.pdf.words import Hyphens
from semplex.corpora.formats.scans.layout import Piece, paragraphs


def piece(text, left, row, width=280):
    return Piece(text, left, left + width, 22 * row, 20)


def column(name, left, rows):
    return [piece(f"{name}{row}", left, row) for row in rows]


def read(pieces):
    shuffled = random.Random(0).sample(pieces, len(pieces))
    return Hyphens([]).mend(" ".join(paragraphs(shuffled))).split()


def assert_read_in_order(pieces):
    assert read(pieces) == [one.text for one in pieces]


def test_columns_are_read_one_after_another_between_lines_that_span_them():
    upper = [*column("a", 0, range(2, 6)), *column("b", 300, range(2, 6)), *column("c", 600, range(2, 5))]
    lower = [*column("d", 0, range(9, 12)), *column("e", 300, range(9, 12))]
    assert_read_in_order([piece("title", 0, 0, 880), *upper, piece("caption", 0, 7, 880), *lower])


def test_a_column_that_starts_lower_is_still_read_first():
    assert_read_in_order([*column("a", 0, range(4, 9)), *column("b", 300, range(9))])


def test_a_running_head_and_foot_do_not_come_between_columns():
    head, foot = [piece("journal", 0, 0), piece("author", 300, 0)], [piece("7", 0, 14, 20)]
    assert_read_in_order([*head, *column("a", 0, range(4, 9)), *column("b", 300, range(4, 9)), *foot])


def test_a_table_is_read_by_rows():
    rows = [(piece(f"item{row}", 0, row), piece(f"{row}.50", 400, row, 60)) for row in range(5)]
    assert_read_in_order([cell for row in rows for cell in row])


def test_a_word_is_joined_across_lines_and_columns():
    left = [piece("aero-", 0, 0), piece("plane", 0, 1), piece("competi-", 0, 2)]
    right = [piece("tive", 300, 0), piece("non-", 300, 1), piece("English", 300, 2)]
    assert read(left + right) == ["aeroplane", "competitive", "non-English"]


def test_chinese_lines_are_joined_without_a_space():
    assert read([piece("北京大", 0, 0), piece("学", 0, 1)]) == ["北京大学"]
