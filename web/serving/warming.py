"""Loads what searching needs before anybody waits for it."""

from contextlib import suppress

from semplex.search import Engine, SemplexError
from semplex.search.answering.reader import has_reader, reader_of

WARMING_CHARACTERS = 100
MISSPELT = "mispeltword"  # the first unknown word makes spelling count the index's words


def warm(engine: Engine) -> None:
    """Search for the opening of a stored document, since a query without hits leaves most kernels unused.

    That also loads the models, and the words for spelling and completion.
    """
    engine = engine.pinned()
    snapshot = engine.snapshot
    if not snapshot.document_count:
        return
    segment, row = snapshot.locate(int(snapshot.live.argmax()))
    document = segment.content.document(row, slice(1))
    opening = " ".join([document.title, *(passage.text for passage in document.passages)])
    for mode in ("full", "keyword"):
        engine.search(opening[:WARMING_CHARACTERS], mode=mode, passages=2).to_json()
    if snapshot.manifest.model and has_reader(snapshot):
        with suppress(SemplexError):
            reader_of(snapshot)
    engine.search(MISSPELT)
    engine.complete(MISSPELT[:2])
