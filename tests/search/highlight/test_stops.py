"""The passages of a document that hold what was typed."""

import pytest

from semplex.core.errors import SemplexError
from semplex.indexer import add_documents
from semplex.search import Engine

FILLER = " Sand drifts over dunes." * 45  # makes each text a passage
TEXTS = [
    "A large wing needs the number.",
    "It needs a large number of ribs.",
    "The colour of IT, and x := 1.",
    "Who is the pilot of it? Take x, 1 or 2.",
    "They heard The Who. Ribbons flew.",
]


@pytest.fixture(scope="module")
def engine(tmp_path_factory):
    index = tmp_path_factory.mktemp("stops") / "index"
    records = [{"id": "a", "title": "Glider", "text": [text + FILLER for text in TEXTS]}]
    add_documents(index, [*records, {"id": "b", "text": "A pilot wing."}], vectors=False)
    return Engine.open(index)


@pytest.mark.parametrize(
    ("query", "passages"),
    [
        ("large", [0, 1]),
        ('"needs a large number"', [1]),
        ('"needs a large number" pilot', [1, 3]),
        ('"large number" large', [0, 1]),
        ('"number large"', [0, 1]),  # no document has it, so its words are searched
        ('"pilot wing" OR colour', [2]),  # another document has it
        ('"x := 1"', [2]),
        ('"IT"', [2]),
        ("the who", [4]),
        ("color", [2]),
        ("ribb*", [4]),
        ("pilott", [3]),
        ('wing -"large ribs" -zebra', [0]),
        ("glider", []),
        ("", []),
        ("(" * 30 + "wing" + ")" * 30, [0]),
    ],
)
def test_the_stops_are_the_passages_with_a_match(engine, query, passages):
    stops = engine.search(query).stops("a")
    assert stops.passages == passages
    assert [number for number, text in enumerate(TEXTS) if stops.matches(text)] == passages


def test_a_phrase_is_one_match_and_outweighs_a_word(engine):
    stops = engine.search('wing ribs "needs a large number"').stops("a")
    _, (start, end) = max(stops.matches(TEXTS[1]))
    assert (stops.best, TEXTS[1][start:end]) == (1, "needs a large number")


def test_an_unknown_id_is_refused(engine):
    with pytest.raises(SemplexError, match="no document"):
        engine.search("wing").stops("c")
