import os
import time
from pathlib import Path

from semplex.indexer import update_index
from semplex.indexer.updater import Updater
from semplex.search import Engine


def write(files):
    for name, text in files.items():
        Path("notes", name).parent.mkdir(parents=True, exist_ok=True)
        Path("notes", name).write_text(text)


def found(query):
    return sorted(hit.id for hit in Engine.open("index").search(query, 99, "keyword").hits)


def unreadable_parts():
    assert os.geteuid() != 0
    files = ["a.txt", "closed/b.txt", "listed/c.txt", "rules/d.txt"]
    write(dict.fromkeys([*files, "rules/private.txt"], "kite") | {"rules/.gitignore": "private.txt"})
    write({"r.jsonl": '{"id": "r", "text": "kite"}'})
    update_index("index", ["notes"])
    modes = {"a.txt": 0, "r.jsonl": 0, "closed": 0, "listed": 0o400, "rules/.gitignore": 0}
    for name, mode in modes.items():
        Path("notes", name).chmod(mode)
    write({"new.txt": "glider"})
    for rebuild in (False, True):
        skipped = update_index("index", rebuild=rebuild).skipped
        assert [one.id for one in skipped] == ["closed/", "listed/", "rules/", "a.txt", "r.jsonl"], skipped
        assert all("Permission denied" in one.reason for one in skipped)
        assert found("kite glider") == sorted([*files, "r", "new.txt"])
    Path("notes").chmod(0)
    assert update_index("index").documents == len(files) + 2
    for name in ("", *modes):
        Path("notes", name).chmod(0o700)
    report = update_index("index")
    assert (report.skipped, report.deleted, report.documents) == ([], 0, len(files) + 2)


def test_nothing_is_deleted_for_what_may_not_be_read(as_a_user):
    as_a_user(unreadable_parts)


def watching():
    write({f"{number}/a.txt": "kite" for number in range(30)})
    for name in ("15x", ".hidden"):
        Path("notes", name).mkdir(0)
    update_index("index", ["notes"], knowledge=False, vectors=False)
    from semplex.indexer import schedule

    schedule.FIRST_RETRY_SECONDS = schedule.RESCAN_SECONDS = (
        3600  # so that only a watch can explain an update
    )
    with Updater("index") as updater:
        updater.watch()
        time.sleep(1)
        for number in range(30):
            write({f"{number}/a.txt": "glider"})
            deadline = time.monotonic() + 30
            while f"{number}/a.txt" not in found("glider"):
                assert time.monotonic() < deadline, number
                time.sleep(0.005)


def test_an_unreadable_folder_costs_no_other_its_watch(as_a_user):
    as_a_user(watching)
