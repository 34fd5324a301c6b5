"""The expected concepts are model-labelled: what one would accept for each sense."""

from itertools import pairwise

import pytest

from semplex.search import Engine

SENSES = [
    {
        "mercury orbit": "planet perihelion sun eccentricity rotation",
        "mercury poisoning": "toxic hg cinnabar vapor compounds",
    },
    {
        "bank river": "valley flood water lake flow mouth",
        "bank loans": "financial finance interest debt currency investment",
    },
    {
        "cell membrane": "phospholipids organelles bilayer proteins permeability",
        "cell battery": "volts voltage current recharge lithium",
    },
    {
        "apple fruit": "tree cultivars seeds cider juice orchard",
        "apple computer": "macintosh mac jobs gui intel imac",
    },
    {
        "java island": "indonesia sumatra indonesian archipelago coast",
        "java programming": "c++ c# oriented syntax microsystems",
    },
    {
        "rock band": "punk music metal sabbath guitar",
        "rock mineral": "igneous quartz feldspar mica metamorphic",
    },
    {
        "star galaxy": "milky stellar spiral galactic cluster",
        "star film": "movie episode television director picture",
    },
    {
        "bat wings": "mammals microbats megabats chiroptera flying",
        "bat cricket": "batsman wicket innings bowler bowl",
    },
    {
        "virus infection": "viral disease hiv influenza symptoms",
        "virus software": "user computer windows microsoft operating",
    },
    {
        "organ music": "bach organist choral piano instruments",
        "organ transplant": "kidney liver donor surgery surgeon",
    },
]


@pytest.mark.parametrize("senses", SENSES, ids=lambda senses: next(iter(senses)).split()[0])
def test_a_word_is_expanded_only_in_the_sense_that_the_query_supports(encyclopedia, senses):
    for query in senses:
        expansions = [set(expansion.concept.split()) for expansion in encyclopedia.search(query).expansions]
        for other, concepts in senses.items():
            fitting = sum(not words.isdisjoint(concepts.split()) for words in expansions)
            assert fitting >= 3 if other == query else fitting == 0, (query, expansions)


def test_an_expansion_carries_a_path_of_edges_from_the_query_and_weighs_less_than_it(sample_index):
    engine = Engine.open(sample_index)
    knowledge = engine.snapshot.knowledge
    edges = {
        frozenset(map(knowledge.label, pair))
        for pair in zip(knowledge.semnet.neighbours.rows, knowledge.semnet.neighbours.values, strict=True)
    }
    expansions = engine.search("wing stall").expansions
    assert expansions
    for expansion in expansions:
        assert expansion.path[0].startswith(("wing", "stall"))
        assert expansion.concept in expansion.path
        assert all(frozenset(pair) in edges for pair in pairwise(expansion.path))
        assert 0 < expansion.weight < 1
