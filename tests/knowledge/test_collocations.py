import random

import pytest


@pytest.fixture
def concepts_in(engine_of):
    """The multi-word concepts found when each phrase stands amid random words."""

    def find(phrases):
        choose = random.Random(0).choices
        filler = [f"w{one}{other}x" for one in "bcdfghjklm" for other in "bcdfghjklm"]
        texts = [" ".join([*choose(filler, k=8), phrase, *choose(filler, k=8)]) for phrase in phrases]
        knowledge = engine_of(dict(enumerate(texts))).snapshot.knowledge
        labels = map(knowledge.label, range(len(knowledge.concepts)))
        return {label for label in labels if " " in label and not set(label.split()) & set(filler)}

    return find


def test_words_that_keep_together_are_a_concept_in_their_usual_spelling(concepts_in):
    assert concepts_in(["shock waves"] * 6 + ["shock wave"] * 2) == {"shock waves"}


def test_of_may_stand_inside_a_concept_but_not_at_its_ends(concepts_in):
    assert concepts_in(["of angle of attack of"] * 8) == {"angle of attack"}


def test_a_run_that_only_occurs_within_a_longer_one_is_no_concept(concepts_in):
    assert concepts_in(["support vector machine"] * 8) == {"support vector machine"}


@pytest.mark.parametrize("phrase", ["shock, wave", "shock. Wave", "shock\n\nwave", "shock and wave"])
def test_a_concept_does_not_cross_a_break(concepts_in, phrase):
    assert concepts_in([phrase] * 8) == set()


def test_two_mentions_are_too_few(concepts_in):
    assert concepts_in(["shock wave"] * 2 + ["heat flux"] * 3) == {"heat flux"}
