"""Tells whether a file has changed, and whether it is still changing."""

import os
import signal
import sys
import time
from collections.abc import Iterable

from msgspec import Struct

SECOND = 10**9
FINE_TICK, COARSE_TICK = SECOND // 50, 2 * SECOND  # of a file system's clock; FAT counts in two seconds


class Stamp(Struct, frozen=True, array_like=True, gc=False):
    """Times are in nanoseconds."""

    size: int
    written: int
    changed: int  # new permissions move it too, and so does an edit that sets the old time again

    @staticmethod
    def of(status: os.stat_result) -> Stamp:
        changed = status.st_mtime_ns if sys.platform == "win32" else status.st_ctime_ns  # there, of creation
        return Stamp(status.st_size, status.st_mtime_ns, changed)

    def is_of_same_version(self, now: Stamp) -> bool:
        """Whether the file, or a copy that kept its time, was not written since. Format 1 had one time."""
        return self.size == now.size and self.written in (now.written, max(now.written, now.changed))


UNKNOWN = Stamp(0, 0, 0)


def await_next_tick(stamps: Iterable[Stamp]) -> None:
    """Wait until any further edit must change these stamps. One within the clock's tick might not."""
    now = time.time_ns()
    ends = (one.changed + (FINE_TICK if one.changed % SECOND else COARSE_TICK) for one in stamps)
    _sleep_until(max((end for end in ends if end <= now + COARSE_TICK), default=0))


def has_settled(path: bytes, stamp: Stamp, quiet_seconds: float) -> bool:
    """Whether a file still has this stamp after so long, and no program has it open for writing."""
    _sleep_until(min(stamp.changed, time.time_ns()) + int(quiet_seconds * SECOND))
    try:
        with open(path, "rb") as file:  # noqa: PTH123 (Path takes no bytes)
            return not _has_writer(file.fileno()) and Stamp.of(os.fstat(file.fileno())) == stamp
    except OSError:
        return False


def _has_writer(descriptor: int) -> bool:
    """Only Linux tells, by refusing a lease, and only the file's owner. Closing the file ends the lease."""
    if sys.platform == "linux":
        import fcntl

        try:
            fcntl.fcntl(descriptor, fcntl.F_SETSIG, signal.SIGURG)  # a broken lease's usual signal is fatal
            fcntl.fcntl(descriptor, fcntl.F_SETLEASE, fcntl.F_RDLCK)
        except OSError as error:
            return isinstance(error, BlockingIOError) and _is_local(descriptor)
    return False


def _is_local(descriptor: int) -> bool:
    """A network file system also refuses a lease when its server has granted none."""
    device = os.fstat(descriptor).st_dev
    with open("/proc/self/mountinfo", "rb") as mounts:  # noqa: PTH123
        own = f"{os.major(device)}:{os.minor(device)}".encode()
        kinds = (line.partition(b" - ")[2] for line in mounts if line.split()[2] == own)
        return not any(kind.startswith((b"nfs", b"cifs", b"smb")) for kind in kinds)


def _sleep_until(nanoseconds: int) -> None:
    time.sleep(max(nanoseconds - time.time_ns(), 0) / SECOND)
