"""Reads documents in processes of their own, so that a file that hangs or crashes a parser costs only itself.

The workers are plain subprocesses that run this module. Unlike multiprocessing, that neither forks a
threaded server nor imports the caller's script again. They stay for later updates, and end with their parent.
"""

import atexit
import faulthandler
import os
import signal
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path
from typing import IO

from msgspec import msgpack

from semplex.corpora.document import Document
from semplex.corpora.errors import SemplexError
from semplex.corpora.reading import read_document

MOST_SECONDS = 120.0
MOST_MEGABYTES = 2_048  # not enforced on Windows and macOS

_idle: list["_Worker"] = []


def read_isolated(path: bytes, id: str, content: bytes | None = None) -> Document | str:
    """What `read_document` gives, or why it fails. Threads that call this at once each get a worker."""
    worker = _take_worker()
    started = time.monotonic()
    if reply := worker.ask(msgpack.encode((path, id, content, MOST_SECONDS))):
        _idle.append(worker)
        outcome: Document | str = msgpack.decode(reply, type=Document | str)
        return outcome
    worker.stop()
    if time.monotonic() - started >= MOST_SECONDS:
        return f"Reading it took over {MOST_SECONDS:g} seconds. Split it, or save it in another format."
    return "Reading it crashed the parser, or took too much memory. Save it again, or in another format."


class _Worker:
    def __init__(self) -> None:
        self._process = subprocess.Popen(
            [sys.executable, "-P", "-m", __name__, str(MOST_MEGABYTES)],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            env=os.environ | {"PYTHONPATH": os.pathsep.join(filter(None, sys.path))},
        )
        assert self._process.stdin
        assert self._process.stdout
        self._requests, self._replies = self._process.stdin, self._process.stdout
        if not _receive(self._replies):
            self.stop()
            raise SemplexError(
                f"Could not start a reader. Run `{sys.executable} -m {__name__} 2048` to see why."
            )

    def is_alive(self) -> bool:
        return self._process.poll() is None

    def ask(self, request: bytes) -> bytes:
        """The reply, or nothing if the process has ended."""
        with suppress(BrokenPipeError):
            _send(self._requests, request)
        return _receive(self._replies)

    def stop(self) -> None:
        with suppress(BrokenPipeError), self._process:
            self._process.kill()


def _take_worker() -> _Worker:
    with suppress(IndexError):
        while not (worker := _idle.pop()).is_alive():
            worker.stop()
        return worker
    return _Worker()


@atexit.register
def stop_workers() -> None:
    while _idle:
        _idle.pop().stop()


def _send(pipe: IO[bytes], message: bytes) -> None:
    pipe.write(len(message).to_bytes(8, "little") + message)
    pipe.flush()


def _receive(pipe: IO[bytes]) -> bytes:
    size = int.from_bytes(pipe.read(8), "little")
    message = pipe.read(size)
    return message if len(message) == size else b""


def _work(megabytes: int) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    replies = os.fdopen(os.dup(sys.stdout.fileno()), "wb")
    os.dup2(sys.stderr.fileno(), sys.stdout.fileno())  # what a parser prints must not reach the pipe
    if sys.platform == "linux":
        import resource

        with suppress(ValueError):  # a lower limit is in force already
            resource.setrlimit(resource.RLIMIT_DATA, (megabytes << 20, megabytes << 20))
    _send(replies, b"ready")
    while request := _receive(sys.stdin.buffer):
        path, id, content, seconds = msgpack.decode(request)
        faulthandler.dump_traceback_later(seconds, exit=True)  # it also ends a parser that is stuck in C
        try:
            reply = msgpack.encode(read_document(Path(os.fsdecode(path)), id, content))
        except SemplexError as error:
            reply = msgpack.encode(str(error))
        faulthandler.cancel_dump_traceback_later()
        _send(replies, reply)


if __name__ == "__main__":
    _work(int(sys.argv[1]))
elif hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_idle.clear)
