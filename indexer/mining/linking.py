"""Resolves the documents' links to document numbers, and builds the citation graph."""

import os
import unicodedata
from collections.abc import Iterator
from pathlib import Path, PurePosixPath
from urllib.parse import unquote, urlsplit

import numpy as np

from semplex.core.kernel import Array
from semplex.core.strings import ABSENT
from semplex.indexer.mining.mentions import find_mentions
from semplex.indexer.segments.segment import Segment
from semplex.indexer.snapshot import Snapshot
from semplex.indexer.sources.catalogue import UPLOADED
from semplex.indexer.sources.ingest import qualified
from semplex.knowledge.erank import CitationGraph

_DEFAULT_PAGES = ("", ".html", ".md", "/index.html", "/index.md", "/readme.md")
_UPLOAD = "[upload]"  # begins the address of one, by its name alone


def build_citation_graph(snapshot: Snapshot) -> CitationGraph:
    pairs = list(find_mentions(snapshot))
    hosts = np.full(len(snapshot.live), -1, np.int32)
    if any(len(segment.content.links.table) for segment in snapshot.segments):
        addresses = dict(_addresses(snapshot, hosts))
        for segment, base in snapshot:
            links = segment.content.links
            resolved = _resolve(links.table.tolist(), snapshot, addresses)[links.codes.values]
            _prefer_own_records(snapshot, segment, resolved)
            _join_uploads(snapshot, segment, resolved, addresses)
            is_kept = (resolved != ABSENT) & segment.live[links.codes.rows]
            pairs.append((links.codes.rows[is_kept] + base, resolved[is_kept]))
    sources, targets = map(np.concatenate, zip(*pairs, strict=True))
    min_cocitations = snapshot.manifest.settings.min_cocitations
    return CitationGraph.build(sources, targets, hosts, min_cocitations, int((~snapshot.live).sum()))


def _resolve(links: list[str], snapshot: Snapshot, addresses: dict[str, int]) -> Array:
    documents = snapshot.find(links)
    for i in np.flatnonzero(documents == ABSENT).tolist():
        documents[i] = _page_at(_canonical(links[i]), addresses)
    return documents


def _prefer_own_records(snapshot: Snapshot, segment: Segment, resolved: Array) -> None:
    """A record's link to id 2 means its own file's, also where that had to become `b.jsonl#2`."""
    links, files = (
        segment.content.links,
        {one.origin: one.id for one in snapshot.catalogue.entries if one.has_qualified},
    )
    origins = segment.content.origins[links.codes.rows]
    cells = np.flatnonzero(np.isin(origins, list(files)))
    targets = zip(links.table.take(links.codes.values[cells]), origins[cells].tolist(), strict=True)
    own = snapshot.find([qualified(id, files[origin]) for id, origin in targets])
    resolved[cells[own != ABSENT]] = own[own != ABSENT]


def _join_uploads(snapshot: Snapshot, segment: Segment, resolved: Array, addresses: dict[str, int]) -> None:
    """Uploads lose their folders, so one's link to a file means the upload of that name."""
    links = segment.content.links
    uploads = [entry.origin for entry in snapshot.catalogue.entries if entry.source == UPLOADED]
    cells = np.flatnonzero(np.isin(segment.content.origins[links.codes.rows], uploads) & (resolved == ABSENT))
    for cell, link in zip(cells.tolist(), links.table.take(links.codes.values[cells]), strict=True):
        if link.startswith("file:"):
            resolved[cell] = _page_at(_UPLOAD + PurePosixPath(_canonical(link)).name, addresses)


def _page_at(address: str, addresses: dict[str, int]) -> int:
    spellings = (address, *(address.lower() + page for page in _DEFAULT_PAGES))
    return next((addresses[key] for key in spellings if key in addresses), ABSENT)


def _addresses(snapshot: Snapshot, hosts: Array) -> Iterator[tuple[str, int]]:
    """Every other name under which a document can be linked to; later ones win. Fills in `hosts`."""
    files = snapshot.catalogue.entries
    for entry, document in zip(files, snapshot.find([entry.id for entry in files]).tolist(), strict=True):
        if document != ABSENT:
            name = PurePosixPath(entry.id.lower())
            yield from ((f"[[{alias}]]", document) for alias in (name.stem, name.name, name.with_suffix("")))
            address = _canonical(Path(os.fsdecode(entry.path)).as_uri())
            yield from ((address.lower(), document), (address, document))
            if entry.source == UPLOADED:
                yield _UPLOAD + unicodedata.normalize("NFC", name.name), document
    host_numbers: dict[str, int] = {}
    for segment, base in snapshot:
        for field in ("url", "doi"):
            for row, value in segment.content.column(field):
                if segment.live[row]:
                    address = _canonical(str(value))
                    yield address.lower(), base + row
                    if field == "url":
                        hosts[base + row] = host_numbers.setdefault(address.split("/")[0], len(host_numbers))


def _canonical(link: str) -> str:
    """Drops what two spellings of one address differ in: scheme, `www.`, escapes, fragment, final slash."""
    if link.startswith("[["):
        return unicodedata.normalize("NFC", link)
    try:
        parts = urlsplit(link)
    except ValueError:
        return link
    host = parts.netloc.lower().removeprefix("www.")
    path = unicodedata.normalize("NFC", unquote(parts.path)).rstrip("/") + (
        f"?{parts.query}" if parts.query else ""
    )
    return path.lstrip("/") if host in ("doi.org", "dx.doi.org") else host + path
