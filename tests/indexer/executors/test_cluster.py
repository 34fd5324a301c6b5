"""A real Dask scheduler and its workers, on loopback."""

import os
import shutil
import socket
import sys

import pytest
from click.testing import CliRunner

from semplex.cli.main import main
from semplex.indexer import SemplexError, check_index, update_index
from semplex.indexer.storage.manifest import read_manifest
from semplex.indexer.vectors.embedding import BATCH
from semplex.indexer.vectors.stage import EMBEDDING

pytest.importorskip("distributed")

MODULE = "semplex.indexer.executors.cluster"
NOTES = 6 * BATCH  # more than two workers are given at once


@pytest.fixture(scope="module")
def source(private):
    folder = private / "notes"
    folder.mkdir()
    for number in range(NOTES):
        (folder / f"{number}.md").write_text(f"# Wing {number}\n\nIt stalls like [this]({number // 2}.md).")
    (folder / "café.html").write_bytes("<meta charset=latin1><h1>Café</h1><p>Crème</p>".encode("latin1"))
    (folder / "7 records.jsonl").write_text('{"id": "kite", "text": "a kite"}\n')
    (folder / "broken.pdf").write_bytes(b"%PDF-1.7 and no more")
    (folder / "empty.txt").touch()
    with (folder / "large.txt").open("wb") as file:
        file.truncate(65 << 20)
    return folder


@pytest.fixture(scope="module")
def private_model(model, private):
    """Its name calls for prefixes, which the workers have to use too."""
    return shutil.copytree(model, private / "e5-small")


@pytest.fixture(scope="module")
def local_build(source, private_model, tmp_path_factory):
    index = tmp_path_factory.mktemp("local")
    return update_index(index, [source], model=private_model), checksums(index)


@pytest.fixture
def outdated(tmp_path):
    """An index with a change to read."""
    (tmp_path / "note.txt").write_text("glider")
    update_index(tmp_path / "index", [tmp_path / "note.txt"], knowledge=False, vectors=False)
    (tmp_path / "note.txt").write_text("a rocket")
    return tmp_path / "index"


def checksums(index):
    """Of every file of the index: documents, postings, knowledge and vectors."""
    manifest = read_manifest(index)
    assert all(segment.vectors for segment in manifest.segments)
    return [file.checksum for file in manifest.files]


def assert_refused(index, address, message):
    before = {file: file.read_bytes() for file in index.iterdir()}
    with pytest.raises(SemplexError, match=message):
        update_index(index, cluster=address)
    assert {file: file.read_bytes() for file in index.iterdir()} == before


def test_a_missing_extra_is_named(outdated, monkeypatch):
    monkeypatch.setitem(sys.modules, "distributed", None)
    assert_refused(outdated, "", r"\.\[cluster\]")


def test_a_scheduler_that_does_not_answer_is_reported(outdated, monkeypatch):
    monkeypatch.setattr(f"{MODULE}.CONNECTING_SECONDS", 0.2)
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        address = f"127.0.0.1:{deaf.getsockname()[1]}"
        assert_refused(outdated, address, "No Dask scheduler answers")
        assert_refused(outdated, f"pigeon://{address}", "No Dask scheduler answers")
    assert_refused(outdated, " ", "is empty")


def test_a_cluster_without_workers_is_reported(cluster, outdated, monkeypatch):
    monkeypatch.setattr(f"{MODULE}.CONNECTING_SECONDS", 1)
    while cluster.workers:
        cluster.kill_worker()
    cluster.staff(0)
    assert_refused(outdated, cluster.address, "has no workers")


def test_the_index_equals_a_local_build(cluster, source, private_model, local_build, tmp_path):
    cluster.staff(2)
    for file in (source / "0.md", private_model / "tokenizer.json"):
        outcomes = cluster.client.run(file.read_bytes, on_error="return")
        assert [type(outcome) for outcome in outcomes.values()] == [FileNotFoundError] * 2
    report = update_index(tmp_path, [source], model=private_model, cluster=cluster.address)
    assert (report, checksums(tmp_path)) == local_build
    assert {"broken.pdf", "large.txt"} <= {one.id for one in report.skipped}
    assert all(cluster.client.run(lambda dask_worker: dask_worker.state.executed_count).values())
    assert cluster.address not in (tmp_path / "manifest.json").read_text()


