"""Kills, full disks, damage, rival writers and long service. The oracle is what the sources said."""

import errno
import gc
import itertools
import json
import multiprocessing
import os
import random
import shutil
import signal
import sys
import tracemalloc
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from semplex.indexer import SemplexError, check_index, update_index
from semplex.indexer.storage import store
from semplex.indexer.storage.manifest import read_manifest
from semplex.search import Engine

resource = pytest.importorskip("resource", reason="needs POSIX processes")
pytestmark = pytest.mark.filterwarnings("ignore:.*use of fork:DeprecationWarning")
CHANGING = 2  # documents; the others stay, so that an update writes tombstones too


def publish(source, edition):
    """Write a collection whose changing documents all carry `edition` in their ids."""
    records = [{"id": f"fixed{n}", "text": f"shock wave number {n} meets a layer"} for n in range(20)]
    records += [{"id": f"{edition}-{n}", "text": "walrus shock wave"} for n in range(CHANGING)]
    source.write_text("".join(json.dumps(record) + "\n" for record in records))
    os.utime(source, (edition + 1, edition + 1))


def edition_seen(engine):
    hits = engine.search("walrus", 50, "keyword").hits
    (edition,) = {int(hit.id.split("-")[0]) for hit in hits}
    assert [hit.snippet for hit in hits] == ["walrus shock wave"] * CHANGING
    assert engine.search("shock wave").total == 20 + CHANGING
    return edition


def leftovers(index):
    named = {file.name for file in read_manifest(index).files}
    return set(os.listdir(index)) - named - {"manifest.json", store.MARKER, store.LOCK}  # noqa: PTH208


def fork(job):
    process = multiprocessing.get_context("fork").Process(target=job)
    process.start()
    return process


def exit_status(process):
    process.join()
    return process.exitcode


def sabotage(patch, step, fault):
    """Call `fault` before the `step`th write, sync, rename or deletion."""
    steps = itertools.count()

    def guarded(function):
        def call(*arguments, **options):
            if next(steps) == step:
                fault()
            return function(*arguments, **options)

        return call

    def serialise(record, blocks_of=store.serialise):
        header, *arrays = blocks_of(record)
        yield header
        yield from guarded(iter)(arrays)

    for name in ("fsync", "replace", "unlink"):
        patch.setattr(os, name, guarded(getattr(os, name)))
    patch.setattr(store, "serialise", serialise)


@pytest.fixture
def source(tmp_path):
    return tmp_path / "records.jsonl"


@pytest.fixture
def index(tmp_path, source):
    """At edition 1, with every kernel loaded so that forked processes start at once."""
    for edition in (0, 1):
        publish(source, edition)
        update_index(tmp_path / "index", [source])
    assert edition_seen(Engine.open(tmp_path / "index")) == 1
    return tmp_path / "index"


@pytest.mark.parametrize("kind", ["first build", "update", "rebuild"])
def test_a_kill_at_any_step_leaves_a_whole_commit_and_the_next_update_clears_up(
    index, source, tmp_path, monkeypatch, kind
):
    publish(source, 2)
    seen = set()
    for step in itertools.count():
        copy = tmp_path / f"copy{step}"
        if kind != "first build":
            shutil.copytree(index, copy)

        def write(step=step, copy=copy):
            sabotage(monkeypatch, step, lambda: os.kill(os.getpid(), signal.SIGKILL))
            update_index(copy, [source], rebuild=kind == "rebuild")

        status = exit_status(fork(write))
        if status == 0:
            break
        assert status == -signal.SIGKILL
        if (copy / "manifest.json").exists():
            assert check_index(copy).ok
            seen.add(edition_seen(Engine.open(copy)))
        else:
            seen.add(None)
        update_index(copy, [source])
        assert edition_seen(Engine.open(copy)) == 2
        assert leftovers(copy) == set()
    assert seen == {None if kind == "first build" else 1, 2}


