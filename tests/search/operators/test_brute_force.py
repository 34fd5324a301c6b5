"""Random queries over several segments with deletions, against sets worked out from the records."""

import json
import random
from collections import Counter
from unittest.mock import patch

import pytest

from semplex.indexer import update_index
from semplex.search import Engine

WORDS = ["wing", "wind", "window", "flow", "shock", "heat", "drag", "lift", "plate", "jet", "cone", "fin"]
AUTHORS = ["Ada Byron", "ada byron", "Émile Borel", 'Ada "Al" King', "Borel, K."]
MODES = ["keyword", "full"]


def random_record(chance, id):
    record = {
        "_id": id,
        "title": " ".join(chance.choices(WORDS, k=2)),
        "text": " ".join(chance.choices([*WORDS, "of", "the"], k=chance.randint(1, 7))),
        "author": chance.sample(AUTHORS, 2),
        "price": chance.randint(0, 30) / 2,
        "type": chance.choice(["memo", "report"]),
    }
    record["text"] += ["", "", " -> 2", " := 1"][len(record["text"]) % 4]
    return record | (
        {"date": f"{chance.randint(2008, 2014)}-0{chance.randint(1, 9)}"} if chance.random() < 0.8 else {}
    )


@pytest.fixture(scope="module")
def collection(tmp_path_factory):
    folder, chance, files = tmp_path_factory.mktemp("segments"), random.Random(0), {}
    for name, size in [("a", 500), ("b", 80), ("c", 12)]:
        files[name] = [random_record(chance, f"{name}/{number}") for number in range(size)]
        files["a"] = [record for record in files["a"] if chance.random() > 0.04]
        for file, records in files.items():
            (folder / f"{file}.jsonl").write_text("\n".join(map(json.dumps, records)))
        with (  # or deleted rows would not stay
            patch("semplex.indexer.segments.compaction.QUICK_BYTES", 0),
            patch("semplex.indexer.job.Supervisor.is_hurried", True),
        ):
            update_index(folder / "index", [folder / f"{file}.jsonl" for file in files])
    engine = Engine.open(folder / "index")
    assert len(engine.snapshot.segments) > 1
    assert not engine.snapshot.live.all()
    return engine, [record for records in files.values() for record in records]


def has(record, text):
    return any(f" {text}" in f" {record[part]} " for part in ("title", "text"))


def random_text(chance):
    one, other = chance.sample(WORDS, 2)
    return chance.choice(
        [
            (one, lambda record: has(record, f"{one} ")),
            (f"{one[:3]}*", lambda record: has(record, one[:3])),
            (f'"{one} {other}"', lambda record: has(record, f"{one} {other} ")),
            (f"“{one} of”", lambda record: has(record, f"{one} of ")),
        ]
    )


def random_filter(chance):
    word, year, price = chance.choice(WORDS), chance.randint(2008, 2014), chance.randint(1, 14)
    return chance.choice(
        [
            (f"title:{word}", lambda record: word in record["title"].split()),
            ("TYPE:Memo", lambda record: record["type"] == "memo"),
            ("path:/b/", lambda record: record["_id"].startswith("b/")),
            ("author:borel", lambda record: "Borel" in str(record["author"])),
            ('author:"borel emile"', lambda record: "Émile Borel" in record["author"]),
            (f"price:{price}", lambda record: record["price"] == price),
            (f"price:>{price}", lambda record: record["price"] > price),
            (f"price:1.5..{price + 1}", lambda record: 1.5 <= record["price"] <= price + 1),
            (f"date:2008..{year}", lambda record: record.get("date", "9")[:4] <= str(year)),
            (f"after:{year}-04", lambda record: record.get("date", "") > f"{year}-04"),
            (f"before:{year}", lambda record: record.get("date", "9") < str(year)),
        ]
    )


@pytest.mark.parametrize("mode", MODES)
def test_hits_are_the_records_that_pass_every_clause(collection, mode):
    (engine, records), chance, found = collection, random.Random(1), 0
    for _ in range(150):
        text, test = random_text(chance)
        query, expected = f"+{text}", list(filter(test, records))
        for _ in range(chance.randint(0, 3)):
            maker, sign = chance.choice([random_text, random_filter]), chance.choice("+-")
            texts, tests = zip(*(maker(chance) for _ in range(chance.randint(1, 2))), strict=True)
            query += f" {sign}{' OR '.join(texts)}"
            expected = [record for record in expected if any(one(record) for one in tests) == (sign == "+")]
        results = engine.search(query, 1000, mode)
        assert sorted(hit.id for hit in results.hits) == sorted(record["_id"] for record in expected), query
        assert results.total == len(expected)
        assert all(hit.score > 0 for hit in results.hits)
        assert [hit.id for hit in engine.search(query, 3, mode, offset=2).hits] == [
            hit.id for hit in results.hits[2:5]
        ]
        found += bool(expected)
    assert found > 75


