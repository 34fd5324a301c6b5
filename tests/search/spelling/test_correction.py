import itertools
import random
import runpy
from functools import cache
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from semplex.core.strings import encode
from semplex.indexer import add_documents, delete_documents
from semplex.indexer.snapshot import Snapshot
from semplex.search.searcher import Searcher
from semplex.search.spelling import channel, correct, correction
from semplex.search.spelling.lexicon import code_points


@pytest.fixture(scope="module")
def snapshot(sample_index):
    return Snapshot.open(sample_index)


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("photosynthsis", "photosynthesis"),
        ("does a  Helicotper hover?", "does a  Helicopter hover?"),
        ("EARTHQAUKE", "EARTHQUAKE"),
        ('"boundry layer" +turblence', '"boundary layer" +turbulence'),
        ("mercurry orbit", "mercury orbit"),
    ],
)
def test_a_typo_is_corrected_in_place(snapshot, typed, meant):
    assert correct(typed, snapshot).text == meant


def test_each_change_is_listed_once(snapshot):
    assert correct("mercurry or mercurry", snapshot).changes == [("mercurry", "mercury")]


@pytest.mark.parametrize(
    "text",
    [
        *(
            "mercurry_orbit",
            "os.mercurry",
            "mercurry2",
            "-mercurry",
            "--mercurry",
            "src/mercurry",
            "mercurry()",
        ),
        *("merCurry", "the MERCURRY", "mercurr*", "12345", "snu", ""),
        *("xqzvwk", "asdfghjkl", "blorptastic", "水星轨道"),
        *("plant", "orbitings", "glaciered", "trust", "plane", "wine"),
    ],
)
def test_identifiers_nonsense_and_real_words_are_left_alone(snapshot, text):
    assert correct(text, snapshot) is None


def test_a_rare_word_of_the_index_is_never_corrected(engine_of):
    engine = engine_of({"typo": "accomodation"} | {f"d{n}": "accommodation" for n in range(200)})
    assert correct("accomodation", engine.snapshot) is None
    assert [hit.id for hit in engine.search("accomodation").hits] == ["typo"]


def test_nonsense_gets_no_results(engine_of):
    engine = engine_of({"a": "Gliders soar.", "b": "Wings stall."})
    assert engine.search("xqzvwk blorptastic").hits == []


def test_the_other_words_choose_between_corrections(engine_of):
    texts = ["stationery envelopes"] * 20 + ["stationary satellites"] * 20
    snapshot = engine_of({f"d{n}": text for n, text in enumerate(texts)}).snapshot
    assert correct("stationory envelopes", snapshot).text == "stationery envelopes"
    assert correct("stationory satellites", snapshot).text == "stationary satellites"


@pytest.mark.parametrize("more", ["", "A frame has a header."])
@pytest.mark.parametrize("word", ["dataframe", "dataframes"])
def test_a_compound_is_no_typo_of_a_word_that_looks_like_it(engine_of, more, word):
    engine = engine_of({"a": "Datagrams carry data, and a datagram is small. " * 500, "b": more})
    assert correct(word, engine.snapshot) is None
    assert correct("datagrms", engine.snapshot).text == "datagrams"


def test_a_plain_slip_is_corrected_in_a_small_collection(engine_of):
    engine = engine_of({"a": "Risotto with saffron, butter and parmesan.", "b": "Stir the rice well."})
    results = engine.search("safron")
    assert (results.corrected, [hit.id for hit in results.hits]) == ("saffron", ["a"])


def test_words_of_deleted_documents_are_not_offered(tmp_path):
    records = [{"id": n, "text": "gliders soar over the hills " * 9} for n in range(9)]
    add_documents(tmp_path, [*records, {"id": "gone", "text": "chrysanthemum " * 3}])
    assert correct("chrysanthemmum", Snapshot.open(tmp_path)).text == "chrysanthemum"
    delete_documents(tmp_path, ["gone"])
    assert correct("chrysanthemmum", Snapshot.open(tmp_path)) is None


def test_a_long_query_costs_a_bounded_number_of_look_ups(snapshot, monkeypatch):
    asked = []
    monkeypatch.setattr(correction, "candidates", lambda word, *_: asked.append(word) or [])
    correct(" ".join(map("".join, itertools.product("qxzj", repeat=5))), snapshot)
    assert len(asked) == correction.MOST_UNKNOWN_WORDS


@given(st.text())
def test_any_text_can_be_checked(snapshot, text):
    found = correct(text, snapshot)
    assert found is None or all(typed in text for typed, _ in found.changes)


def slow_cost(typed, meant):
    def kind(letter):
        return channel.CLASSES[ord(letter)]

    @cache
    def cost(one, other):
        ways = [] if one or other else [0]
        if one:
            slip = channel.DOUBLING if one[-2:] == 2 * one[-1] else channel.COSTS[kind(one[-1]), -1]
            ways.append(cost(one[:-1], other) + slip)
        if other:
            slip = channel.DOUBLING if other[-2:] == 2 * other[-1] else channel.COSTS[kind(other[-1]), -2]
            ways.append(cost(one, other[:-1]) + slip)
        if one and other:
            slip = (one[-1] != other[-1]) * channel.COSTS[kind(other[-1]), kind(one[-1])]
            ways.append(cost(one[:-1], other[:-1]) + slip)
        for size, slip in ((2, channel.TRANSPOSITION), (3, channel.DISTANT_SWAP)):
            if min(len(one), len(other)) >= size and one[-size:] == other[-size:][::-1]:
                ways.append(cost(one[:-size], other[:-size]) + slip)
        return min(ways)

    return cost(typed, meant) + channel.FIRST_LETTER * (typed[0] != meant[0])


def test_the_pruned_scan_finds_what_recursion_does():
    rng, limit = random.Random(0), 12.0
    words = ["".join(rng.choices("aestд", k=rng.randint(3, 6))) for _ in range(200)]
    letters = code_points(encode(words))
    sets = channel.letter_sets(letters.values, letters.starts)
    for typed in words[:15]:
        points = np.array(list(map(ord, typed)), np.int32)
        found = dict(
            zip(*channel.near_words(points, letters.values, letters.starts, sets, limit), strict=True)
        )
        assert found == {n: cost for n, word in enumerate(words) if (cost := slow_cost(typed, word)) <= limit}


def test_most_common_misspellings_are_put_right(data, tmp_path):
    benchmark = runpy.run_path(str(Path(__file__).parents[3] / "benchmarks" / "spelling.py"))
    snapshot = benchmark["indexed"](data / "linked" / "wikispeedia.jsonl.gz", tmp_path)
    searcher, pairs = Searcher(snapshot), list(benchmark["typos"](snapshot).items())[::4]
    outcomes = [benchmark["outcome"](wrong, rights, searcher) for wrong, rights in pairs]
    assert outcomes.count("right") >= 0.85 * len(outcomes)
