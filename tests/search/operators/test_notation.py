"""Filters on numbers and dates, in the ways that a column may write them."""

from datetime import date

import pytest

from semplex.indexer import add_documents, delete_documents
from semplex.search import Engine

AMOUNTS = [-7, 12.5, 40, 1250, 1300.25, 2_000_000]
NUMBER_COLUMNS = {
    "plain": AMOUNTS,
    "english": ["-7", "12.5", "40", "1,250", "1,300.25", "2,000,000"],
    "german": ["-7", "12,5", "40,-", "1.250", "1.300,25", "2.000.000"],
    "french": ["−7 €", "12,50 €", "40 €", "1\u202f250 €", "1\u00a0300,25 €", "2 000 000 EUR"],
    "dollars": ["($7.00)", "$12.50", "$40", "US$1,250", "$ 1,300.25", "$2,000,000"],
    "swiss": ["CHF -7", "12.5", "40.-", "1'250", "1’300.25", "2'000'000"],
    "indian": ["-₹7", "₹12.5", "₹40", "₹1,250", "₹1,300.25", "₹20,00,000"],
    "percent": ["-7%", "12,5 %", "40 %", "1250%", "1300,25%", "2e6 %"],
}
DAYS = [date(2021, *day) for day in [(3, 24), (3, 4), (4, 3), (12, 1), (1, 12), (5, 5)]]
DATE_FORMS = ["%Y-%m-%d", "%d.%m.%Y", "%m.%d.%Y", "%m/%d/%Y", "%d/%m/%Y", "%d-%m-%Y %H:%M", "%m/%d/%y"]


def indexed(folder, **columns):
    """The first row gets a segment of its own."""
    rows = enumerate(zip(*columns.values(), strict=True))
    records = [{"id": row, "text": "item"} | dict(zip(columns, cells, strict=True)) for row, cells in rows]
    for some in (records[1:], records[:1]):
        add_documents(folder, some)
    return Engine.open(folder)


def found(engine, query):
    results = engine.search(query, mode="keyword")
    return sorted(int(hit.id) for hit in results.hits), results.notices


def rows(values, test):
    return [row for row, value in enumerate(values) if test(value)], []


@pytest.fixture(scope="module")
def prices(tmp_path_factory):
    return indexed(tmp_path_factory.mktemp("prices"), **NUMBER_COLUMNS)


@pytest.mark.parametrize("name", NUMBER_COLUMNS)
def test_numbers_are_read_as_their_column_writes_them(prices, name):
    for amount, written in zip(AMOUNTS, NUMBER_COLUMNS[name], strict=True):
        for typed in (amount, f'"{written}"'):
            assert found(prices, f"{name}:{typed}") == rows(AMOUNTS, float(amount).__eq__)
            assert found(prices, f"{name}:>={typed}") == rows(AMOUNTS, float(amount).__le__)
    assert found(prices, f"{name}:12,5..$1,300.25") == rows(AMOUNTS, lambda one: 12.5 <= one <= 1300.25)
    assert found(prices, f"{name}:12")[0] == []


@pytest.mark.parametrize("form", DATE_FORMS)
def test_dates_are_read_as_their_column_writes_them(tmp_path, form):
    written = [day.strftime(form) for day in DAYS]
    engine = indexed(tmp_path, date=written, due=written)
    assert len(engine.snapshot.segments) > 1
    for name in ("date", "due"):
        assert found(engine, f"{name}:2021-03") == rows(DAYS, lambda day: day.month == 3)
        for day, text in zip(DAYS, written, strict=True):
            for typed in (day, f'"{text}"'):
                assert found(engine, f"{name}:{typed}") == rows(DAYS, day.__eq__)
                assert found(engine, f"{name}:>={typed}") == rows(DAYS, day.__le__)
    results = engine.search("item", sort="oldest")
    assert [DAYS[int(hit.id)] for hit in results.hits] == sorted(DAYS)
    (year,) = results.facets["year"]
    assert year.count == engine.search(f"item {year.filter}").total == len(DAYS)


@pytest.mark.parametrize(
    ("values", "query", "expected", "cause"),
    [
        (["1,250", "7"], "cell:>1000", [0], "1,250 is ambiguous"),
        (["1.250", "7"], "cell:>1000", [], "a point"),
        (["1.250", "0,5", "2,5", "3.5"], "cell:>1000", [0], "both ways"),
        ([1250, 7], "cell:>=1,250", [0], "1,250 is ambiguous"),
        (["03/04/2021", "24.03.2021"], "cell:2021-03", [0, 1], "month first"),
        (["2021-03-04", "2021-04-03"], "cell:03/04/2021", [0], "month first"),
    ],
)
def test_what_the_column_does_not_settle_gets_a_notice(tmp_path, values, query, expected, cause):
    hits, (notice, *_) = found(indexed(tmp_path, cell=values), query)
    assert hits == expected
    assert cause in notice


def test_stored_fractions_and_dates_with_full_stops_follow_no_other_way(tmp_path):
    engine = indexed(tmp_path, size=[1.125, "0,5", "2,5"], date=["03.04.2021", "03/24/2021", "03/04/2021"])
    assert found(engine, "size:<2") == ([0, 1], [])
    assert found(engine, "date:2021-04") == ([0], [])


def test_a_deleted_row_settles_nothing_and_whole_years_need_no_order(tmp_path):
    engine = indexed(tmp_path, date=["03/04/2021", "24/03/2021", *["2020"] * 20])
    assert found(engine, "date:2021-04") == ([0], [])
    delete_documents(tmp_path, ["1"])
    assert "ambiguous" in found(engine, "date:2021-04")[1][0]
    assert found(engine, "after:2020") == ([0], [])


def test_facet_filters_give_their_counts(tmp_path):
    engine = indexed(tmp_path, price=["1,250", "1,250", "1250", "$40", "40", "12,5"])
    for one in engine.search("item").facets["price"]:
        assert engine.search(f"item {one.filter}").total == one.count
