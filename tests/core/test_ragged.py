import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from semplex.core.kernel import lower_bound
from semplex.core.ragged import Ragged, spans

ROWS = st.lists(st.lists(st.integers(0, 9), max_size=6), min_size=1, max_size=8)


def lists(ragged):
    return [ragged[row].tolist() for row in range(len(ragged))]


@given(ROWS, ROWS)
def test_joined_rows_are_the_rows_of_both(one, other):
    assert lists(Ragged.join([Ragged.of(one), Ragged.of([]), Ragged.of(other)])) == one + other


@given(ROWS, st.lists(st.integers(0, 99)))
def test_take_picks_rows_in_any_order(rows, picks):
    picks = np.array(picks, np.int64) % len(rows)
    assert lists(Ragged.of(rows).take(picks)) == [rows[pick] for pick in picks]


@given(ROWS)
def test_where_keeps_every_row(rows):
    ragged = Ragged.of(rows)
    assert lists(ragged.where(ragged.values > 4)) == [[value for value in row if value > 4] for row in rows]


@given(ROWS)
def test_transposing_lists_the_rows_of_each_value(rows):
    expected = [[i for i, row in enumerate(rows) for held in row if held == value] for value in range(11)]
    ragged = Ragged.of(rows)
    assert lists(ragged.transposed(11)) == expected
    assert lists(Ragged.grouped(ragged.values, ragged.rows, 11)) == expected


def test_spans_count_through_each_range():
    assert lists(spans(np.array([5, 2, 0]), np.array([7, 2, 3]))) == [[5, 6], [], [0, 1, 2]]


def test_lower_bound_is_a_binary_search_of_the_range():
    random = np.random.default_rng(0)
    values = np.sort(random.integers(0, 400, 700)).astype(np.int32)
    for _ in range(2000):
        (low, high), target = sorted(random.integers(0, 701, 2).tolist()), int(random.integers(-5, 405))
        assert lower_bound(values, low, high, target) == low + np.searchsorted(values[low:high], target)
