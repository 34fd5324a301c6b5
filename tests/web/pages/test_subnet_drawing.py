from itertools import pairwise

from hypothesis import given
from hypothesis import strategies as st

from semplex.indexer.text.analyser import Analyser
from semplex.search.expansion.paths import Expansion
from semplex.search.subnet import Node
from semplex.web.pages.subnet_drawing import draw_subnet


def node(text, parent):
    return Node(text, 0, 0, "unit", parent, "", (text,), (), "topic")


@given(st.lists(st.tuples(st.integers(1, 60), st.integers(0, 99)), min_size=1, max_size=30))
def test_the_nodes_of_any_tree_fit_and_never_overlap(shape):
    nodes = [node("w" * size, pick % n if n else None) for n, (size, pick) in enumerate(shape)]
    drawing = draw_subnet(nodes, [], Analyser())
    assert len(drawing.boxes) + drawing.nodes_left_out == len(nodes)
    assert all(box.x + box.width < drawing.width and 0 < box.y < drawing.height for box in drawing.boxes)
    assert all(below.y - above.y > drawing.node_height for above, below in pairwise(drawing.boxes))


def test_an_expansion_is_joined_to_each_end_of_its_path():
    paths = {"lift": ("wings", "lift", "stall"), "flap": ("wings", "flap")}
    expansions = [Expansion(concept, 0.5, path, (concept,), {}) for concept, path in paths.items()]
    drawing = draw_subnet([node("wing", None), node("stall", 0)], expansions, Analyser())
    assert {dot.label: len(dot.edges) for dot in drawing.dots} == {"lift": 2, "flap": 1}
