"""The filter `topic:`, by a topic's id or by words of its label."""

import re

import numpy as np

from semplex.core.kernel import Array
from semplex.indexer.snapshot import Snapshot
from semplex.search.operators.columns import is_stored, key_of
from semplex.search.topics.points import layout_of

TOPIC, SPARE_NAME = "topic", "in-topic"  # the second is for collections that have such a field
_ID = re.compile(r"([0-9]{1,9})(?:-.*)?")  # what follows the id is only for the reader
_WORD = re.compile(r"[^\W_]+")


def is_topic_filter(snapshot: Snapshot, name: str) -> bool:
    return name in (TOPIC, SPARE_NAME) and not is_stored(snapshot, name)


def topic_name(snapshot: Snapshot) -> str:
    """Of the filter and of the facet."""
    return SPARE_NAME if is_stored(snapshot, TOPIC) else TOPIC


def topic_filter(snapshot: Snapshot, topic: int) -> str:
    """As in `topic:3-wings-drag`."""
    space = layout_of(snapshot).space
    words = _WORD.findall(space.names.label(topic).lower())
    return f"{topic_name(snapshot)}:{'-'.join([str(space.ids[topic]), *words])}"


def in_topic(snapshot: Snapshot, key: str) -> tuple[Array, list[str]]:
    """Marks the documents that pass the filter, and gives its notices."""
    if not ((snapshot.segments and snapshot.knowledge) or snapshot.topics):
        return np.zeros(len(snapshot.live), bool), ["The index has no topics. They need the knowledge stage."]
    layout, wanted = layout_of(snapshot), set(_WORD.findall(key))
    if id := _ID.fullmatch(key):
        chosen = np.flatnonzero(layout.space.ids == int(id[1])).tolist()
    else:
        words = (set(_WORD.findall(key_of(label))) for label in layout.labels)
        chosen = [topic for topic, own in enumerate(words) if wanted and wanted <= own]
    notices = [] if chosen else [f"There is no topic “{key:.200}”. Explore and `semplex topics` list them."]
    return np.isin(layout.topics, chosen), notices
