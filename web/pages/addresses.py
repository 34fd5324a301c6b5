"""The address of a passage. It carries the search that led there, and outlasts an edit of the document."""

import zlib
from urllib.parse import urlencode

from flask import request, url_for

from semplex.indexer.segments.content import FIRST_PASSAGE, Content
from semplex.indexer.snapshot import Snapshot

PLACE = ("id", "passage", "check", "part")  # the document page's own parameters


def passage_url(snapshot: Snapshot, id: str, number: int) -> str:
    """For a hit of the present request. The first passage has no anchor, so that the title stays in view."""
    segment, row = snapshot.locate(snapshot.find_one(id))
    if number >= segment.content.passage_count(row):
        return _url("document.page", [("id", id), *_search()])
    place = [("id", id), ("passage", str(number)), ("check", _checksum(segment.content, row, number))]
    return _url("document.page", [*place, *_search()]) + (f"#passage-{number}" if number else "")


def part_url(part: int) -> str:
    """Another part of the long document that the present request shows."""
    kept = [(name, value) for name, value in request.args.items(multi=True) if name != "part"]
    return _url("document.page", [*kept, ("part", str(part))])


def results_url() -> str:
    """The page of results from which the present request's document was opened."""
    return _url("search.page", _search())


def find_passage(content: Content, row: int, number: int, check: str) -> int | None:
    """The present number of the passage that an address means; None if it was changed or removed."""
    count = content.passage_count(row)
    if number < count and check in ("", _checksum(content, row, number)):
        return number
    same = (other for other in range(count if check else 0) if _checksum(content, row, other) == check)
    return min(same, key=lambda other: abs(other - number), default=None)


def _checksum(content: Content, row: int, number: int) -> str:
    return f"{zlib.crc32(content.text[content.parts[row] + FIRST_PASSAGE + number].data):08x}"


def _search() -> list[tuple[str, str]]:
    """Whatever parameters the search page was given, known here or not."""
    return [(name, value) for name, value in request.args.items(multi=True) if name not in PLACE]


def _url(endpoint: str, parameters: list[tuple[str, str]]) -> str:
    return url_for(endpoint) + (f"?{urlencode(parameters, safe='/:')}" if parameters else "")