def random_expression(chance, depth):
    """In brackets, unless it is one atom."""
    if not depth or chance.random() < 0.2:
        sign = chance.choice(["->", ":= 1"])
        signs = (f'"{sign}"', lambda record: sign in record["text"])
        return chance.choice([random_text(chance), random_text(chance), random_filter(chance), signs])
    (one, first), (other, second) = (random_expression(chance, depth - 1) for _ in range(2))
    return chance.choice(
        [
            (f"(({one}) OR {other})", lambda record: first(record) or second(record)),
            (f"({one} OR ({other}))", lambda record: first(record) or second(record)),
            (f"({one} OR NOT {other})", lambda record: first(record) or not second(record)),
            (f"({one} AND {other})", lambda record: first(record) and second(record)),
            (f"( {one} +{other} )", lambda record: first(record) and second(record)),
            (f"({one} NOT {other})", lambda record: first(record) and not second(record)),
            (f"(NOT {one} AND {other})", lambda record: not first(record) and second(record)),
            (f"(-{one} {other})", lambda record: not first(record) and second(record)),
        ]
    )


@pytest.mark.parametrize("mode", MODES)
def test_hits_are_the_records_that_satisfy_a_nested_expression(collection, mode):
    (engine, records), chance, found = collection, random.Random(3), 0
    for _ in range(200):
        (one, first), (other, second) = (random_expression(chance, 3) for _ in range(2))
        query, test = chance.choice(
            [
                (f"({one}) OR {other}", lambda a, b: a or b),
                (f"{one} AND {other}", lambda a, b: a and b),
                (f"+{one} NOT {other}", lambda a, b: a and not b),
            ]
        )
        expected = [record["_id"] for record in records if test(first(record), second(record))]
        results = engine.search(query, 1000, mode)
        if any("its words" in notice for notice in results.notices):
            assert not expected, query
            continue
        ids, scores = [hit.id for hit in results.hits], [hit.score for hit in results.hits]
        assert (sorted(ids), results.total) == (sorted(expected), len(expected)), query
        assert scores == sorted(filter(None, scores), reverse=True)
        assert [hit.id for hit in engine.search(query, 40, mode, offset=90).hits] == ids[90:130]
        found += bool(expected)
    assert found > 120


@pytest.mark.parametrize("mode", MODES)
def test_filters_bind_related_documents_too_and_list_when_alone(collection, mode):
    (engine, records), chance = collection, random.Random(2)
    for _ in range(40):
        text, test = random_filter(chance)
        passing = {record["_id"] for record in records if test(record)}
        assert {hit.id for hit in engine.search(text, 1000, mode).hits} == passing, text
        holding = {record["_id"] for record in records if has(record, "jet ")}
        assert (
            passing & holding <= {hit.id for hit in engine.search(f"jet {text}", 1000, mode).hits} <= passing
        )


def test_facets_count_all_hits_and_their_filters_select_them(collection):
    engine, records = collection
    facets = engine.search("jet", 1, "keyword").facets
    hits = [record for record in records if has(record, "jet ")]
    assert list(facets) == ["type", "year", "topic", "author"]
    assert {one.value: one.count for one in facets["year"]} == Counter(
        record["date"][:4] for record in hits if "date" in record
    )
    assert {one.value.lower(): one.count for one in facets["author"]} == Counter(
        name for record in hits for name in set(map(str.lower, record["author"]))
    )
    for values in facets.values():
        for one in values:
            assert engine.search(f"jet {one.filter}", 1, "keyword").total == one.count


@pytest.mark.parametrize("mode", MODES)
@pytest.mark.parametrize("sort", ["newest", "oldest"])
@pytest.mark.parametrize("query", ["jet fin", "type:memo"])
def test_sorting_orders_all_matches_by_date_with_the_undated_last(collection, mode, sort, query):
    engine, records = collection
    dates = {record["_id"]: record.get("date") for record in records}
    results = engine.search(query, 1000, mode)
    ids = [hit.id for hit in results.hits]
    ids, weak = ids[: results.matches], ids[results.matches :]
    expected = sorted(filter(dates.get, ids), key=dates.get, reverse=sort == "newest")
    pages = (engine.search(query, 70, mode, offset=offset, sort=sort) for offset in range(0, 700, 70))
    assert [hit.id for page in pages for hit in page.hits] == expected + [
        id for id in ids if not dates[id]
    ] + weak
