"""The expected attributes are model-labelled."""

import json
import shutil
from contextlib import suppress
from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from semplex.core.errors import SemplexError
from semplex.indexer import update_index
from semplex.indexer.text.analyser import words
from semplex.search import Engine
from semplex.search.exploring.glossary import UnknownConceptError


@pytest.fixture(scope="module")
def articles(sample_index):
    return Engine.open(sample_index)


def names(entries):
    return [entry["concept"] for entry in entries]


def flatten(tree):
    return [name for branch in tree for name in (branch["concept"], *flatten(branch["children"]))]


@pytest.mark.parametrize(
    ("typed", "written", "expected"),
    [
        ("albert einstein", "Albert Einstein", {"photoelectric effect", "Brownian motion"}),
        ("dna", "DNA", {"double helix", "nucleotides"}),
        ("JUPITER", "Jupiter", {"Great Red Spot", "Galilean moons"}),
        ("the universe", "universe", {"Big Bang", "galaxies"}),
        ("brazil", "Brazil", {"São Paulo", "Rio de Janeiro"}),
    ],
)
def test_a_concept_and_its_attributes_are_named_as_written(encyclopedia, typed, written, expected):
    report = encyclopedia.concept(typed)
    assert report["concept"] == written
    assert expected <= set(names(report["attributes"]))
    assert sorted(flatten(report["tree"])) == sorted(names(report["attributes"]))


def test_simplexes_hold_the_concept_and_their_documents_hold_them_in_order(articles):
    def terms(text):
        return [articles.snapshot.analyser.terms(word)[0] for word in words(text)]

    report = articles.concept("water")
    assert report["simplexes"]
    assert report["intersecting"]
    for simplex in report["simplexes"] + report["intersecting"]:
        assert ("water" in simplex["keywords"]) == ("shared" not in simplex)
        for example in simplex["examples"]:
            document = articles.document(example["id"])
            text = iter(terms(" ".join([document.title, *(passage.text for passage in document.passages)])))
            assert all(term in text for term in terms(" ".join(simplex["keywords"])))
    for other in report["intersecting"]:
        assert {*other["shared"]} == {*other["keywords"]} & {
            *report["simplexes"][other["simplex"]]["keywords"]
        }


def test_a_deleted_document_is_shown_nowhere_and_an_added_one_is(sample, tmp_path):
    folder = shutil.copytree(sample / "articles", tmp_path / "articles")
    update_index(tmp_path / "index", [folder], vectors=False)
    engine = Engine.open(tmp_path / "index")
    assert "flight/stall.md" in json.dumps(engine.concept("wing"))
    (folder / "flight" / "stall.md").unlink()
    (folder / "kite.md").write_text("# Kite\n\nA kite is a wing on a line. The wing makes lift.\n")
    update_index(tmp_path / "index", vectors=False)
    after = json.dumps(engine.concept("wing", k=50))
    assert "flight/stall.md" not in after
    assert "kite.md" in after


def test_a_path_follows_edges_from_one_end_to_the_other(articles):
    knowledge, analyser = articles.snapshot.knowledge, articles.snapshot.analyser
    report = articles.concept_path("wing", "galaxy")
    path = knowledge.find([[analyser.terms(word)[0] for word in words(name)] for name in report["path"]])
    assert (report["path"][0], report["path"][-1]) == (report["from"], report["to"])
    assert len(report["edges"]) == len(path) - 1
    for one, other in pairwise(path):
        assert other in knowledge.semnet.neighbours[one] or one in knowledge.semnet.neighbours[other]


@pytest.mark.parametrize(
    ("typed", "meant"),
    [("boundry layer", "boundary layer"), ("turbu", "turbulen"), ("glider xyzzy", "glider")],
)
def test_an_unknown_name_gets_suggestions_that_are_concepts(articles, typed, meant):
    with pytest.raises(UnknownConceptError) as caught:
        articles.concept(typed)
    assert caught.value.suggestions[0].startswith(meant)
    assert all(articles.concept(name)["documents"] for name in caught.value.suggestions)


@given(st.text(st.characters() | st.sampled_from(["\udc80", " ", "-"])) | st.sampled_from(["the", "wing of"]))
def test_any_name_gets_an_answer_or_a_message(articles, name):
    with suppress(SemplexError):
        assert articles.concept(name)["concept"]


def test_boilerplate_is_neither_a_leading_concept_nor_an_attribute(sample, engine_of):
    footer = (
        "\n\nCopyright Acme Holdings. Acme grants a licence; the licence gives no warranty. Contact Acme."
    )
    paths = sorted((sample / "articles").rglob("*.md"))
    engine = engine_of({path.stem: path.read_text() + footer for path in paths}, vectors=False)
    shown = names(engine.concepts(20)["concepts"]) + names(engine.concept("wing")["attributes"])
    assert len(shown) == 30
    assert set(words(footer)).isdisjoint(words(" ".join(shown)))


def test_leading_concepts_cover_the_subjects_without_repeating_a_word(articles):
    leading = names(articles.concepts(15)["concepts"])
    assert {"wing", "Earth", "molecule"} <= set(leading)
    assert len(words(" ".join(leading))) == len(set(words(" ".join(leading))))


@pytest.mark.parametrize("records", [[{"_id": "a", "title": "Wing, wing"}], {"a": "wing lift", "b": "wing"}])
def test_a_tiny_collection_has_concepts_with_nothing_around_them(engine_of, records):
    engine = engine_of(records, vectors=False)
    assert engine.concept("wing")["attributes"] == []
    assert engine.concepts()["concepts"] == []


def test_an_index_without_knowledge_says_how_to_get_it(engine_of):
    with pytest.raises(SemplexError, match="no-knowledge"):
        engine_of({"a": "wing wing"}, knowledge=False, vectors=False).concept("wing")
