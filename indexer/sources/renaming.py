"""Recognises a document that has only changed its id, so that its grades and vectors can follow it."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterator
from dataclasses import dataclass
from pathlib import PurePosixPath

import numpy as np
from xxhash import xxh3_64_intdigest

from semplex.core.kernel import Array
from semplex.indexer.segments.content import FIRST_PASSAGE
from semplex.indexer.segments.revision import Difference, Rows
from semplex.indexer.segments.segment import Segment

MOST_HOLDERS = 20  # a passage that more new documents have is boilerplate, and tells nothing

_MESSAGE_KEY = re.compile(r"#[0-9a-f]{16}$")


@dataclass(frozen=True, eq=False, slots=True)
class Version:
    segment: Segment
    row: int
    id: str
    passages: tuple[int, ...]  # a hash of each

    @property
    def path(self) -> PurePosixPath:
        return PurePosixPath(self.id)


def find_renames(difference: Difference) -> list[tuple[Version, Version]]:
    """Pairs of a vanished and a new document. The surer rules choose first."""
    if not (difference.counts[2] and any(len(rows) for _, rows in difference.arrived)):
        return []
    olds, news = _versions(difference.vanished), _versions(difference.arrived)
    pairs: list[tuple[Version, Version]] = []

    def pair(old: Version, new: Version) -> None:
        pairs.append((old, new))
        del olds[old], news[new]

    def pair_equal(old_key: Callable[[Version], Hashable], new_key: Callable[[Version], Hashable]) -> None:
        waiting = defaultdict(list)
        for new in reversed(news):
            waiting[new_key(new)].append(new)
        for old in list(olds):
            if (key := old_key(old)) and waiting[key]:
                pair(old, waiting[key].pop())

    for key in (_message, lambda one: (one.passages, one.id.rpartition("/")[2]), lambda one: one.passages):
        pair_equal(key, key)
    moves = {old.path.parent: new.path.parent for old, new in pairs if "/" in old.id + new.id}
    if moves:  # a file that was edited while its folder was renamed
        pair_equal(
            lambda old: (moves.get(old.path.parent), old.path.name),
            lambda new: (new.path.parent, new.path.name),
        )
    holders = defaultdict(list)
    for new in news:
        for passage in set(new.passages):
            holders[passage].append(new)
    for old in list(olds):
        sharing = (holders[passage] for passage in set(old.passages) if len(holders[passage]) <= MOST_HOLDERS)
        for new, shared in Counter(new for found in sharing for new in found if new in news).most_common(1):
            if 2 * shared > max(len(old.passages), len(new.passages)):
                pair(old, new)
    return pairs


def find_copies(vanished: Rows, staying: Rows) -> Iterator[tuple[str, str]]:
    """The id of each vanished document of which just one exact copy stays, and the copy's."""
    for old in _versions(vanished):
        size = _text_sizes(old.segment, np.array([old.row]))
        as_long = [(segment, rows[_text_sizes(segment, rows) == size]) for segment, rows in staying]
        copies = [new.id for new in _versions(as_long) if new.passages == old.passages]
        if old.passages and len(copies) == 1:
            yield old.id, copies[0]


def _text_sizes(segment: Segment, rows: Array) -> Array:
    starts, parts = segment.content.text.starts, segment.content.parts
    sizes: Array = starts[parts[rows + 1]] - starts[parts[rows] + FIRST_PASSAGE]
    return sizes


def _message(version: Version) -> str:
    """What a message's id has from its content. It tells apart messages with the same text, or with none."""
    return found[0] if (found := _MESSAGE_KEY.search(version.id)) else ""


def _versions(documents: Rows) -> dict[Version, None]:
    versions: dict[Version, None] = {}
    for segment, rows in documents:
        text, parts = segment.content.text, segment.content.parts
        columns = (
            rows.tolist(),
            segment.content.ids.take(rows),
            parts[rows].tolist(),
            parts[rows + 1].tolist(),
        )
        for row, id, first, end in zip(*columns, strict=True):
            passages = tuple(xxh3_64_intdigest(text[part].data) for part in range(first + FIRST_PASSAGE, end))
            versions[Version(segment, row, id, passages)] = None
    return versions
