"""Loads what searching needs before anybody waits for it."""

from semplex.search import Engine
from semplex.search.engine import MODES

WARMING_CHARACTERS = 100
MISSPELT = "mispeltword"  # the first unknown word makes spelling count the index's words


def warm(engine: Engine) -> None:
    """Search for the opening of a stored document, since a query without hits leaves most kernels unused.

    That also loads the model, and the words for spelling and completion.
    """
    engine = engine.pinned()
    snapshot = engine.snapshot
    if not snapshot.document_count:
        return
    segment, row = snapshot.locate(int(snapshot.live.argmax()))
    document = segment.content.document(row, slice(1))
    opening = " ".join([document.title, *(passage.text for passage in document.passages)])
    for mode in MODES:
        engine.search(opening[:WARMING_CHARACTERS], mode=mode).to_json()
    engine.search(MISSPELT)
    engine.complete(MISSPELT[:2])
