"""Signs in quotes."""

import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from semplex.indexer import add_documents
from semplex.search.engine import MODES, Engine
from semplex.search.operators.literals import Literal

FILLER = "\n\n".join(["Here x is 1, and x stays 1 for a long while. " * 20] * 4)
RECORDS = [
    {"_id": "go", "text": f"{FILLER}\n\n{'Déjà vu. ' * 60}Then write x := 1 to declare it."},
    {"_id": "tight", "text": "X:=1;"},
    {"_id": "longer", "text": "max := 1, x := 10 and x = 1"},
    {"_id": "c", "title": "The -> operator", "text": "Follow node->next along."},
    {"_id": "prose", "text": "The node, next to an arrow. Hello world"},
    {"_id": "halves", "title": "Ends in -", "text": "> begins so"},
]


@pytest.fixture(scope="module")
def engine(tmp_path_factory):
    folder = tmp_path_factory.mktemp("signs")
    add_documents(folder, RECORDS)
    return Engine.open(folder)


@pytest.mark.parametrize("mode", MODES)
@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ('":="', "go longer tight"),
        ('"x := 1"', "go tight"),
        ('"->"', "c"),
        ('"node->next"', "c"),
        ('+node -"->"', "prose"),
        ('"->" OR arrow', "c prose"),
        ('":=" declare', "go longer tight"),
        ('":=" AND declare', "go"),
        ('title:"->"', "c"),
        ('"node next"', "c prose"),
        ('"hello, world."', "prose"),
    ],
)
def test_signs_in_quotes_must_be_in_the_text(engine, mode, query, expected, default_model):
    results = engine.search(query, mode=mode)
    assert (sorted(hit.id for hit in results.hits), results.notices) == (expected.split(), [])
    assert results.total == len(results.hits)


@pytest.mark.parametrize(
    ("query", "expected", "cause"),
    [
        ('"node => next"', "c prose", "without its signs"),
        ('"arrow => follow"', "c prose", "its words"),
        ('"<=>"', "", "No document"),
        ('path:go "<=>"', "", "No document"),
        ('arrow "<=>"', "prose", "No document"),
    ],
)
def test_signs_that_no_document_has_are_dropped_with_a_notice(engine, query, expected, cause):
    results = engine.search(query, mode="keyword")
    assert sorted(hit.id for hit in results.hits) == expected.split()
    assert cause in results.notices[0]


@pytest.mark.parametrize("mode", MODES)
@pytest.mark.parametrize("text", [":=", "x := 1"])
def test_the_passage_and_the_marks_are_on_the_match(engine, mode, text):
    results = engine.search(f'"{text}"', mode=mode)
    (hit,) = (hit for hit in results.hits if hit.id == "go")
    assert text in [hit.snippet[start:end] for start, end in hit.marks]
    assert text in [hit.passage.text[start:end] for start, end in results.marks(hit.passage.text)]


@given(
    st.lists(st.sampled_from([*"xXéÉ1_:=→ \n\u00a0", ":=", "x:=", "........"]), max_size=40).map("".join),
    st.sampled_from([(":=", ":="), ("x := 1", r"\bx\s*:=\s*1\b"), ("é x=", r"\bé\s+x\s*="), ("→", "→")]),
)
def test_the_scan_finds_what_a_regular_expression_does(text, wanted):
    typed, pattern = wanted
    assert Literal.of(typed).spans(text) == [one.span() for one in re.finditer(pattern, text, re.IGNORECASE)]
