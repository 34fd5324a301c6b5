import pytest

from semplex.indexer.text.analyser import Analyser
from semplex.search.subnet import parse_subnet


def kept(text):
    return " ".join(node.text for node in parse_subnet(text, Analyser(), None)).lower()


@pytest.mark.parametrize(
    "opening",
    [
        "I am interested in papers on",
        "I'd like to find articles describing",
        "find all discussions of",
        "List all articles dealing with",
        "What articles exist which deal with",
        "what information is available on",
        "has anyone investigated",
        "COULD YOU PLEASE GIVE ME ARTICLES ABOUT",
        "what is",
        "tell me about",
    ],
)
def test_a_request_is_in_no_node(opening):
    assert kept(f"{opening} cosmic rays") == "cosmic rays"


@pytest.mark.parametrize(
    ("text", "subject"),
    [
        ("paper chromatography", "paper chromatography"),
        ("find command", "find command"),
        ("what is the find command", "find command"),
        ("interest rates", "interest rates"),
        ("list comprehension", "list comprehension"),
        ("papers on information retrieval", "information retrieval"),
        ("articles of confederation", "articles confederation"),
        ("how do I list all files", "list files"),
        ("why we need bees", "need bees"),
        ("nevada board of doctors", "nevada board doctors"),
        ("explain plan", "explain plan"),
        ("storing data on tape", "storing data tape"),
    ],
)
def test_a_subject_that_looks_like_a_request_is_kept(text, subject):
    assert kept(text) == subject
