"""What the pages call a document."""

from semplex.core.strings import ABSENT
from semplex.search import Engine
from semplex.search.highlight.snippet import ELLIPSIS

LONGEST_OPENING = 70  # characters


def label(engine: Engine, title: str, id: str) -> str:
    """Its title, or else its first words, or else its id."""
    return title.strip() or stored_label(engine, id) or f"Document {id}"


def stored_label(engine: Engine, id: str) -> str:
    """The same from the index, and empty if that lacks the document."""
    snapshot = engine.snapshot
    if (document := snapshot.find_one(id)) == ABSENT:
        return ""
    segment, row = snapshot.locate(document)
    stored = segment.content.document(row, slice(1))
    return stored.title.strip() or _opening("".join(one.text for one in stored.passages)) or f"Document {id}"


def _opening(text: str) -> str:
    text = " ".join(text.split())
    if len(text) <= LONGEST_OPENING:
        return text
    return (text[: LONGEST_OPENING + 1].rpartition(" ")[0] or text[:LONGEST_OPENING]) + f" {ELLIPSIS}"
