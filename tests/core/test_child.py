import errno
import subprocess
import sys

import pytest

from semplex.core.child import Child

REVERSER = """
from semplex.core.child import answer_parent

answer_parent(lambda message: print("noise", flush=True) or message[::-1])
"""


@pytest.fixture
def folder(tmp_path, monkeypatch):
    (tmp_path / "reverser.py").write_text(REVERSER)
    monkeypatch.syspath_prepend(tmp_path)
    return tmp_path


def test_messages_larger_than_a_pipe_arrive_whole_until_it_is_killed(folder):
    child, message = Child("reverser", quiet=True), bytes(range(256)) * 4096
    assert child.ask(message) == message[::-1]
    child._process.kill()
    assert child.ask(message) == b""
    child.stop()


def test_on_windows_it_gets_a_process_group_by_a_flag(monkeypatch):
    def refuse(command, **options):
        raise InterruptedError(options.get("creationflags"), options.get("process_group"))

    monkeypatch.setattr(subprocess, "Popen", refuse)
    monkeypatch.setattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0x200, raising=False)
    monkeypatch.setattr(sys, "platform", "win32")
    with pytest.raises(InterruptedError) as refusal:
        Child("reverser")
    assert refusal.value.args == (0x200, None)


def test_on_windows_a_dead_childs_invalid_pipe_means_no_reply(folder, monkeypatch):
    def fail(pipe, message):
        raise OSError(errno.EINVAL, "Invalid argument")

    child = Child("reverser", quiet=True)
    child._process.kill()
    with monkeypatch.context() as patch:
        patch.setattr("semplex.core.child._send", fail)
        patch.setattr(sys, "platform", "win32")
        assert child.ask(b"hello") == b""
    child.stop()


def test_it_ends_with_its_parent(folder):
    parent = "import os; from semplex.core.child import Child; c = Child('reverser'); os._exit(7)"
    (folder / "parent.py").write_text(parent)
    # The child shares the parent's standard error, so this returns only when both have ended.
    ended = subprocess.run([sys.executable, folder / "parent.py"], capture_output=True, timeout=120)
    assert (ended.returncode, ended.stderr) == (7, b"")
