import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest
from hypothesis import given
from hypothesis import strategies as st

from semplex.indexer.text.analyser import STOP_MARK, Analyser, tokens
from semplex.knowledge.semnet import STRATA
from semplex.search import Engine
from semplex.search.subnet import canonical_form, parse_subnet

ANALYSER = Analyser()
PIECES = "what is the of in and papers on find Freud's using make x-ray os.path C++ 东京 , . ? 's n't -a"


def parse(text, knowledge=None):
    return parse_subnet(text, ANALYSER, knowledge)


def parents(nodes):
    return {node.text: None if node.parent is None else nodes[node.parent].text for node in nodes}


def assert_is_tree(text, nodes):
    assert [node.parent for node in nodes].count(None) == (1 if list(tokens(text)) else 0)
    done = 0
    for node in nodes:
        assert done <= node.start < node.end
        assert node.text == text[node.start : node.end]
        assert node.terms
        assert node.stratum in STRATA
        done, above = node.end, node
        for _ in nodes:
            above = above if above.parent is None else nodes[above.parent]
        assert (above.parent, above.relation) == (None, "")


@pytest.mark.parametrize(
    "text",
    ["What was Freud's theory on human development.", "what was the theory of Freud about human development"],
)
def test_the_freud_query_gives_the_tree_of_table_12(text):
    assert parents(parse(text)) == {"Freud": None, "theory": "Freud", "human development": "theory"}


def test_relation_words_label_edges():
    nodes = parse("analysis of circuits based on matrices using computers")
    assert [node.relation for node in nodes] == ["", "of", "based on", "using"]


def test_roles_tell_frames_and_actions_from_topics():
    assert [node.role for node in parse("what is the effect of caffeine")] == ["frame", "topic"]
    assert [node.role for node in parse("who invented the telephone")] == ["action", "topic"]
    assert [node.role for node in parse("the greenhouse effect in cities")] == ["topic", "topic"]


@pytest.mark.parametrize("text", ["the who", "to be or not to be", "what is", "papers about"])
def test_a_query_with_no_subject_keeps_its_words(text):
    kept = [node.text for node in parse(text)]
    assert kept == (["papers"] if "papers" in text else text.split())


def test_a_compound_and_its_paraphrase_share_a_form_that_other_orders_lack():
    form = canonical_form(parse("lung cancer treatment"))
    assert form == {frozenset({"lung", "cancer"}), frozenset({"cancer", "treatment"})}
    assert form == canonical_form(parse("papers on the treatment of lung cancer"))
    assert form != canonical_form(parse("cancer treatment for the lung"))


def test_other_languages_get_a_chain():
    nodes = parse_subnet("die Geschichte der Stadt Berlin", Analyser("german"), None)
    assert parents(nodes) == {"Geschichte": None, "Stadt": "Geschichte", "Berlin": "Stadt"}
    assert nodes[1].relation == "der"


def test_a_concept_of_the_collection_is_found_whole_and_keeps_its_stratum(sample_index):
    knowledge = Engine.open(sample_index).snapshot.knowledge
    checked = 0
    for concept in range(len(knowledge.concepts)):
        nodes = parse(knowledge.label(concept), knowledge)
        if [list(node.terms) for node in nodes] == [knowledge.terms(concept)]:
            assert nodes[0].concepts == (concept,)
            checked += nodes[0].stratum == STRATA[knowledge.semnet.strata[concept]]
    assert checked > 0.9 * len(knowledge.concepts)


@given(st.text() | st.lists(st.sampled_from(PIECES.split()), max_size=25).map(" ".join))
def test_any_text_gives_one_tree(text):
    assert_is_tree(text, parse(text))


@given(st.lists(st.sampled_from("the of in and using near heat flows make quickly Freud , .".split())))  # noqa: SIM905
def test_a_word_that_is_no_request_is_in_a_node_or_on_an_edge(words):
    nodes = parse(" ".join(words))
    kept = " ".join(f"{node.relation} {node.text}" for node in nodes).lower().split()
    for word in {word.lower() for word in words if word.isalpha()}:
        assert word in kept or ANALYSER.terms(word)[0][0] == STOP_MARK


def test_real_queries_give_trees(data):
    for file in (data / "queries").glob("*.txt"):
        for text in file.read_text(errors="replace").splitlines()[::10]:
            assert_is_tree(text, parse(text))


def test_threads_agree():
    texts = [f"what is the effect of {'very ' * number}high heat on steel" for number in range(40)] * 10
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(parse, texts)) == list(map(parse, texts))


def test_parsing_loads_no_scikit_learn():
    code = """
import sys
from semplex.indexer.text.analyser import Analyser
from semplex.search.subnet import parse_subnet
assert parse_subnet("the moons of Jupiter", Analyser(), None)
assert "sklearn" not in sys.modules
"""
    subprocess.run([sys.executable, "-P", "-c", code], check=True)
