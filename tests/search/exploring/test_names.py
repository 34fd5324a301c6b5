import pytest

from semplex.indexer.text.analyser import Analyser
from semplex.search.exploring.names import complete_name, is_citation, is_fragment, is_longer_form
from semplex.search.exploring.quotations import Quotation, usual_name


def quotations(*texts):
    return [Quotation(*text.split("|")) for text in texts]


@pytest.mark.parametrize(
    ("texts", "expected"),
    [
        (["at Canary |Wharf| now", "to Canary |Wharf|.", "the |Wharf| is"], "Canary Wharf"),
        (
            ["a Karneval der |Kulturen|.", "the Karneval der |Kulturen|,", "Haus der |Kulturen|"],
            "Karneval der Kulturen",
        ),
        (["the |Tennis Court| Oath was", "a |Tennis Court| Oath."], "Tennis Court Oath"),
        (["Unlike |fish|, they", "Unlike |fish|, we", "a |fish| swims"], "fish"),
        (["in the |nest|.", "to the |nest|,", "of the |nest|;"], "nest"),
        (["a large |nest|."] * 3, "nest"),
    ],
)
def test_a_name_is_completed_by_words_that_different_quotations_agree_on(texts, expected):
    assert usual_name(complete_name(quotations(*texts), Analyser("english"))) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("rice (O. |sativa|) is", True),
        ("in Caxias do |Sul| and", True),
        ("forms of pu-|erh| tea", True),
        ("the |Ross| Sea", True),
        ("Napoleon |Bonaparte| was", True),
        ("he won. At |Marengo| he", False),
        ("with the |army| of Italy", False),
    ],
)
def test_a_piece_of_a_longer_name_is_a_fragment(text, expected):
    assert is_fragment(quotations(text), "Napoleon") == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("pests (|Jahn| et al. 2001)", True),
        ("as |Zohary| and Hopf (2000) say", True),
        ("in 1948. (Fred |Halliday|) The", True),
        ("for two oboes, |RV| 537", True),
        ("by |Darwin| and Wallace in 1858", False),
        ("when |Apollo| 11 landed", False),
        ("its hair (|mane|) is", False),
    ],
)
def test_cited_authors_and_catalogue_marks_are_citations(text, expected):
    assert is_citation(quotations(text)) == expected


def test_only_a_proper_name_has_longer_forms():
    assert is_longer_form("Sir Winston Churchill", "Winston Churchill")
    assert not is_longer_form("Berlin Wall", "Berlin")
    assert not is_longer_form("Bengal tiger", "tiger")
