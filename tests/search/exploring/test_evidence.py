"""What exploring shows is borne out by sentences, and every title can be explored."""

import random
from itertools import pairwise

import pytest

from semplex.indexer.text.analyser import words

MONTHS = {"Jan", "Feb", "Apr", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec"}


def terms(engine, text):
    return [engine.snapshot.analyser.terms(word)[0] for word in words(text)]


def marked(engine, sentence):
    """After checking that the passage which it names has the sentence."""
    passage = engine.document(sentence["id"]).passages[sentence["passage"]]
    assert sentence["text"].strip("… ") in passage.text.replace("\n", " ")
    return [sentence["text"][start:end] for start, end in sentence["marks"]]


@pytest.mark.parametrize(
    "ends", [("coffee", "Napoleon"), ("World War I", "piano"), ("Hurricane Mitch", "Egypt")]
)
def test_each_step_of_a_path_has_a_sentence_with_both_its_ends(encyclopedia, ends):
    report = encyclopedia.concept_path(*ends)
    assert (report["path"][0], report["path"][-1]) == ends
    for pair, edge in zip(pairwise(report["path"]), report["edges"], strict=True):
        found = [terms(encyclopedia, text) for text in marked(encyclopedia, edge["sentence"])]
        assert sorted(found) == sorted(terms(encyclopedia, name) for name in pair)


def test_a_simplex_is_shown_as_a_phrase_of_its_sentence(encyclopedia):
    simplexes = (
        encyclopedia.concept("iron")["simplexes"] + encyclopedia.explore_document("Volcano")["simplexes"]
    )
    assert {"iron ore", "volcanic ash"} <= {simplex["phrase"] for simplex in simplexes}
    for simplex in simplexes:
        [text] = marked(encyclopedia, simplex["sentence"])
        remaining = iter(terms(encyclopedia, text))
        assert all(term in remaining for term in terms(encyclopedia, " ".join(simplex["keywords"])))
        assert text.lower() in simplex["phrase"].lower() or terms(encyclopedia, text) == terms(
            encyclopedia, simplex["phrase"]
        )


@pytest.mark.parametrize(
    ("name", "fewest"),
    [("hurricane", 30), ("tropical storm", 30), ("rainfall", 30), ("precipitation", 15), ("Egypt", 30)],
)
def test_tables_leave_no_debris(encyclopedia, name, fewest):
    report = encyclopedia.concept(name, 30)
    shown = [one["concept"] for one in report["attributes"] + report["neighbours"]]
    shown += [one["phrase"] for one in report["simplexes"] + report["intersecting"]]
    assert len(shown) > fewest
    assert [
        one for one in shown if "Storm path" in one or "Flag of" in one or MONTHS & set(one.split())
    ] == []


def test_every_title_is_a_concept_with_neighbours(encyclopedia):
    [segment] = encyclopedia.snapshot.segments
    titles = [segment.content.title(row) for row in range(len(segment))]
    for title in random.Random(0).sample([title for title in titles if " " in title], 25):
        report = encyclopedia.concept(title, 3)
        assert report["neighbours"], title


def test_an_attribute_is_looked_up_by_its_whole_name(encyclopedia):
    def headwords(tree):
        return [name for branch in tree for name in (branch["headword"], *headwords(branch["children"]))]

    assert "Theodore Judah" in headwords(encyclopedia.concept("transcontinental railroad")["tree"])
    assert [one["id"] for one in encyclopedia.concept("Theodore Judah")["documents"]] == [
        "First_Transcontinental_Railroad"
    ]


@pytest.mark.parametrize("name", ["Elizabeth I", "vitamin A", "Mercury (planet)"])
def test_a_name_may_end_in_a_letter_or_a_bracket(encyclopedia, name):
    assert encyclopedia.concept(name)["concept"].lower() == name.lower()
