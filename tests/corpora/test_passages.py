import random

import pytest

from semplex.corpora.document import Passage
from semplex.corpora.passages import LONGEST_PARAGRAPH, Section, split_passages, split_sections

SENTENCE = "The boundary layer separates from the upper surface of the wing."  # 11 words


def texts(text):
    return [passage.text for passage in split_passages(text)]


@pytest.mark.parametrize("text", ["", "  ", "\n\r\n\t"])
def test_blank_text_has_no_passages(text):
    assert split_passages(text) == ()


def test_an_abstract_stays_one_passage():
    abstract = " ".join([SENTENCE] * 40)
    assert texts(abstract) == [abstract]


def test_paragraphs_are_separated_by_one_blank_line():
    assert texts("one\r\ntwo\r\n \r\n\r\n\r\nthree\r\rfour\n") == ["one\ntwo\n\nthree\n\nfour"]


def test_paragraphs_are_gathered_into_about_150_words():
    paragraph = " ".join([SENTENCE] * 4)
    passages = texts("\n\n".join([paragraph] * 40))
    assert "\n\n".join(passages).split("\n\n") == [paragraph] * 40
    assert all(120 <= len(passage.split()) <= 200 for passage in passages[:-1])


@pytest.mark.parametrize(
    ("sentence", "end"), [(SENTENCE + " ", "wing."), ("翼の上面で境界層が剥がれる。", "。")]
)
def test_a_long_paragraph_is_cut_at_sentence_ends(sentence, end):
    passages = texts(sentence * 500)
    assert len(passages) > 4
    assert all(passage.endswith(end) for passage in passages)


def test_text_without_sentence_ends_is_cut_between_words():
    assert {word for passage in texts("aileron " * 5000) for word in passage.split()} == {"aileron"}


def test_passages_never_span_sections():
    sections = [Section(["Lift", "up"], "Lift", "lift"), Section([]), Section(["back"], page=2)]
    assert split_sections(sections) == (Passage("Lift\n\nup", "Lift", "lift"), Passage("back", page=2))


@pytest.mark.parametrize("seed", range(30))
def test_any_text_is_kept_whole_in_bounded_passages(seed):
    rng = random.Random(seed)
    parts = ["a", "word ", ". ", "\n", "\n\n", "\r\n", " " * 700, "語" * 900, "x" * 4000]
    text = "".join(rng.choices(parts, [rng.random() ** 4 for _ in parts], k=200))
    passages = texts(text)
    assert "".join("".join(passages).split()) == "".join(text.split())
    assert all(0 < len(passage) < 1.2 * LONGEST_PARAGRAPH for passage in passages)
