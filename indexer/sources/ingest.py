"""Reads new and changed files into a revision. Nothing is deleted for a file that could not be read."""

import os
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path, PurePosixPath

from msgspec.structs import replace

from semplex.core.errors import SemplexError
from semplex.corpora.document import Document
from semplex.corpora.files.exclusions import BEIR_QUERIES
from semplex.corpora.files.fault import ENDLESS, Fault
from semplex.corpora.files.stamp import await_next_tick, has_settled
from semplex.corpora.files.worker import Reading
from semplex.corpora.formats.scans.scanned import Scanned
from semplex.corpora.reading import read_records
from semplex.corpora.records.partial import PartlyReadError, unread_parts
from semplex.corpora.records.recall import Memory, remembering
from semplex.indexer.executors.executor import Executor
from semplex.indexer.progress import Progress
from semplex.indexer.scans.ledger import Ledger, retries_left
from semplex.indexer.segments.revision import Revision, batches
from semplex.indexer.sources.catalogue import Entry, Skipped
from semplex.indexer.sources.changes import Pending

SETTLING_SECONDS = 2.0  # that a file of records must have been left alone, before records count as deleted
UNSETTLED = "It is still being written, and will be read once that has stopped."
EARLIER_STAYS = "Its last readable version stays searchable."


def ingest(
    files: Sequence[Pending], revision: Revision, ledger: Ledger, executor: Executor, progress: Progress
) -> list[Entry]:
    """Add the files' documents, and return their entries. A faulty file costs only itself."""
    files = sorted(files, key=_claim_to_ids)
    await_next_tick(file.entry.stamp for file in files)
    revision.expect([file.entry.origin for file in files if file.earlier])
    extracted = executor.extract(file.entry for file in files if not file.records)
    entries, done, total = [], 0, None if any(file.records for file in files) else len(files)

    def advance(count: int) -> None:
        nonlocal done
        done += count
        progress("Reading", done, total)

    for file in files:
        if file.records:
            with remembering(_memory(file, revision)):
                entries.append(_add_records(file, revision, advance))
        else:
            entries.append(_add_document(file, next(extracted), revision, ledger))
            advance(1)
    return entries


def add_reading(entry: Entry, reading: Document | Scanned, revision: Revision, ledger: Ledger) -> Entry:
    """Replace a file's document. A picture or a scan has none until text has been recognised in it."""
    document, fault = ledger.enter(entry.origin, reading)
    revision.begin(entry.origin)
    while document and revision.add([document], entry.origin):  # a record has its id
        document = replace(document, id=f"./{document.id}")
    id = document.id if document else entry.id
    skipped = ([Skipped(id, fault)] if fault else []) + _unread([document] if document else [])
    return replace(entry, id=id, documents=int(bool(document)), skipped=tuple(skipped))


def qualified(id: str, file_id: str) -> str:
    """The id of a record whose own is taken: `b.jsonl#1`. A numbered one gains only its file's folders."""
    name, _, number = id.rpartition("#")
    is_numbered = name and f"/{name}" in file_id and PurePosixPath(file_id).name.removesuffix(".gz") == name
    return f"{file_id}#{number if is_numbered else id}"


def _claim_to_ids(file: Pending) -> tuple[bool, bool]:
    """Known files come first, so that they keep their records' ids. A file of queries comes last."""
    return file.earlier is None, PurePosixPath(file.entry.id).name in BEIR_QUERIES


def _add_document(file: Pending, reading: Reading, revision: Revision, ledger: Ledger) -> Entry:
    entry = file.entry
    has_shrunk = file.earlier and entry.stamp.size < file.earlier.stamp.size
    if has_shrunk and not isinstance(reading, Fault) and not has_settled(entry.path, entry.stamp, 0):
        reading = Fault(UNSETTLED, ENDLESS)
    if isinstance(reading, Fault):
        ledger.close(entry.origin)
        return _failed(file, reading)
    return add_reading(entry, reading, revision, ledger)


def _unread(documents: Sequence[Document]) -> list[Skipped]:
    return [Skipped(one.id, reason) for one in documents for reason in unread_parts(one)]


def _memory(file: Pending, revision: Revision) -> Memory | None:
    """A file that awaits a retry may have been read by the rules of an earlier version."""
    entry, earlier = file.entry, file.earlier
    if not earlier or earlier.retries:
        return None

    def recall(id: str) -> Document | None:
        found = revision.earlier(id, entry.origin) or revision.earlier(qualified(id, entry.id), entry.origin)
        return found and replace(found, id=id)

    return recall


def _add_records(file: Pending, revision: Revision, advance: Callable[[int], None]) -> Entry:
    entry, repeated, count = file.entry, [], 0
    revision.begin(entry.origin)
    faults: list[Fault] = []
    unread: list[Skipped] = []
    earlier = file.earlier
    given_ids = revision.replaced_ids(f"{earlier.id}#") if earlier and earlier.has_qualified else set()
    entry = replace(entry, has_qualified=bool(given_ids))
    for batch in batches(_records(file, given_ids, faults, unread)):
        refused = revision.add(batch, entry.origin)
        taken = [
            replace(one, id=qualified(one.id, entry.id)) for one, holder in refused if holder != entry.origin
        ]
        repeated += [one.id for one, holder in refused if holder == entry.origin]
        refused_ids = {one.id for one, _ in refused}
        unread += _unread([*(one for one in batch if one.id not in refused_ids), *taken])
        if taken:
            repeated += [one.id for one, _ in revision.add(taken, entry.origin)]
            entry = replace(entry, has_qualified=True)
        count += len(batch)
        advance(len(batch))
    if not faults and revision.has_lost and not has_settled(entry.path, entry.stamp, SETTLING_SECONDS):
        faults.append(Fault(UNSETTLED, ENDLESS))
    if faults:
        revision.undo(entry.origin)
        return _failed(file, faults[0])
    reason = f"{entry.id} repeats this id, and only its first use is indexed. Give each its own id."
    return replace(
        entry, documents=count - len(repeated), skipped=(*(Skipped(id, reason) for id in repeated), *unread)
    )


def _records(
    file: Pending, given_ids: set[str], faults: list[Fault], unread: list[Skipped]
) -> Iterator[Document]:
    """The records up to the first fault. One keeps a qualified id that it was once given."""
    try:
        records = read_records(Path(os.fsdecode(file.entry.path)), file.columns)
        if not (given_ids and file.earlier):
            yield from records
            return
        for record in records:
            was_qualified = qualified(record.id, file.earlier.id) in given_ids
            yield replace(record, id=qualified(record.id, file.entry.id)) if was_qualified else record
    except PartlyReadError as error:
        unread += (Skipped(file.entry.id, reason) for reason in error.reasons)
    except SemplexError as error:
        faults.append(Fault.of(error))


def _failed(file: Pending, fault: Fault) -> Entry:
    entry, earlier, retries = file.entry, file.earlier, fault.retries
    if earlier and earlier.stamp == entry.stamp and earlier.skipped:
        retries = retries_left(fault, earlier.retries)
    if not earlier or not earlier.documents:
        return replace(entry, skipped=(Skipped(entry.id, fault.reason),), retries=retries)
    skipped = Skipped(earlier.id, f"{fault.reason} {EARLIER_STAYS}")
    stamp = earlier.stamp if retries == ENDLESS else entry.stamp  # the size still shows what would be lost
    return replace(
        earlier, source=entry.source, path=entry.path, stamp=stamp, skipped=(skipped,), retries=retries
    )
