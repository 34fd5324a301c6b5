import json
import random
from datetime import UTC, datetime, timedelta, timezone

import pytest

from semplex.core.errors import SemplexError
from semplex.indexer import update_index
from semplex.search import Engine
from semplex.search.engine import MODES
from semplex.search.operators.sorting import sorts_of

NUMBERS = [
    str,
    float,
    "{:,.2f}".format,
    "${:,.2f}".format,
    lambda number: f"{number:,.2f} €".replace(",", " "),
]
DAYS = ["%Y-%m-%d", "%d.%m.%Y", "%B %d, %Y", "%d %b %Y", "%d/%m/%Y"]


def ids(engine, query="item", k=1000, mode="keyword", **options):
    return [hit.id for hit in engine.search(query, k, mode, **options).hits]


def of_values(engine_of, values, field="value"):
    records = [{"_id": str(n), "text": "item", field: value} for n, value in enumerate(values)]
    return engine_of(records, vectors=False)


@pytest.fixture(scope="module")
def collection(tmp_path_factory, leave_tombstones):
    """An engine over two segments with deleted documents, and what each field's values mean, by id."""
    chance, folder = random.Random(1), tmp_path_factory.mktemp("sorted")
    meant, records = {"Unit Price": {}, "due": {}}, []
    for n in range(300):
        prices = [chance.randrange(-4, 20) * 312.5 for _ in range(chance.choice([0, 1, 1, 3]))]
        days = [datetime(2019, 12, 1) + timedelta(chance.randrange(60)) for _ in range(chance.randrange(3))]
        meant["Unit Price"][f"d{n}"], meant["due"][f"d{n}"] = prices, days
        records.append(
            {
                "_id": f"d{n}",
                "text": "item " * chance.randrange(1, 5) + "wing " * chance.randrange(4),
                "Unit Price": [chance.choice(NUMBERS)(one) for one in prices] or chance.choice([None, "n/a"]),
                "due": "; ".join(day.strftime(chance.choice(DAYS)) for day in days),
                "colour": chance.choice(["red", "green"]),
                "constant": 7,
                "links": [f"d{chance.randrange(40)}" for _ in range(4)],
            }
        )
    with pytest.MonkeyPatch.context() as patch:
        leave_tombstones(patch)
        patch.setattr("semplex.indexer.sources.ingest.SETTLING_SECONDS", 0)
        for part in (records[:250], records[10:]):
            (folder / "all.jsonl").write_text("\n".join(map(json.dumps, part)))
            update_index(folder / "index", [folder / "all.jsonl"], vectors=False)
    return Engine.open(folder / "index"), meant


@pytest.mark.parametrize("mode", MODES)
@pytest.mark.parametrize("query", ["item wing", "colour:red"])
@pytest.mark.parametrize("sign", ["", "-"])
@pytest.mark.parametrize("field", ["Unit Price", "due"])
def test_a_field_orders_all_pages_as_brute_force_does(collection, field, sign, query, mode):
    engine, values = collection[0], collection[1][field]
    hits, extreme = ids(engine, query, mode=mode), max if sign else min
    count = engine.search(query, mode=mode).matches
    hits, weak = hits[:count], hits[count:]
    expected = sorted(filter(values.get, hits), key=lambda id: extreme(values[id]), reverse=bool(sign))
    pages = [ids(engine, query, 70, mode, offset=at, sort=sign + field) for at in range(0, 350, 70)]
    assert [id for page in pages for id in page] == expected + [id for id in hits if not values[id]] + weak


@pytest.mark.parametrize("sort", ["erank", "-erank", "ERank"])
def test_erank_puts_the_highest_first(collection, sort):
    engine, _ = collection
    erank = {id: engine.explore_document(id, 1)["erank"] for id in ids(engine, "wing")}
    assert len(set(erank.values())) > 1
    assert ids(engine, "wing", sort=sort) == sorted(erank, key=erank.get, reverse=True)


@pytest.mark.parametrize("sort", ["-unit_price", "-UNIT  PRICE", " -unit-price", "-Ünitprice"])
def test_a_field_is_named_in_any_case_and_spacing(collection, sort):
    assert ids(collection[0], sort=sort) == ids(collection[0], sort="-Unit Price")


def test_the_listed_sorts_are_those_that_change_the_order(collection):
    engine, _ = collection
    sorts = sorts_of(engine.snapshot)
    assert [one.name for one in sorts] == ["relevance", "erank", "-due", "due", "-unit_price", "unit_price"]
    assert [one.label for one in sorts[2:5:2]] == ["Due, latest first", "Unit price, highest first"]
    assert len({tuple(ids(engine, sort=one.name)) for one in sorts}) == len(sorts)


