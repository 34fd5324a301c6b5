"""Runs the application on waitress."""

import errno
import logging
import socket
from collections.abc import Callable
from ipaddress import ip_address

from waitress.server import create_server

from semplex.corpora.errors import SemplexError
from semplex.search import Engine
from semplex.web.access import OWN_MACHINE, Access
from semplex.web.app import create_app

HIGHEST_PORT = 65_535
LARGEST_BODY = 1 << 28  # bytes


def serve(engine: Engine, host: str, port: int, on_ready: Callable[[str], None]) -> None:
    """Answer requests until interrupted. `on_ready` gets the URL once it listens; port 0 picks a free one."""
    with _listen(host, port) as listener:
        address, port = listener.getsockname()[:2]
        app = create_app(engine, OWN_MACHINE if ip_address(address).is_loopback else Access(loopback_only=False))
        logging.getLogger("waitress.queue").setLevel(logging.ERROR)  # a request that waits is no fault
        server = create_server(app, sockets=[listener], ident="semplex", max_request_body_size=LARGEST_BODY)
        try:
            on_ready(_url(address, port))
            server.run()
        finally:
            server.close()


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
