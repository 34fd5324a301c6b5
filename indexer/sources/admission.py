"""Decides on each new or changed file by its content: records, one document, or left out."""

import os
from collections.abc import Mapping
from pathlib import Path

from semplex.corpora.files.exclusions import Reason
from semplex.corpora.files.scan import SourceFile
from semplex.corpora.files.screening import screen
from semplex.corpora.files.stamp import await_next_tick, has_settled
from semplex.corpora.formats.table import RECORDS_IN_FOLDERS
from semplex.indexer.sources.catalogue import Inventory
from semplex.indexer.sources.omissions import Verdict


def examine(
    files: Mapping[bytes, SourceFile], known: Inventory, is_anew: bool
) -> tuple[dict[bytes, Verdict], set[bytes]]:
    """The files that stay out, and those that turn out to hold records. `is_anew` drops earlier verdicts."""
    verdicts = {
        path: verdict
        for path, file in files.items()
        if not is_anew
        and (verdict := known.omissions.verdicts.get(path))
        and (verdict.stamp, verdict.is_admitted) == (file.stamp, file.is_admitted)
    }
    unseen = {path: file for path, file in files.items() if path not in verdicts and not file.records}
    if not unseen:
        return verdicts, set()
    await_next_tick(file.stamp for file in unseen.values())
    records, indexed = set(), {entry.path for entry in known.entries if entry.documents}
    for path, file in unseen.items():
        try:
            with Path(os.fsdecode(path)).open("rb") as content:
                name, reason = screen(Path(file.path), content, file.is_admitted)
        except OSError:  # reading it reports why
            continue
        if reason == Reason.EMPTY and path in indexed and not has_settled(path, file.stamp, 0):
            continue  # it is being written anew, and keeps its text meanwhile
        if reason:
            verdicts[path] = Verdict(file.stamp, file.is_admitted, reason)
        elif name in RECORDS_IN_FOLDERS:
            records.add(path)
    return verdicts, records