@pytest.mark.parametrize(
    "ascending",
    [
        ["9,5", "1.250", "1.250,50", "20.000"],
        ["($40)", "-3", "0", "2e1", "20,00,000"],
        [2**62 + 1, 2**62 + 2, str(2**70), str(2**70 + 1)],
        ["1999-12-31", 2000, "2000-01-02", "March 2000", "2001"],
        [
            "2021-03-24",
            "March 24, 2021 12:30 AM",
            "2021-03-24 09:05",
            "24 Mar 2021 1pm",
            "2021-03-24T13:00:01Z",
        ],
    ],
)
def test_values_are_ordered_by_what_they_mean(engine_of, ascending):
    engine = of_values(engine_of, ascending[::-1])
    assert ids(engine, sort="value") == [str(n) for n in reversed(range(len(ascending)))]


def test_times_in_other_zones_are_ordered_as_moments(engine_of):
    chance, start = random.Random(2), datetime(2020, 2, 28, tzinfo=UTC)
    zones = [timezone(timedelta(minutes=30 * halves)) for halves in range(-22, 25)]
    moments = [(start + timedelta(minutes=chance.randrange(5000))).astimezone(zone) for zone in zones]
    engine = of_values(engine_of, [moment.isoformat() for moment in moments])
    assert ids(engine, sort="value") == [str(n) for n in sorted(range(len(zones)), key=moments.__getitem__)]


def test_the_year_is_that_of_the_date_where_no_field_has_the_name(engine_of):
    engine = of_values(engine_of, ["2001-01-01", None, "2001-06-01", "2003"], "date")
    assert ids(engine, sort="-year") == list("3021")
    assert ids(engine, sort="-date") == ids(engine, sort="newest") == list("3201")
    assert [one.name for one in sorts_of(engine.snapshot)] == ["relevance", "newest", "oldest", "trending"]


@pytest.mark.parametrize("field", ["relevance", "newest", "erank", "trending"])
def test_a_field_with_the_name_of_a_sort_is_reached_by_a_sign(engine_of, field):
    engine = of_values(engine_of, [2, 3, 1], field)
    assert [ids(engine, sort=one.name) for one in sorts_of(engine.snapshot)] == [
        list(order) for order in ("012", "102", "201")
    ]


@pytest.mark.parametrize("query", ["item", "zeppelin"])
@pytest.mark.parametrize(
    ("sort", "cause"),
    [
        ("weight", "no sort 'weight'"),
        ("-", "no sort '-'"),
        ("-colour", "text such as"),
        ("year", "has a date"),
    ],
)
def test_a_refused_sort_gets_its_cause_and_the_choices(collection, sort, cause, query):
    with pytest.raises(SemplexError, match=f"{cause}.*relevance, erank, -due, due"):
        collection[0].search(query, sort=sort)


def test_text_that_mentions_a_number_now_and_then_is_no_number_field(engine_of):
    engine = of_values(engine_of, ["1984", *(f"Book {letter}" for letter in "abcdefgh")])
    with pytest.raises(SemplexError, match="text such as 'Book"):
        engine.search("item", sort="value")


@pytest.mark.parametrize(
    ("links", "options", "cause"),
    [([], {}, "no links"), (["b"], {}, "no link is endorsed"), (["b"], {"knowledge": False}, "--knowledge")],
)
def test_erank_says_what_it_lacks(engine_of, links, options, cause):
    records = [{"_id": "a", "text": "item", "links": links}, {"_id": "b", "text": "item"}]
    engine = engine_of(records, vectors=False, **options)
    with pytest.raises(SemplexError, match=f"{cause}.*only be sorted by relevance"):
        engine.search("item", sort="erank")
    assert ids(engine, sort="newest") == ["a", "b"]


def test_an_empty_index_has_relevance_alone(tmp_path):
    (tmp_path / "notes").mkdir()
    update_index(tmp_path / "index", [tmp_path / "notes"], vectors=False)
    engine = Engine.open(tmp_path / "index")
    assert [one.name for one in sorts_of(engine.snapshot)] == ["relevance"]
    assert ids(engine, sort="oldest") == ids(engine, "cites:a") == []
    with pytest.raises(SemplexError, match="no links"):
        engine.search("item", sort="erank")
