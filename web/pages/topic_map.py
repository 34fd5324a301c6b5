"""Lays topics out as tiles: area follows the number of documents, and alike topics are neighbours."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import accumulate
from textwrap import wrap
from unicodedata import east_asian_width

from semplex.search.topics.report import Topic, TopicsReport

LINE, CHARACTER, PADDING = 19, 8.4, 24  # pixels
SHAPE = 1.7  # the best width of a tile, in heights
FEW_TILES = 5  # for so many, several cuts are tried
GROWTH, SHARED_GROWTH, MOST_TRIES = (
    1.1,
    1.02,
    40,
)  # of a tile that is too small for its label, and of the others


@dataclass(frozen=True)
class Frame:
    """In pixels. The page stretches a map to the width that it has, which is at least this one."""

    name: str
    width: float
    tile_area: float  # on average


FRAMES = (Frame("wide", 1000, 22_000), Frame("medium", 620, 17_000), Frame("narrow", 310, 12_000))


@dataclass(frozen=True)
class Box:
    x: float
    y: float
    width: float
    height: float


@dataclass(frozen=True)
class Tile:
    topic: Topic
    box: Box  # in hundredths of the map
    has_room: bool  # for more than its label and size


@dataclass(frozen=True)
class TopicMap:
    frame: str
    height: int
    tiles: list[Tile]


def draw_map(report: TopicsReport, frame: Frame) -> TopicMap:
    by_id = {topic["id"]: topic for topic in report["topics"]}
    topics = [by_id[id] for id in report["order"]]
    mean = sum(topic["documents"] for topic in topics) / len(topics)
    areas = [frame.tile_area * max(topic["documents"] / mean, 0.4) for topic in topics]
    for _ in range(MOST_TRIES):
        height = max(sum(areas) / frame.width, 7 * LINE)
        boxes = divide(Box(0, 0, frame.width, height), areas)
        spare = [spare_lines(topic["label"], box) for topic, box in zip(topics, boxes, strict=True)]
        if min(spare) >= 0:
            break
        areas = [
            area * (GROWTH if lines < 0 else SHARED_GROWTH) for area, lines in zip(areas, spare, strict=True)
        ]
    across, down = 100 / frame.width, 100 / height
    tiles = [
        Tile(topic, Box(box.x * across, box.y * down, box.width * across, box.height * down), lines >= 2)
        for topic, box, lines in zip(topics, boxes, spare, strict=True)
    ]
    return TopicMap(frame.name, round(height), tiles)


def spare_lines(label: str, box: Box) -> float:
    """Below the label and the line with the size. Negative if they do not fit, or a word would be cut."""
    letters = int((box.width - PADDING) / CHARACTER)
    text = "".join("ww " if east_asian_width(letter) == "W" else letter for letter in label)
    if letters < min(max(map(len, text.split()), default=1), 16):
        return -1
    return (box.height - PADDING) / LINE - len(wrap(text, letters)) - 1


def divide(box: Box, areas: list[float]) -> list[Box]:
    """Cuts the list and the box in two, again and again, near the middle and so that text fits best."""
    if len(areas) == 1:
        return [box]
    options = (
        [*divide(one, areas[:cut]), *divide(other, areas[cut:])] for cut, one, other in _cuts(box, areas)
    )
    return min(options, key=lambda boxes: sum(map(_awkwardness, boxes)))


def _cuts(box: Box, areas: list[float]) -> Iterator[tuple[int, Box, Box]]:
    """All are tried only where few tiles are left, since each multiplies the work."""
    shares = [total / sum(areas) for total in accumulate(areas[:-1])]
    is_small = len(areas) <= FEW_TILES
    for cut in sorted(range(len(shares)), key=lambda at: abs(shares[at] - 0.5))[: 2 if is_small else 1]:
        width, height, is_wide = (
            shares[cut] * box.width,
            shares[cut] * box.height,
            box.width > SHAPE * box.height,
        )
        if is_wide or is_small:
            yield cut + 1, replace(box, width=width), replace(box, x=box.x + width, width=box.width - width)
        if not is_wide or is_small:
            yield (
                cut + 1,
                replace(box, height=height),
                replace(box, y=box.y + height, height=box.height - height),
            )


def _awkwardness(box: Box) -> float:
    ratio = box.width / (SHAPE * box.height)
    return max(ratio, 1 / ratio) ** 2
