import random
from itertools import combinations

import pytest

from semplex.web.pages.concept_graph import FRAMES, draw


def report(names, pairs):
    return {
        "concept": "hub",
        "neighbours": [{"concept": name, "stratum": "unit", "cost": 0.3} for name in names],
        "neighbour_edges": [{"ends": list(pair), "cost": 0.3} for pair in pairs],
    }


@pytest.mark.parametrize("frame", FRAMES)
@pytest.mark.parametrize("count", range(15))
def test_every_neighbour_has_a_row_of_its_own_inside_the_frame(frame, count):
    chance = random.Random(count)
    names = [f"{number} {'W' * chance.randrange(60)}" for number in range(count)]
    pairs = [pair for pair in combinations(range(count), 2) if chance.random() < 0.3]
    drawing = draw(report(names, pairs), frame)
    assert sorted(node.neighbour["concept"] for node in drawing.nodes) == sorted(names)
    assert sum(len(node.chords) for node in drawing.nodes) == 2 * len(pairs)
    for node in drawing.nodes:
        assert 0 < node.y < drawing.height
        assert 0 <= node.label_x + node.side * 14 * node.label.count("W") <= frame.width
    for one, other in combinations(drawing.nodes, 2):
        assert one.side != other.side or abs(one.y - other.y) >= 30


def test_joined_neighbours_stand_together():
    nodes = draw(report("ababab", [(0, 2), (2, 4), (0, 4), (1, 3), (3, 5), (1, 5)]), FRAMES[0]).nodes
    assert "".join(node.label for node in nodes) in ("aaabbb", "bbbaaa")
