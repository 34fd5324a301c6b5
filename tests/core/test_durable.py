"""What Windows, macOS and network file systems do differently, simulated."""

import errno
import fcntl
import os
import sys
from pathlib import Path

import pytest

from semplex.core.durable import delete_file, replace_file, sync_folder

F_FULLFSYNC = 51


def failing(number):
    def fail(*arguments):
        raise OSError(number, os.strerror(number))

    return fail


@pytest.fixture
def macos(monkeypatch):
    """The requests to flush."""
    calls = []
    monkeypatch.setattr(sys, "platform", "darwin")
    monkeypatch.setattr(fcntl, "F_FULLFSYNC", F_FULLFSYNC, raising=False)
    monkeypatch.setattr(fcntl, "fcntl", lambda _, command: calls.append(command))
    monkeypatch.setattr(os, "fsync", lambda _: calls.append("fsync"))
    return calls


@pytest.fixture
def windows(monkeypatch):
    monkeypatch.setattr(sys, "platform", "win32")
    monkeypatch.setattr(os, "open", failing(errno.EACCES))  # as it answers for a folder
    monkeypatch.setattr("time.sleep", lambda _: None)


def test_macos_flushes_the_drive_for_the_file_and_its_folder(tmp_path, macos):
    replace_file(tmp_path / "file", b"new")
    assert macos == [F_FULLFSYNC, F_FULLFSYNC]


def test_macos_falls_back_where_a_file_system_has_no_full_flush(tmp_path, macos, monkeypatch):
    monkeypatch.setattr(fcntl, "fcntl", failing(errno.ENOTSUP))
    replace_file(tmp_path / "file", b"new")
    assert macos == ["fsync", "fsync"]


def test_macos_reports_a_flush_that_fails(tmp_path, macos, monkeypatch):
    monkeypatch.setattr(fcntl, "fcntl", failing(errno.EIO))
    with pytest.raises(OSError, match="Input/output"):
        replace_file(tmp_path / "file", b"new")


def test_a_folder_that_cannot_be_synced_is_no_fault_but_a_bad_disk_is(tmp_path, monkeypatch):
    monkeypatch.setattr(os, "fsync", failing(errno.EINVAL))
    sync_folder(tmp_path)
    monkeypatch.setattr(os, "fsync", failing(errno.EIO))
    with pytest.raises(OSError, match="Input/output"):
        sync_folder(tmp_path)


@pytest.mark.parametrize(
    ("call", "change", "left"),
    [("replace", lambda path: replace_file(path, b"new"), [b"new"]), ("unlink", delete_file, [])],
)
def test_windows_waits_for_a_reader_to_close_the_file(tmp_path, windows, monkeypatch, call, change, left):
    (tmp_path / "file").write_bytes(b"old")
    answers = iter([failing(errno.EACCES)] * 3 + [getattr(os, call)])
    with monkeypatch.context() as patch:
        patch.setattr(os, call, lambda *paths: next(answers)(*paths))
        change(tmp_path / "file")
    assert list(map(Path.read_bytes, tmp_path.iterdir())) == left


def test_windows_gives_up_on_a_file_that_stays_open_and_keeps_it_whole(tmp_path, windows, monkeypatch):
    (tmp_path / "file").write_bytes(b"old")
    monkeypatch.setattr(os, "replace", failing(errno.EACCES))
    with pytest.raises(PermissionError):
        replace_file(tmp_path / "file", b"new")
    assert list(map(Path.read_bytes, tmp_path.iterdir())) == [b"old"]