def test_an_update_that_changes_nothing_still_clears_what_a_killed_writer_left(index, monkeypatch):
    def write():
        sabotage(monkeypatch, 3, lambda: os.kill(os.getpid(), signal.SIGKILL))
        update_index(index, rebuild=True)

    manifest = read_manifest(index)
    assert exit_status(fork(write)) == -signal.SIGKILL
    assert leftovers(index)
    update_index(index)
    assert (read_manifest(index), leftovers(index)) == (manifest, set())


def test_files_are_synced_before_the_switch_and_deleted_only_after_it_is_durable(index, source, monkeypatch):
    events, fsync, replace, unlink = [], os.fsync, os.replace, os.unlink

    def record(event, function, *arguments):
        events.append(event)
        return function(*arguments)

    def kind(descriptor):
        return "D" if os.fstat(descriptor).st_ino == index.stat().st_ino else "f"

    monkeypatch.setattr(os, "fsync", lambda descriptor: record(kind(descriptor), fsync, descriptor))
    monkeypatch.setattr(os, "replace", lambda *paths: record("R", replace, *paths))
    monkeypatch.setattr(os, "unlink", lambda path: record("x", unlink, path))
    publish(source, 2)
    update_index(index, knowledge=False)
    assert "".join(events).lstrip("f").rstrip("x") == "DfRD"
    assert (events[0], events[-1]) == ("f", "x")


def test_a_full_disk_at_any_step_is_explained_and_leaves_a_whole_commit(index, source, tmp_path):
    def no_space():
        raise OSError(errno.ENOSPC, "No space left on device")

    publish(source, 2)
    seen = set()
    for step in itertools.count():
        copy = shutil.copytree(index, tmp_path / f"copy{step}")
        with pytest.MonkeyPatch.context() as patch:
            sabotage(patch, step, no_space)
            try:
                update_index(copy)
                break
            except SemplexError as error:
                message = str(error)
        assert "No space left" in message
        seen.add(edition_seen(Engine.open(copy)))
        update_index(copy)
        assert (edition_seen(Engine.open(copy)), leftovers(copy)) == (2, set())
    assert seen == {1, 2}


@pytest.mark.parametrize("limit", [0, 100, 2000])
def test_a_write_that_the_system_cuts_short_leaves_nothing_behind(index, source, limit):
    def write():
        resource.setrlimit(resource.RLIMIT_FSIZE, (limit, limit))
        with pytest.raises(SemplexError, match="last commit is intact"):
            update_index(index)

    publish(source, 2)
    assert exit_status(fork(write)) == 0
    assert (edition_seen(Engine.open(index)), leftovers(index)) == (1, set())


