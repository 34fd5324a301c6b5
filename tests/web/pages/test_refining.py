"""Whole words while typing, the order of results, and the sample's dates."""

import re

import pytest

from semplex.search import Engine
from semplex.web.app import create_app
from semplex.web.unfinished import finish_last_word


def test_a_whole_word_is_not_replaced_by_a_longer_one(engine_of):
    titles = ["Neural network", "Vitamin absorption", "Planets", "Planetshine", "Items", "os.pathsep os.path"]
    records = [{"_id": title, "title": title, "text": f"{title}. " * 5} for title in titles]
    rare = [{"_id": f"n{n}", "text": f"net{'abcdefgh'[n % 8]}{'abcdefgh'[n // 8]} " * 3} for n in range(40)]
    engine = engine_of([*records, *rare, {"_id": "net", "text": "A net."}])
    for whole in ("neural net", "net", "vitamin a", "planet", "IT", "os.path"):
        assert finish_last_word(engine, whole) == whole
    assert finish_last_word(engine, "neural netw") == "neural network"
    assert finish_last_word(engine, "os.paths") == "os.pathsep"


@pytest.mark.parametrize(
    ("dates", "is_shown"),
    [
        (["", ""], False),
        (["2020-05"], False),
        (["2020-05", "2020-05"], False),
        (["2020-05"] * 12, False),
        (["2020-05", "2020-06"], True),
        (["2020-05"] * 11 + ["2020-06"], True),
        (["2019", "2020"], True),
    ],
)
def test_the_order_is_offered_only_if_dates_differ(engine_of, dates, is_shown):
    records = [{"_id": str(n), "text": "A wing.", "date": date} for n, date in enumerate(dates)]
    engine = engine_of([*records, {"_id": "other", "text": "Sand.", "date": "1999"}], knowledge=False)
    assert ("sort-newest" in create_app(engine).test_client().get("/?q=wing").text) == is_shown


def test_the_samples_dates_are_years_that_its_articles_state(sample_index):
    engine = Engine.open(sample_index)
    hits = engine.search("after:1000", 64, sort="oldest").hits
    assert len({hit.id.partition("/")[0] for hit in hits}) == 4
    for hit in hits:
        text = " ".join(passage.text for passage in engine.document(hit.id).passages)
        assert hit.fields["date"] in re.findall(r"\d+", text)
        assert hit.fields["event"]


def test_the_sample_says_which_the_red_planet_is(sample_index):
    assert [hit.id for hit in Engine.open(sample_index).search('"red planet"').hits] == ["astronomy/mars.md"]
