from collections import defaultdict
from itertools import combinations

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from semplex.core.ragged import Ragged
from semplex.indexer import update_index
from semplex.knowledge import simplexes
from semplex.knowledge.sample import PARAGRAPH, SPACE, Sample
from semplex.knowledge.simplexes import LONGEST, find_simplexes, match, mine
from semplex.search import Engine

FIGURE_2 = ["abcd", "eghf", "bck", "cjk", "jki", "jif", "ifg"]  # Lin 2012
IDF = np.linspace(1, 3, 26, dtype=np.float32)
DOCUMENTS = st.lists(st.lists(st.text("abcde", max_size=9), min_size=1, max_size=3), min_size=1, max_size=6)


def coded(texts):
    return Ragged.of([[ord(letter) - ord("a") for letter in text] for text in texts])


def spelled(rows):
    return ["".join(chr(ord("a") + value) for value in rows[row]) for row in range(len(rows))]


def sample_of(documents):
    """Each document is a list of paragraphs, and each letter a keyword."""
    texts = [text for document in documents for text in document]
    gaps = np.array([SPACE if i else PARAGRAPH for text in texts for i in range(len(text))], np.uint8)
    homes = np.repeat(np.arange(len(documents), dtype=np.int32), list(map(len, documents)))
    return Sample(coded(texts), gaps, homes)


def mined(documents, threshold):
    sample = sample_of(documents)
    return spelled(mine(sample.keywords, sample.documents, threshold))


def faces(text):
    return {"".join(face) for size in range(2, LONGEST + 1) for face in combinations(text, size)}


def test_figure_2_has_two_maximal_tetrahedra_and_five_maximal_triangles():
    assert sorted(mined([[text] for text in FIGURE_2 * 2], 2)) == sorted(FIGURE_2)


def test_order_matters_and_adjacency_does_not():
    assert mined([["ab"], ["ba"]], 2) == []
    assert mined([["axb"], ["ayb"]], 2) == ["ab"]


def test_a_simplex_is_at_most_seven_keywords():
    assert sorted(mined([["abcdefgh"]] * 2, 2)) == sorted(map("".join, combinations("abcdefgh", 7)))


@given(DOCUMENTS, st.integers(1, 3))
def test_mining_equals_brute_force(documents, threshold):
    homes = defaultdict(set)
    for number, document in enumerate(documents):
        for face in set().union(*map(faces, document)):
            homes[face].add(number)
    frequent = {face for face in homes if len(homes[face]) >= threshold}
    covered = {face[:i] + face[i + 1 :] for face in frequent for i in range(len(face))}
    found = mined(documents, threshold)
    assert sorted(found) == sorted(frequent - covered)
    assert found == sorted(found, key=len, reverse=True)


@given(DOCUMENTS, st.lists(st.text("abcde", min_size=2, max_size=4), unique=True, max_size=40))
def test_matching_equals_brute_force(documents, known):
    found = match(coded(known), sample_of(documents), IDF)
    for number, document in enumerate(documents):
        held = set().union(*map(faces, document))
        assert sorted(found[number]) == [i for i, simplex in enumerate(known) if simplex in held]


def test_repeated_text_counts_once():
    assert spelled(find_simplexes(sample_of([["abcd"]] * 9 + [["xyz"], ["xwz"]]), IDF)) == ["xz"]


def test_too_many_candidates_raise_the_threshold(monkeypatch):
    monkeypatch.setattr(simplexes, "MOST_CANDIDATES", 10)
    assert mined([["abcdefg"]] * 2 + [["xy"]] * 4, 2) == ["xy"]


def test_cranfield_holds_the_laminar_boundary_layer(data, tmp_path):
    update_index(tmp_path, [data / "judged" / "cranfield"])
    knowledge = Engine.open(tmp_path).snapshot.knowledge
    face = tuple(knowledge.find([["laminar"], ["boundari"], ["layer"]]))
    assert any(face in combinations(knowledge.simplexes[i], 3) for i in knowledge.holders[face[0]])
    labels = {knowledge.label(concept) for concept in range(len(knowledge.concepts))}
    assert {"boundary layer", "angle of attack", "mach number"} <= labels


def test_too_many_sequences_raise_the_threshold(monkeypatch):
    monkeypatch.setattr("semplex.knowledge.simplexes.MOST_SEQUENCES", 2)
    paragraphs = [[0, 1]] * 4 + [[2, 3]] * 3 + [[4, 5]] * 2
    found = mine(Ragged.of(paragraphs), np.arange(len(paragraphs), dtype=np.int32), 2)
    assert sorted(found[row].tolist() for row in range(len(found))) == [[0, 1], [2, 3]]
