"""Reads documents in processes of their own, so that a file that hangs or crashes a parser costs only itself.

The readers run this module. They stay for later updates, and end with their parent.
"""

import atexit
import faulthandler
import os
import signal
import sys
import time
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path

from msgspec import Raw, msgpack

from semplex.core.child import Child, answer_parent
from semplex.core.errors import SemplexError
from semplex.corpora.document import Document
from semplex.corpora.files.fault import Fault
from semplex.corpora.formats.scans.finding import read_with_scans
from semplex.corpora.formats.scans.scanned import Scan, Scanned

MOST_SECONDS = 120.0
MOST_MEGABYTES = 2_048  # not enforced on Windows and macOS
CRASHES = (signal.SIGSEGV, signal.SIGABRT, signal.SIGILL, signal.SIGFPE)  # other signals come from outside
RETRIES_AFTER_KILL, RETRIES_AFTER_CRASH = 20, 1

type Reading = Document | Scanned | Fault


class Workers:
    """Processes that run a module which calls `work`. Threads that ask at once each get one."""

    def __init__(self, module: str) -> None:
        self._module = module
        self._idle: list[Child] = []
        atexit.register(self.stop)
        if hasattr(os, "register_at_fork"):
            os.register_at_fork(after_in_child=self._idle.clear)

    def ask(self, arguments: tuple[object, ...], seconds: float, megabytes: int) -> Raw | Fault:
        """What the module's function gives, as MessagePack, or why it fails."""
        for take_worker in (self._take, self._start):  # earlier files may have used up the first one's memory
            worker, started = take_worker(megabytes), time.monotonic()
            if reply := worker.ask(msgpack.encode((seconds, arguments))):
                self._idle.append(worker)
                answer, fault = msgpack.decode(reply, type=tuple[Raw, Fault | None])
                return fault or answer
            status = worker.wait()
            if time.monotonic() - started >= seconds:
                return Fault(
                    f"Reading it took over {seconds:.3g} seconds. Split it, or save it in another format."
                )
        if status < 0 and -status not in CRASHES:
            cause = f"Its reader was stopped by signal {-status}, as happens when memory runs short."
            return Fault(
                f"{cause} The next update tries again; after many tries, --rebuild does.", RETRIES_AFTER_KILL
            )
        reason = (
            "Reading it crashed the parser, or took too much memory. Save it again, or in another format."
        )
        return Fault(reason, RETRIES_AFTER_CRASH)

    def stop(self) -> None:
        """End those that are idle."""
        with suppress(IndexError):
            while True:
                self._idle.pop().stop()

    def _take(self, megabytes: int) -> Child:
        with suppress(IndexError):
            while not (worker := self._idle.pop()).is_alive():
                worker.stop()
            return worker
        return self._start(megabytes)

    def _start(self, megabytes: int) -> Child:
        try:
            return Child(self._module, str(megabytes), quiet=True)
        except ChildProcessError as error:
            raise SemplexError(
                f"Could not start a reader. Run `{sys.executable} -m {self._module} {megabytes}` to see why."
            ) from error


_readers = Workers(__name__)
stop_workers = _readers.stop


def read_isolated(
    path: bytes, id: str, content: bytes | None = None, seconds: float | None = None
) -> Reading:
    """What `read_with_scans` gives, or why it fails."""
    reply = _readers.ask((path, id, content), seconds or MOST_SECONDS, MOST_MEGABYTES)
    if isinstance(reply, Fault):
        return reply
    outcome = msgpack.decode(reply, type=Document | tuple[Document, tuple[Scan, ...], bool])
    return outcome if isinstance(outcome, Document) else Scanned(*outcome)


def work(function: Callable[..., object]) -> None:
    """A worker's side. The function's first argument is a path."""
    if sys.platform == "linux":
        import resource

        with suppress(ValueError):  # a lower limit is in force already
            resource.setrlimit(resource.RLIMIT_DATA, (int(sys.argv[1]) << 20,) * 2)
    answer_parent(partial(_answer, function))


def _answer(function: Callable[..., object], request: bytes) -> bytes:
    seconds, (path, *arguments) = msgpack.decode(request)
    _end_in(seconds)
    try:
        reply = msgpack.encode((function(Path(os.fsdecode(path)), *arguments), None))
    except SemplexError as error:
        reply = msgpack.encode((None, Fault.of(error)))
    _end_in(0)
    return reply


def _end_in(seconds: float) -> None:
    """Also ends a parser that is stuck in C. 0 calls it off."""
    if sys.platform != "win32":  # faulthandler starts a thread, which costs a small file a tenth of its time
        signal.signal(signal.SIGALRM, signal.SIG_DFL)
        signal.setitimer(signal.ITIMER_REAL, seconds)
    elif seconds:
        faulthandler.dump_traceback_later(seconds, exit=True)
    else:
        faulthandler.cancel_dump_traceback_later()


if __name__ == "__main__":
    work(read_with_scans)
