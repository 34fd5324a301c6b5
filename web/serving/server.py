"""Runs the application on waitress."""

import errno
import json
import logging
import secrets
import socket
import threading
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from http import HTTPStatus
from ipaddress import ip_address
from typing import Any

from waitress.channel import HTTPChannel
from waitress.task import ErrorTask
from waitress.wasyncore import close_all

from semplex.core.errors import SemplexError
from semplex.indexer.updater import Updater
from semplex.search import Engine
from semplex.web.app import create_app
from semplex.web.security.access import OWN_MACHINE, Access
from semplex.web.security.guards import LARGEST_REQUEST, TOO_LARGE
from semplex.web.serving.connections import RoomyServer
from semplex.web.serving.dispatcher import Dispatcher

HIGHEST_PORT = 65_535
LARGEST_BODY = 2 * LARGEST_REQUEST  # past this waitress hangs up, and a browser shows no message
TOKEN_BYTES = 18
WAKING_SECONDS = 1.0  # on Windows, Ctrl-C does not end a wait for a thread
THREADS = 32  # under load, most of them only wait for a searcher


def serve(
    engine: Engine,
    host: str,
    port: int,
    on_ready: Callable[[str], None],
    *,
    updater: Updater | None = None,
    token: str | None = None,
    on_new_token: Callable[[str], None] = print,
) -> None:
    """Answer requests until interrupted. `on_ready` gets the URL once it listens; port 0 picks a free one.

    Changes need the `token`, if there is one. Off loopback there must be, so one is made if need be.
    Give an `engine` straight from `Engine.open`, since searcher processes open its index in that way.
    """
    with _listen(host, port) as listener:
        address, port = listener.getsockname()[:2]
        is_loopback = ip_address(address).is_loopback
        if not token and not is_loopback:
            on_new_token(token := secrets.token_urlsafe(TOKEN_BYTES))
        access = Access(is_loopback, token=token) if token else OWN_MACHINE
        app = Dispatcher(create_app(engine, access, updater), engine.snapshot.folder, access)
        logging.getLogger("waitress.queue").setLevel(logging.ERROR)  # a request that waits is no fault
        channels: dict[int, Any] = {}
        server = RoomyServer(
            app,
            channels,
            listener,
            ident="semplex",
            threads=THREADS,
            max_request_body_size=LARGEST_BODY,
            clear_untrusted_proxy_headers=False,  # the application knows how far to trust them
        )
        server.channel_class = _Channel
        _run(server, channels, partial(on_ready, _url(address, port)))


def _run(server: Any, channels: dict[int, Any], on_ready: Callable[[], None]) -> None:
    """The loop gets its own thread: a Ctrl-C that lands inside waitress can leave a lock held for good."""
    loop = threading.Thread(target=server.run, name="semplex-server", daemon=True)
    loop.start()
    with suppress(KeyboardInterrupt):
        try:
            on_ready()
            while loop.is_alive():
                loop.join(WAKING_SECONDS)
        finally:
            server.task_dispatcher.shutdown()
            server.trigger.pull_trigger(partial(close_all, channels))
            loop.join(WAKING_SECONDS)


class _JsonErrorTask(ErrorTask):
    """Reports as JSON what waitress refuses before the application sees it."""

    def execute(self) -> None:
        error = vars(self.request)["error"]  # waitress's type stubs lack it
        message = TOO_LARGE if error.code == HTTPStatus.REQUEST_ENTITY_TOO_LARGE else f"{error.reason}."
        body = json.dumps({"error": message}).encode()
        self.status, self.content_length = f"{error.code} {error.reason}", len(body)
        self.response_headers = [("Content-Type", "application/json"), ("Connection", "close")]
        self.close_on_finish = True
        self.write(body)


class _Channel(HTTPChannel):
    error_task_class = _JsonErrorTask


def _listen(host: str, port: int) -> socket.socket:
    if not 0 <= port <= HIGHEST_PORT:
        raise SemplexError(f"There is no port {port}. Give --port a number up to {HIGHEST_PORT}.")
    bad_host = SemplexError(
        f"Cannot listen on {host!r}: it is not an address of this machine. "
        "Give --host 127.0.0.1, or 0.0.0.0 to let other machines in."
    )
    if not host or not host.isascii():  # to a socket, the empty host means every address
        raise bad_host
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        return socket.create_server((host.strip("[]") or host, port), family=family)
    except OSError as error:
        if error.errno == errno.EADDRINUSE:
            raise SemplexError(f"Port {port} is in use. Choose another with --port.") from error
        if error.errno == errno.EACCES:
            raise SemplexError(f"Port {port} needs privileges. Give --port a number above 1023.") from error
        raise bad_host from error


def _url(address: str, port: int) -> str:
    host = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(address, address)
    return f"http://[{host}]:{port}/" if ":" in host else f"http://{host}:{port}/"
