"""The cross-encoder that suits an index. It is downloaded when it is first needed."""

import threading
from contextlib import suppress

from semplex.core.errors import SemplexError
from semplex.indexer.progress import Progress, no_progress
from semplex.indexer.snapshot import Snapshot
from semplex.indexer.vectors.hub import MULTILINGUAL_READER, READER, find_model, obtain_model
from semplex.indexer.vectors.reader import Reader, load_reader
from semplex.search.meaning.model import model_of
from semplex.search.searcher import Searcher

# Each has its own scale. Under a tenth of a collection's own questions stay below these log-odds.
LEAST_ANSWERS = {READER: -4.0, MULTILINGUAL_READER: -2.3}

_fetching = threading.Lock()


def reader_of(snapshot: Snapshot, progress: Progress = no_progress) -> Reader:
    """Raises a SemplexError if it is not on this machine and cannot be downloaded."""
    name = _name(snapshot)
    return load_reader(obtain_model(name, progress), LEAST_ANSWERS[name])


def reader_or_notice(searcher: Searcher) -> tuple[Reader | None, str]:
    """Neither, where the index can only rank by keywords."""
    try:
        return (reader_of(searcher.snapshot) if searcher.has_full_mode else None), ""
    except SemplexError as error:
        return None, f"These results are from full mode, as deep mode lacks its model. {error}"


def has_reader(snapshot: Snapshot) -> bool:
    """Makes no request."""
    return find_model(_name(snapshot)) is not None


def fetch_reader(snapshot: Snapshot) -> None:
    """Begins its download and returns, for a caller that cannot wait."""

    def fetch() -> None:
        with suppress(SemplexError):
            try:
                reader_of(snapshot)
            finally:
                _fetching.release()

    if _fetching.acquire(blocking=False):
        threading.Thread(target=fetch, daemon=True).start()


def _name(snapshot: Snapshot) -> str:
    """With a multilingual sentence model, the question may be in any language."""
    model = model_of(snapshot)
    is_needed = snapshot.manifest.settings.multilingual or (model and model.is_multilingual)
    return MULTILINGUAL_READER if is_needed else READER
