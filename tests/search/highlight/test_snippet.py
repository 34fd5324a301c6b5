import pytest
from hypothesis import given
from hypothesis import strategies as st

from semplex.indexer.text.analyser import Analyser
from semplex.search.highlight.marks import Marker
from semplex.search.highlight.snippet import cut_snippet

FILLER = "Nothing much happens in this sentence. "
PIECES = ["wing ", "Wings. ", "swing ", "🙂 ", "\n\n", "語。", FILLER, "long " * 70, "z" * 400 + " "]


def marked(snippet, marks):
    return [snippet[start:end] for start, end in marks]


@pytest.mark.parametrize(
    ("text", "query", "expected"),
    [
        ("A cat, a category and Cats.", "cat", ["cat", "Cats"]),
        ("🙂 İİ ﬁne Straße Œuvre", "oeuvre strasse", ["Straße", "Œuvre"]),
        ("Un cafe\u0301 noir", "café", ["cafe\u0301"]),
        ("यह किताब अच्छी है", "किताब", ["किताब"]),
        ("Use C++ or C.", "c++", ["C++"]),
        ("The wing of the plane", "the wing", ["wing"]),
    ],
)
def test_marks_sit_on_whole_words_in_any_script(engine_of, text, query, expected):
    results = engine_of({"a": text}).search(query, mode="keyword")
    assert marked(results.hits[0].snippet, results.hits[0].marks) == expected
    assert marked(text, results.marks(text)) == expected


def test_marks_in_text_without_spaces_cover_the_query(engine_of):
    (hit,) = engine_of({"a": "我们明天去图书馆"}).search("图书馆", mode="keyword").hits
    assert "".join(marked(hit.snippet, hit.marks)) == "图书馆"


@pytest.mark.parametrize("mode", ["keyword", "full"])
def test_the_snippet_is_where_most_of_the_query_is(engine_of, mode):
    text = "\n\n".join(["A walrus.", *[FILLER * 20] * 6, "The walrus met a narwhal.", FILLER * 20])
    hit = engine_of({"a": text, "b": FILLER}).search("walrus narwhal", mode=mode).hits[0]
    assert "The walrus met a narwhal." in hit.snippet
    assert hit.passage_number > 0


def test_a_match_in_the_title_alone_shows_the_start_of_the_text(engine_of):
    (hit,) = engine_of([{"id": "a", "title": "Walrus", "text": "It has tusks."}]).search("walrus").hits
    assert (hit.snippet, hit.marks) == ("It has tusks.", [])


@given(st.lists(st.sampled_from(PIECES), max_size=20))
def test_a_snippet_is_short_and_shows_a_match_if_there_is_one(pieces):
    snippet = cut_snippet("".join(pieces), Marker({"wing": 1.0}, Analyser()))
    assert len(snippet.text) <= 320
    assert set(marked(snippet.text, snippet.marks)) <= {"wing", "Wings"}
    assert bool(snippet.marks) == bool({"wing ", "Wings. "} & set(pieces))


@pytest.mark.parametrize(
    "sentence",
    ["Dr. J. Smith built a wing.", "Some parts, e.g. the wing, bend.", "Lee et al. tested a wing."],
)
@pytest.mark.parametrize("before", [FILLER, 'He said "stop." '])
def test_a_snippet_starts_where_its_sentence_does(before, sentence):
    assert cut_snippet(before + sentence, Marker({"wing": 1.0}, Analyser())).text == sentence
