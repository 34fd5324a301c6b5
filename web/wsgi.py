"""The application for a WSGI server other than the one in `semplex serve`."""

import os

from flask import Flask

from semplex.search import Engine
from semplex.web.app import create_app
from semplex.web.security.access import TOKEN_VARIABLE, Access


def application(index: str | os.PathLike[str], *, public: bool = False, token: str | None = None) -> Flask:
    """The pages and the API over an index folder. Only a `public` one answers to names but localhost.

    Behind a proxy every request looks local, so none is trusted: changes need `token`, or else that in
    the environment, and with neither they are switched off.
    """
    token = token or os.environ.get(TOKEN_VARIABLE) or None
    return create_app(Engine.open(index), Access(loopback_only=not public, token=token))
