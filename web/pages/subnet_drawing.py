"""Lays out a query's subnet as an indented tree, with its expansions in a column beside it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice

from semplex.indexer.text.analyser import Analyser, words
from semplex.search.expansion.paths import Expansion
from semplex.search.subnet import Node

MOST_NODES = 10
WIDTH, EXPANSIONS_X = 360, 232
NODE_ROW, EXPANSION_ROW = 54, 24
MARGIN, INDENT, DEEPEST_INDENT = 10, 20, 4
NODE_HEIGHT, NODE_PADDING, NODE_RIGHTMOST = 26, 10, 190
CHARACTER_WIDTH = 7.2  # a generous mean, at the size that subnet.css gives to labels
LONGEST_EXPANSION = 18  # characters


@dataclass(frozen=True)
class Box:
    """A node. `x` is its left edge and `y` its middle."""

    node: Node
    label: str
    x: float
    y: float
    width: float
    edge: str  # an SVG path from its parent; empty for the root


@dataclass(frozen=True)
class Dot:
    expansion: Expansion
    label: str
    x: float
    y: float
    edges: list[str]  # SVG paths from the nodes at the ends of its path


@dataclass(frozen=True)
class Drawing:
    boxes: list[Box]
    dots: list[Dot]
    height: float
    nodes_left_out: int
    width: float = WIDTH
    node_height: float = NODE_HEIGHT


def draw_subnet(nodes: Sequence[Node], expansions: Sequence[Expansion], analyser: Analyser) -> Drawing:
    """Each node gets a row below its parent's, so no two overlap, whatever the tree."""
    rows = list(islice(_descend(nodes, None, 0), MOST_NODES))
    height = max(len(rows) * NODE_ROW, len(expansions) * EXPANSION_ROW)
    boxes: dict[int | None, Box] = {}
    for row, (number, depth) in enumerate(rows):
        node = nodes[number]
        boxes[number] = _box(node, depth, _middle(row, len(rows), NODE_ROW, height), boxes.get(node.parent))
    sources = [(one, _sources(one, list(boxes.values()), analyser)) for one in expansions]
    sources.sort(key=lambda pair: sum(box.y for box in pair[1]) / (len(pair[1]) or 1))  # fewer crossings
    dots = [
        _dot(one, _middle(row, len(sources), EXPANSION_ROW, height), ends)
        for row, (one, ends) in enumerate(sources)
    ]
    return Drawing(list(boxes.values()), dots, height, len(nodes) - len(rows))


def _descend(nodes: Sequence[Node], parent: int | None, depth: int) -> Iterator[tuple[int, int]]:
    """The place and depth of each node below `parent`, depth first."""
    for number, node in enumerate(nodes):
        if node.parent == parent:
            yield number, depth
            yield from _descend(nodes, number, depth + 1)


def _middle(row: int, rows: int, row_height: int, height: int) -> float:
    return height / 2 + (row - (rows - 1) / 2) * row_height


def _box(node: Node, depth: int, y: float, parent: Box | None) -> Box:
    x = MARGIN + INDENT * min(depth, DEEPEST_INDENT)
    label = _shortened(node.text, int((NODE_RIGHTMOST - x - 2 * NODE_PADDING) / CHARACTER_WIDTH))
    edge = f"M{parent.x + INDENT / 2} {parent.y}V{y}H{x}" if parent else ""
    return Box(node, label, x, y, round(len(label) * CHARACTER_WIDTH + 2 * NODE_PADDING), edge)


def _sources(expansion: Expansion, boxes: list[Box], analyser: Analyser) -> list[Box]:
    """The nodes where its path begins and, if it leads back into the query, ends."""
    ends = {expansion.path[0], expansion.path[-1]} - {expansion.concept}
    terms = [{analyser.terms(word)[0] for word in words(end)} for end in ends]
    return [box for box in boxes if any(one <= set(box.node.terms) for one in terms)]


def _dot(expansion: Expansion, y: float, sources: list[Box]) -> Dot:
    edges = []
    for box in sources:
        start = box.x + box.width
        bend = (start + EXPANSIONS_X) / 2
        edges.append(f"M{start} {box.y}C{bend} {box.y} {bend} {y} {EXPANSIONS_X} {y}")
    return Dot(expansion, _shortened(expansion.concept, LONGEST_EXPANSION), EXPANSIONS_X, y, edges)


def _shortened(text: str, most: int) -> str:
    return text if len(text) <= most else text[: most - 1].rstrip() + "…"
