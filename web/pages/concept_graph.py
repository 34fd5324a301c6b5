"""Lays out a concept's neighbourhood: neighbours on a ring, labels outside it, edges inside.

Every label has a row of its own on its side of the ring, so labels cannot overlap in any font.
"""

import math
import unicodedata
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations
from typing import NamedTuple

from semplex.search.exploring.reports import ConceptReport, Neighbour

type Point = tuple[float, float]
type Pair = tuple[int, int]  # places among the neighbours

FONT_SIZE = 14  # as in explore.css; all lengths are pixels
LINE_HEIGHT = 17
LABEL_GAP = 13
HUB_LINES, HUB_PADDING = 3, 9
FEWEST_ROWS = 3  # room for the hub
RING_REACH = 0.97  # of a half ellipse's height; at 1 the two halves would meet
CHORD_PULL = 0.3  # how far an edge between neighbours bends towards the hub
CHORDS_PER_NEIGHBOUR = 2  # the cheapest; all of them would make a hairball
THINNEST, THICKEST = 0.5, 4.0
DOT_RADII = {"unit": 4, "class": 5.5, "system": 7}


class Frame(NamedTuple):
    name: str
    width: int
    sides: tuple[int, ...]  # 1 is right of the hub, and -1 left
    hub_x: int
    hub_width: int  # at most
    radius: int
    row_height: int


FRAMES = (Frame("wide", 700, (1, -1), 350, 150, 165, 52), Frame("narrow", 340, (1,), 56, 108, 104, 34))


@dataclass(frozen=True)
class Node:
    neighbour: Neighbour
    x: float
    y: float
    radius: float
    side: int
    label: str
    label_x: float
    spoke: str  # an SVG path, as are the chords
    thickness: float
    chords: list[str]  # all its edges to other neighbours


@dataclass(frozen=True)
class Drawing:
    frame: Frame
    height: float
    hub_lines: list[tuple[str, float]]  # each with its y
    hub_width: float
    hub_height: float
    nodes: list[Node]  # clockwise
    chords: list[str]  # those that always show


def draw(report: ConceptReport, frame: Frame) -> Drawing:
    """The picture of what `Engine.concept` reports."""
    neighbours = report["neighbours"]
    costs: dict[Pair, float] = {
        (edge["ends"][0], edge["ends"][1]): edge["cost"] for edge in report["neighbour_edges"]
    }
    strongest = _strongest(costs, len(neighbours))
    rows = math.ceil(len(neighbours) / len(frame.sides))
    height = max(rows, FEWEST_ROWS) * frame.row_height
    hub = (frame.hub_x, height / 2)
    points = dict(zip(_order(strongest, len(neighbours)), _ring(frame, hub, len(neighbours)), strict=True))
    chords = {pair: _chord(points[pair[0]], points[pair[1]], hub) for pair in costs}
    nodes = [
        _node(neighbours[place], point, hub, frame, [chords[pair] for pair in chords if place in pair])
        for place, point in points.items()
    ]
    lines = _wrap(report["concept"], frame.hub_width - HUB_PADDING)
    top = hub[1] - (len(lines) - 1) * LINE_HEIGHT / 2
    return Drawing(
        frame,
        height,
        [(line, top + number * LINE_HEIGHT) for number, line in enumerate(lines)],
        min(max(map(_width, lines)) + 2 * HUB_PADDING, frame.hub_width),
        len(lines) * LINE_HEIGHT + 2 * HUB_PADDING,
        nodes,
        [chords[pair] for pair in strongest],
    )


def _strongest(costs: Mapping[Pair, float], count: int) -> list[Pair]:
    cheapest_first = sorted(costs, key=costs.__getitem__)
    own = ([pair for pair in cheapest_first if place in pair] for place in range(count))
    return sorted({pair for pairs in own for pair in pairs[:CHORDS_PER_NEIGHBOUR]})


def _order(pairs: Sequence[Pair], count: int) -> list[int]:
    """The neighbours, swapped until no swap brings joined ones closer: each topic then has an arc."""
    slots = list(range(count))

    def length() -> int:
        return sum(abs(slots[one] - slots[other]) for one, other in pairs)

    shortest, before = length(), math.inf
    while shortest < before:
        before = shortest
        for one, other in combinations(range(count), 2):
            slots[one], slots[other] = slots[other], slots[one]
            if length() < shortest:
                shortest = length()
            else:
                slots[one], slots[other] = slots[other], slots[one]
    return sorted(range(count), key=slots.__getitem__)


def _ring(frame: Frame, hub: Point, count: int) -> list[Point]:
    """Clockwise from the top, in evenly spaced rows."""
    points = []
    for number, side in enumerate(frame.sides):
        rows = len(range(number, count, len(frame.sides)))
        for row in range(rows):
            drop = side * (row - (rows - 1) / 2) * frame.row_height
            reach = frame.radius * math.sqrt(1 - (RING_REACH * drop / hub[1]) ** 2)
            points.append((round(hub[0] + side * reach, 1), hub[1] + drop))
    return points


def _chord(one: Point, other: Point, hub: Point) -> str:
    x, y = ((a + b) / 2 * (1 - CHORD_PULL) + c * CHORD_PULL for a, b, c in zip(one, other, hub, strict=True))
    return f"M{one[0]} {one[1]}Q{x:.0f} {y:.0f} {other[0]} {other[1]}"


def _node(neighbour: Neighbour, point: Point, hub: Point, frame: Frame, chords: list[str]) -> Node:
    x, y = point
    side = 1 if x > hub[0] else -1
    label_x = round(x + side * LABEL_GAP, 1)
    label = _shorten(neighbour["concept"], frame.width - label_x if side == 1 else label_x)
    thickness = round(THINNEST + (THICKEST - THINNEST) * (1 - neighbour["cost"]) ** 2, 2)
    spoke = f"M{hub[0]} {hub[1]}L{x} {y}"
    return Node(
        neighbour, x, y, DOT_RADII[neighbour["stratum"]], side, label, label_x, spoke, thickness, chords
    )


def _wrap(text: str, room: float) -> list[str]:
    first, *words = text.split(" ")
    lines = [first]
    for word in words:
        if len(lines) == HUB_LINES or _width(f"{lines[-1]} {word}") <= room:
            lines[-1] += f" {word}"
        else:
            lines.append(word)
    return [_shorten(line, room) for line in lines]


def _shorten(text: str, room: float) -> str:
    if _width(text) <= room:
        return text
    while _width(f"{text}…") > room:
        text = text[:-1]
    return f"{text.rstrip()}…"


def _width(text: str) -> float:
    """An estimate that errs on the wide side, for the reader's font is unknown."""
    return round(FONT_SIZE * sum(map(_ems, text)), 1)


def _ems(character: str) -> float:
    if character in "mwMW…" or unicodedata.east_asian_width(character) in "WF":
        return 1.0
    if character in "fijlrtI .,-'":
        return 0.36
    return 0.76 if character.isupper() else 0.62