def damaged_versions(data, rng):
    yield from (data[:size] for size in (0, 9, len(data) // 2, len(data) - 2))
    for place in (0, 8, 20, len(data) - 1, *rng.sample(range(len(data)), 12)):
        yield data[:place] + bytes([data[place] ^ 1 << rng.randrange(8)]) + data[place + 1 :]


def test_damage_to_any_file_is_named_even_if_its_time_is_unchanged_and_a_rebuild_repairs_it(
    index, source, tmp_path
):
    rng = random.Random(1)
    for name in ["manifest.json", *(file.name for file in read_manifest(index).files)]:
        copy = shutil.copytree(index, tmp_path / name)
        path, modified = copy / name, (index / name).stat().st_mtime_ns
        for data in damaged_versions(path.read_bytes(), rng):
            path.write_bytes(data)
            os.utime(path, ns=(modified, modified))
            assert [fault.file for fault in check_index(copy).faults] == [name]
            for use in (Engine.open, update_index):
                with pytest.raises(SemplexError, match=f"{name}.*--rebuild"):
                    use(copy)
        update_index(copy, [source], rebuild=True)
        assert (edition_seen(Engine.open(copy)), leftovers(copy)) == (1, set())


def test_silent_damage_to_a_large_file_is_found_by_check_and_never_compacted_in(index, source, monkeypatch):
    monkeypatch.setattr(store, "ALWAYS_VERIFIED_BYTES", 0)
    file = read_manifest(index).segments[0].content
    path = index / file.name
    path.write_bytes(path.read_bytes().replace(b"number 7", b"number 8"))
    os.utime(path, ns=(file.modified, file.modified))
    assert [fault.file for fault in check_index(index).faults] == [file.name]
    source.write_text("".join(source.read_text().splitlines(keepends=True)[:10]))
    with pytest.raises(SemplexError, match="damaged"):
        update_index(index)


def test_a_second_writer_is_told_and_a_killed_one_leaves_no_lock(index, source):
    has_lock = multiprocessing.get_context("fork").Event()
    holder = fork(lambda: update_index(index, progress=lambda *_: (has_lock.set(), signal.pause())))
    try:
        assert has_lock.wait(30)
        with pytest.raises(SemplexError, match="Another process"):
            update_index(index)
        assert edition_seen(Engine.open(index)) == 1
    finally:
        holder.kill()
        holder.join()
    publish(source, 2)
    assert update_index(index).added == CHANGING


def test_threads_and_processes_see_only_whole_commits_in_order(index, source):
    last, engine, is_over = 15, Engine.open(index), multiprocessing.get_context("fork").Event()

    def read(open_engine):
        editions = [1]
        while not is_over.is_set():
            editions.append(edition_seen(open_engine()))
            assert check_index(index).ok
        assert editions == sorted(editions)
        assert edition_seen(open_engine()) == last

    readers = (lambda: engine, lambda: Engine.open(index))
    processes = [fork(lambda reader=reader: read(reader)) for reader in readers]
    with ThreadPoolExecutor() as pool:
        threads = [pool.submit(read, reader) for reader in readers]
        try:
            for edition in range(2, last + 1):
                publish(source, edition)
                update_index(index, rebuild=edition % 5 == 0)
        finally:
            is_over.set()
    assert [thread.result() for thread in threads] == [None, None]
    assert list(map(exit_status, processes)) == [0, 0]


@pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")
def test_nothing_creeps_over_hundreds_of_updates(index, source):
    engine = Engine.open(index)

    def serve(editions):
        for edition in editions:
            publish(source, edition)
            update_index(index)
            assert edition_seen(engine) == edition
        gc.collect()
        sizes = [path.stat().st_size for path in index.iterdir()]
        return len(sizes), sum(sizes), len(list(Path("/proc/self/fd").iterdir()))

    files, size, descriptors = serve(range(100, 250))
    tracemalloc.start()
    try:
        serve(range(250, 260))
        memory = tracemalloc.get_traced_memory()[0]
        later = serve(range(260, 300))
        assert tracemalloc.get_traced_memory()[0] - memory < 40 * 2000  # one segment an update is far more
    finally:
        tracemalloc.stop()
    assert later[0] <= files + 3  # one more segment, with its matches and tombstones
    assert later[1] <= 1.5 * size
    assert later[2] <= descriptors + 3
    mappings = [line for line in Path("/proc/self/maps").read_text().splitlines() if str(index) in line]
    assert len(mappings) <= later[0]
    assert not any("(deleted)" in line for line in mappings)


@pytest.mark.parametrize("rebuild", [False, True])
@pytest.mark.parametrize("name", ["thesis.txt", "manifest.json", "content-0123456789abcdef.semplex"])
def test_a_folder_that_is_not_an_index_is_left_as_it_was(tmp_path, source, name, rebuild):
    publish(source, 0)
    folder = tmp_path / "mine"
    folder.mkdir()
    (folder / name).write_text("{}")
    for sources in ([], [source]):
        with pytest.raises(SemplexError):
            update_index(folder, sources, rebuild=rebuild)
    assert {path.name: path.read_text() for path in folder.iterdir()} == {name: "{}"}


def test_a_rebuild_keeps_the_files_that_a_user_put_in_the_index(index):
    (index / "judgments.tsv").write_text("mine")
    update_index(index, rebuild=True)
    assert leftovers(index) == {"judgments.tsv"}
