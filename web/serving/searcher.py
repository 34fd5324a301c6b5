"""A searcher: a subprocess that runs the whole application, guards included, on its parent's requests."""

import io
import sys
from functools import cache
from pathlib import Path
from wsgiref.types import WSGIApplication, WSGIEnvironment

from msgspec import Struct, msgpack
from werkzeug.test import run_wsgi_app

from semplex.core.child import answer_parent
from semplex.indexer.updater import Updater
from semplex.search import Engine
from semplex.web.app import create_app
from semplex.web.security.access import Access
from semplex.web.serving.warming import warm


class Request(Struct, frozen=True):
    """A request without a body. It carries `access` because any user can read a process's arguments."""

    access: Access
    variables: dict[str, str]

    @staticmethod
    def of(environ: WSGIEnvironment, access: Access) -> Request:
        return Request(access, {name: value for name, value in environ.items() if isinstance(value, str)})


class Reply(Struct, frozen=True):
    status: str
    headers: list[tuple[str, str]]
    body: bytes


def _search(index: Path) -> None:
    engine = Engine.open(index)
    warm(engine)

    @cache
    def application(access: Access) -> WSGIApplication:
        return create_app(engine, access, Updater(index))  # never started: only the parent writes

    def answer(message: bytes) -> bytes:
        request = msgpack.decode(message, type=Request)
        environ = {**request.variables, "wsgi.input": io.BytesIO(), "wsgi.errors": sys.stderr}
        chunks, status, headers = run_wsgi_app(application(request.access), environ, buffered=True)
        return msgpack.encode(Reply(status, headers.to_wsgi_list(), b"".join(chunks)))

    answer_parent(answer)


if __name__ == "__main__":
    _search(Path(sys.argv[1]))
