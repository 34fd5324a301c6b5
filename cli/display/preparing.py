"""Shows the download that deep mode's first search needs."""

from contextlib import suppress

from semplex.search import Engine, SemplexError
from semplex.search.answering.reader import has_reader, reader_of


def prepare_mode(engine: Engine, mode: str) -> None:
    """If it fails, the search itself says so."""
    if mode == "deep" and not has_reader(engine.snapshot):
        from semplex.cli.display.progress import showing_progress

        with suppress(SemplexError), showing_progress() as progress:
            reader_of(engine.snapshot, progress)
