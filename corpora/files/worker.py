"""Reads documents in processes of their own, so that a file that hangs or crashes a parser costs only itself.

The workers run this module. They stay for later updates, and end with their parent.
"""

import atexit
import faulthandler
import os
import signal
import sys
import time
from contextlib import suppress
from pathlib import Path

from msgspec import msgpack

from semplex.core.child import Child, answer_parent
from semplex.core.errors import SemplexError
from semplex.corpora.document import Document
from semplex.corpora.files.fault import Fault
from semplex.corpora.reading import read_document

MOST_SECONDS = 120.0
MOST_MEGABYTES = 2_048  # not enforced on Windows and macOS
CRASHES = (signal.SIGSEGV, signal.SIGABRT, signal.SIGILL, signal.SIGFPE)  # other signals come from outside
RETRIES_AFTER_KILL, RETRIES_AFTER_CRASH = 20, 1

_idle: list[Child] = []


def read_isolated(path: bytes, id: str, content: bytes | None = None) -> Document | Fault:
    """What `read_document` gives, or why it fails. Threads that call this at once each get a worker."""
    for take_worker in (_take_worker, _start_worker):  # earlier files may have used up the first one's memory
        worker, started = take_worker(), time.monotonic()
        if reply := worker.ask(msgpack.encode((path, id, content, MOST_SECONDS))):
            _idle.append(worker)
            outcome: Document | tuple[str, int] = msgpack.decode(reply, type=Document | tuple[str, int])
            return outcome if isinstance(outcome, Document) else Fault(*outcome)
        status = worker.wait()
        if time.monotonic() - started >= MOST_SECONDS:
            return Fault(
                f"Reading it took over {MOST_SECONDS:g} seconds. Split it, or save it in another format."
            )
    if status < 0 and -status not in CRASHES:
        cause = f"Its reader was stopped by signal {-status}, as happens when memory runs short."
        return Fault(
            f"{cause} The next update tries again; after many tries, --rebuild does.", RETRIES_AFTER_KILL
        )
    reason = "Reading it crashed the parser, or took too much memory. Save it again, or in another format."
    return Fault(reason, RETRIES_AFTER_CRASH)


def _take_worker() -> Child:
    with suppress(IndexError):
        while not (worker := _idle.pop()).is_alive():
            worker.stop()
        return worker
    return _start_worker()


def _start_worker() -> Child:
    try:
        return Child(__name__, str(MOST_MEGABYTES), quiet=True)
    except ChildProcessError as error:
        raise SemplexError(
            f"Could not start a reader. Run `{sys.executable} -m {__name__} {MOST_MEGABYTES}` to see why."
        ) from error


@atexit.register
def stop_workers() -> None:
    while _idle:
        _idle.pop().stop()


def _work(megabytes: int) -> None:
    if sys.platform == "linux":
        import resource

        with suppress(ValueError):  # a lower limit is in force already
            resource.setrlimit(resource.RLIMIT_DATA, (megabytes << 20, megabytes << 20))
    answer_parent(_read)


def _read(request: bytes) -> bytes:
    path, id, content, seconds = msgpack.decode(request)
    faulthandler.dump_traceback_later(seconds, exit=True)  # it also ends a parser that is stuck in C
    try:
        reply = msgpack.encode(read_document(Path(os.fsdecode(path)), id, content))
    except SemplexError as error:
        reply = msgpack.encode(Fault.of(error))
    faulthandler.cancel_dump_traceback_later()
    return reply


if __name__ == "__main__":
    _work(int(sys.argv[1]))
elif hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_idle.clear)
