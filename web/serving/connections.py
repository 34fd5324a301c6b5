"""Keeps room for new connections, however many are left open and silent."""

import socket
import sys
import time
from contextlib import suppress
from typing import Any

from waitress.server import TcpWSGIServer

MOST_CONNECTIONS = 480  # every turn of the loop visits each; on Windows, `select` takes at most 512 sockets
FILES_PER_CONNECTION = 4  # its socket, files for a large request and a large answer, and one for the index
SPARE_SOCKETS = 8  # the listener, its trigger, and the newcomers for which room is being made
IDLE_SECONDS = 1.0  # a new connection gets this long to begin its request
STALLED_SECONDS = 10.0  # the same for a pause within a request or an answer


def most_connections() -> int:
    if sys.platform == "win32":
        return MOST_CONNECTIONS
    import resource

    files, _ = resource.getrlimit(resource.RLIMIT_NOFILE)
    is_ample = files == resource.RLIM_INFINITY
    return MOST_CONNECTIONS if is_ample else min(MOST_CONNECTIONS, files // FILES_PER_CONNECTION)


class RoomyServer(TcpWSGIServer):
    """When it is full, it closes the connections that have been silent longest. waitress would wait."""

    def __init__(self, app: Any, sockets: dict[int, Any], listener: socket.socket, **settings: Any) -> None:
        self._most = most_connections()
        settings |= {
            "sockinfo": (listener.family, listener.type, listener.proto, listener.getsockname()),
            "bind_socket": False,
            "connection_limit": self._most + SPARE_SOCKETS,
            "asyncore_use_poll": True,  # `select` fails at any descriptor past 1023, however few it watches
        }
        super().__init__(app, sockets, _sock=listener, **settings)

    def readable(self) -> bool:
        """The loop asks at every turn, and at least once a second."""
        channels = vars(self)["active_channels"].values()  # waitress's type stubs lack it
        if (excess := len(channels) - self._most) > 0:
            now = time.time()
            silent = [channel for channel in channels if _is_silent(channel, now)]
            for channel in sorted(silent, key=lambda channel: channel.last_activity)[:excess]:
                _hang_up(channel)
        return super().readable()


def _is_silent(channel: Any, now: float) -> bool:
    """Never while the application has its request."""
    patience = STALLED_SECONDS if channel.request or channel.total_outbufs_len else IDLE_SECONDS
    return not channel.requests and bool(now - channel.last_activity >= patience)


def _hang_up(channel: Any) -> None:
    """The loop closes it. Were it closed here, its descriptor might be reused while the loop watches it."""
    channel.will_close = True
    with suppress(OSError):
        channel.socket.shutdown(socket.SHUT_RDWR)
