import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from semplex.core.coded import Coded
from semplex.core.strings import ABSENT, Strings, encode

TEXTS = st.lists(st.text("ab\0é語", max_size=3), max_size=30)


@given(TEXTS, TEXTS)
def test_a_table_behaves_as_a_dictionary_in_order_of_appearance(texts, wanted):
    numbers = {text: number for number, text in enumerate(dict.fromkeys(texts))}
    table, codes = Strings.of_rows(encode(texts))
    assert table.tolist() == [table[number] for number in range(len(table))] == list(numbers)
    assert codes.tolist() == [numbers[text] for text in texts]
    assert table.find(wanted).tolist() == [numbers.get(text, ABSENT) for text in wanted]
    assert table.starting_with(b"ab").tolist() == [numbers[text] for text in numbers if text[:2] == "ab"]


def test_a_table_grows_past_a_million_strings():
    count = 1_200_000
    values = np.tile(np.arange(count, dtype=np.int32), 2)
    begins = np.arange(len(values)) * 4
    table, codes = Strings.intern(values.view(np.uint8), begins, begins + 4)
    assert len(table) == count
    assert np.array_equal(codes, values)


@given(st.lists(st.lists(TEXTS, max_size=4), min_size=1, max_size=3))
def test_joining_coded_rows_keeps_only_the_strings_in_use(pieces):
    joined = Coded.join([(Coded.of(rows), np.arange(0, len(rows), 2)) for rows in pieces])
    expected = [[text.encode() for text in row] for rows in pieces for row in rows[::2]]
    assert [joined[row] for row in range(len(joined.codes))] == expected
    assert sorted(joined.table.tolist()) == sorted({text.decode() for row in expected for text in row})
