"""The formats that matches are exported in."""

import json
from collections.abc import Callable, Iterator
from typing import NamedTuple

from semplex.core.errors import SemplexError, TooLargeError
from semplex.corpora.writers import bibtex, ris, table
from semplex.corpora.writers.record import Record
from semplex.search.results import Results

LONGEST_TEXT = 20_000  # bytes of a document that is exported whole; a spreadsheet's cell holds 32,767


class Format(NamedTuple):
    label: str
    suffix: str
    media_type: str


FORMATS = {
    "csv": Format("CSV", ".csv", "text/csv"),
    "bibtex": Format("BibTeX", ".bib", "application/x-bibtex"),
    "ris": Format("RIS", ".ris", "application/x-research-info-systems"),
    "json": Format("JSON", ".json", "application/json"),
}
_WRITERS = {"csv": table.write, "bibtex": bibtex.write, "ris": ris.write}


def all_matches(search: Callable[[int], Results], most: int | None = None) -> Results:
    """`search` takes the number of hits. Give it a pinned engine."""
    results = search(1)
    if most is not None and results.matches > most:
        raise TooLargeError(
            f"The search has {results.matches:,} matches, and {most:,} can be downloaded. "
            "Narrow it, or use `semplex search --format`."
        )
    return search(results.matches) if results.matches > 1 else results


def export(results: Results, format: str, *, file_urls: bool = True) -> str:
    """The hits of `results` that are matches, as `csv`, `bibtex`, `ris` or `json`."""
    if format not in FORMATS:
        raise SemplexError(f"There is no format {format!r:.40}. Choose one of {', '.join(FORMATS)}.")
    records = list(_records(results, file_urls))
    if format in _WRITERS:
        return "".join(_WRITERS[format](records))
    report = results.to_json()
    hits = [
        {**hit, "url": record.url, "fields": record.fields, "text": record.text}
        for hit, record in zip(report["hits"], records, strict=False)
    ]
    return json.dumps({**report, "hits": hits}) + "\n"


def _records(results: Results, file_urls: bool) -> Iterator[Record]:
    for hit in results.hits[: results.matches_shown]:
        url, fields = hit.url, hit.fields
        if not file_urls and url.startswith("file:"):
            url, fields = "", {name: value for name, value in fields.items() if name != "url"}
        yield Record(hit.id, hit.title, hit.text(LONGEST_TEXT), url, fields, hit.score, hit.snippet)
