"""Lays topics out as tiles: area follows the number of documents, and alike topics are neighbours."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import accumulate

from semplex.search.topics.report import Topic, TopicsReport

SHAPE = 1.7  # the best width of a tile, in heights
FEW_TILES = 7
LINE, CHARACTER, PADDING = 19, 8.5, 22  # pixels


@dataclass(frozen=True)
class Frame:
    """In pixels. The page stretches a map to the width that it has."""

    name: str
    width: float
    tile_area: float  # on average
    least_area: float  # that a label needs


FRAMES = (Frame("wide", 1020, 21_000, 12_500), Frame("narrow", 340, 14_000, 10_000))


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
    areas = [max(frame.tile_area * topic["documents"] / mean, frame.least_area) for topic in topics]
    height = max(sum(areas) / frame.width, 2 * frame.least_area**0.5 * min(len(topics) / 3, 1), 5 * LINE)
    across, down = 100 / frame.width, 100 / height
    tiles = [
        Tile(
            topic,
            Box(box.x * across, box.y * down, box.width * across, box.height * down),
            _has_room(topic, box),
        )
        for topic, box in zip(topics, divide(Box(0, 0, frame.width, height), areas), strict=True)
    ]
    return TopicMap(frame.name, round(height), tiles)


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


def _has_room(topic: Topic, box: Box) -> bool:
    label_lines = 1 + len(topic["label"]) * CHARACTER * 1.2 // max(box.width - PADDING, 1)
    return box.height - PADDING >= (label_lines + 3) * LINE
