"""Corrects the spelling of a query's plain words, and leaves its operators as typed."""

from semplex.indexer.snapshot import Snapshot
from semplex.search.operators.reading import Reading
from semplex.search.spelling import correct

MOST_STRETCHES = 12  # of plain words between operators, that are corrected


def respell(query: str, reading: Reading, snapshot: Snapshot) -> str | None:
    """The corrected query, or None if nothing changes."""
    corrected = query
    for start, end in reversed(reading.loose[:MOST_STRETCHES]):
        if correction := correct(query[start:end], snapshot):
            corrected = corrected[:start] + correction.text + corrected[end:]
    return None if corrected == query else corrected