def test_the_model_is_not_sent_again(cluster, private_model, tmp_path, monkeypatch):
    cluster.staff(2)
    for name in ("first", "second"):
        (tmp_path / f"{name}.txt").write_text(name)
        update_index(
            tmp_path / "index", [tmp_path / f"{name}.txt"], model=private_model, cluster=cluster.address
        )
        monkeypatch.setattr(f"{MODULE}.ShippedModel", None)
    assert checksums(tmp_path / "index")


@pytest.mark.skipif(sys.platform != "linux", reason="needs Linux's memory limit")
def test_a_file_that_exhausts_a_parser_costs_only_itself(cluster, private, tmp_path):
    cluster.staff(2)
    (folder := private / "heavy").mkdir()
    (folder / "huge.html").write_text("<p>word</p>" * 3_000_000)
    (folder / "light.txt").write_text("glider")
    before = cluster.client.run(os.getpid)
    arguments = [folder, "--index", tmp_path, "--no-vectors", "--cluster", cluster.address]
    result = CliRunner().invoke(main, ["index", *map(str, arguments)])
    assert "Skipped huge.html" in result.stderr
    assert "holds 1 document" in result.stdout
    assert cluster.client.run(os.getpid) == before


def test_another_version_is_refused_also_in_a_worker_that_joins_late(cluster, outdated, monkeypatch):
    cluster.staff(2)
    monkeypatch.setattr(f"{MODULE}.VERSION", "0.0.1")
    message = r"The worker \S+ has semplex \S+, and this is semplex 0\.0\.1"
    assert_refused(outdated, cluster.address, message)
    monkeypatch.setattr(f"{MODULE}.ClusterExecutor._check_versions", lambda _: None)
    assert_refused(outdated, cluster.address, message)


def test_killed_workers_change_nothing(cluster, source, private_model, local_build, tmp_path):
    """Both of the first workers die, so one that joined meanwhile has to finish."""
    cluster.staff(2)

    def kill(step, done, total):
        if (step, done) in (("Reading", 1), (EMBEDDING, BATCH)):
            cluster.staff(2)
            cluster.kill_worker()

    first = list(cluster.workers)
    report = update_index(tmp_path, [source], model=private_model, cluster=cluster.address, progress=kill)
    assert all(worker.returncode for worker in first)
    assert (report, checksums(tmp_path)) == local_build


def test_after_losing_every_worker_a_local_update_finishes(
    cluster, source, private_model, local_build, tmp_path, monkeypatch
):
    monkeypatch.setattr(f"{MODULE}.DESERTED_SECONDS", 0)
    cluster.staff(len(cluster.workers) or 1)

    def kill(step, done, total):
        while step == EMBEDDING and done and cluster.workers:
            cluster.kill_worker()

    with pytest.raises(SemplexError, match="has no workers"):
        update_index(tmp_path, [source], model=private_model, cluster=cluster.address, progress=kill)
    assert not check_index(tmp_path).faults
    update_index(tmp_path)
    assert checksums(tmp_path) == local_build[1]


def test_watching_takes_no_cluster(tmp_path):
    result = CliRunner().invoke(main, ["index", "--index", str(tmp_path), "--watch", "--cluster", ""])
    assert (result.exit_code, "--watch alone" in result.stderr) == (2, True)


def test_a_lost_scheduler_is_reported(cluster, source, tmp_path):
    """This one comes last, for it ends the cluster."""
    cluster.staff(len(cluster.workers) or 1)

    def kill(step, done, total):
        if step == "Reading":
            cluster.scheduler.kill()

    with pytest.raises(SemplexError, match=r"The cluster at \S+ failed"):
        update_index(tmp_path, [source], vectors=False, cluster=cluster.address, progress=kill)
    assert not (tmp_path / "manifest.json").exists()
