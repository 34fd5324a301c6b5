import pytest

from semplex.indexer.text.analyser import Analyser
from semplex.search.parsing.words import split_words


def test_hyphens_and_identifiers_make_one_word():
    words = split_words("boundary-layer, os.path.join. Next", Analyser())
    assert [(word.form, word.pause) for word in words] == [
        ("boundary-layer", "."),
        ("os.path.join", ","),
        ("next", "."),
    ]


@pytest.mark.parametrize("text", ["Freud's theory", "Freud’s theory", "Freud 's theory", "FREUD'S THEORY"])
def test_a_possessive_is_the_same_however_it_is_typed(text):
    owner, owned = split_words(text, Analyser())
    assert (owner.form, owner.end, owner.is_possessive, owned.form) == ("freud", 5, True, "theory")


def test_an_initial_does_not_end_a_sentence():
    assert [word.pause for word in split_words("by J. Backus", Analyser())] == [".", "", ""]
