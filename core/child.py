"""A Python subprocess that answers its parent's messages over a pair of pipes, and ends with its parent.

Unlike multiprocessing, a plain subprocess neither forks a threaded server nor imports the caller's script
again.
"""

import errno
import os
import subprocess
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import IO, Any

SIZE_BYTES = 8
ENDING_SECONDS = 5.0


class Child:
    """Runs a module that calls `answer_parent`. For one thread at a time; no message may be empty."""

    def __init__(self, module: str, *arguments: str, quiet: bool = False) -> None:
        """Raises an OSError if it does not start. `quiet` drops whatever it prints."""
        self._process = subprocess.Popen(
            [sys.executable, "-P", "-m", module, *arguments],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL if quiet else None,
            env=os.environ | {"PYTHONPATH": os.pathsep.join(filter(None, sys.path))},
            **_own_group(),
        )
        assert self._process.stdin
        assert self._process.stdout
        self._requests, self._replies = self._process.stdin, self._process.stdout
        if not _receive(self._replies):
            self.stop()
            raise ChildProcessError(f"{module} ended as it started.")

    def is_alive(self) -> bool:
        return self._process.poll() is None

    def ask(self, request: bytes) -> bytes:
        """The reply, or nothing if the process has ended."""
        with _until_closed():
            _send(self._requests, request)
        return _receive(self._replies)

    def stop(self) -> int:
        """Returns its exit status: minus the signal's number, if one ended it. Windows has no signals."""
        with _until_closed(), self._process:
            self._process.kill()
        return self._process.returncode

    def wait(self) -> int:
        """The same for a process that has closed its pipe, and so is about to end by itself."""
        with suppress(subprocess.TimeoutExpired):
            self._process.wait(ENDING_SECONDS)
        return self.stop()


def answer_parent(answer: Callable[[bytes], bytes]) -> None:
    """The child's side: reply to each message until the parent has gone."""
    with _until_closed(), os.fdopen(os.dup(sys.stdout.fileno()), "wb") as replies:
        os.dup2(sys.stderr.fileno(), sys.stdout.fileno())  # what a library prints must not reach the pipe
        _send(replies, b"ready")
        while request := _receive(sys.stdin.buffer):
            _send(replies, answer(request))


def _own_group() -> dict[str, Any]:
    """Ctrl-C is for the parent. Windows ignores `process_group`."""
    if sys.platform == "win32":
        return {"creationflags": subprocess.CREATE_NEW_PROCESS_GROUP}
    return {"process_group": 0}


@contextmanager
def _until_closed() -> Iterator[None]:
    """Ends quietly at a write to a pipe that nobody reads, which on Windows fails with EINVAL."""
    try:
        yield
    except OSError as error:
        if not (isinstance(error, BrokenPipeError) or (sys.platform, error.errno) == ("win32", errno.EINVAL)):
            raise


def _send(pipe: IO[bytes], message: bytes) -> None:
    pipe.write(len(message).to_bytes(SIZE_BYTES, "little") + message)
    pipe.flush()


def _receive(pipe: IO[bytes]) -> bytes:
    size = int.from_bytes(pipe.read(SIZE_BYTES), "little")
    message = pipe.read(size)
    return message if len(message) == size else b""
