"""Who may change the collection. Every request but a GET is checked here, so routes need no code for it."""

import os
from dataclasses import dataclass
from pathlib import Path

from flask import Flask, abort, current_app, render_template, request
from flask.typing import ResponseReturnValue
from markupsafe import Markup

from semplex.core.errors import SemplexError
from semplex.web.security.guards import (
    READING_METHODS,
    refuse_foreign_request,
    refuse_forged_request,
    refuse_oversized_request,
    refuse_unproxied_request,
)
from semplex.web.security.proxy import keep_redirect_relative
from semplex.web.security.session import (
    CHECKING,
    LOCKING,
    accept_token,
    ask_for_token,
    has_token,
    session_routes,
)

TOKEN_VARIABLE = "SEMPLEX_TOKEN"
SHORTEST_TOKEN = 12  # characters; guesses are not rationed
STORING_NOTHING = ("document_api.analyse", *LOCKING)  # endpoints that are posted to, yet need no token
NO_TOKEN_SET = (
    f"Changes are switched off, because this server has no token. Start it with {TOKEN_VARIABLE} set."
)
READ_ONLY = (
    "Changes are switched off, because the index folder is read-only. "
    "Make it writable, or serve a copy that is."
)


@dataclass(frozen=True)
class Access:
    """Anyone who is answered may read. Only the owner may write, or see the server's paths."""

    loopback_only: bool = True  # answer only requests that are addressed to this machine, or to its proxy
    everyone_owns: bool = False
    token: str | None = None  # otherwise the owner is whoever has this

    def __post_init__(self) -> None:
        token = self.token
        if token is not None and not (len(token) >= SHORTEST_TOKEN and all("!" <= c <= "~" for c in token)):
            raise SemplexError(
                f"A token needs at least {SHORTEST_TOKEN} characters, all ASCII and none a space. "
                "Choose another."
            )


OWN_MACHINE = Access(everyone_owns=True)


def protect(app: Flask, access: Access, index: Path) -> None:
    """Check every request to `app`, and let its templates ask who may write."""
    app.config.update(ACCESS=access, INDEX=index)
    if access.loopback_only:
        app.before_request(_refuse_stranger if access.token else refuse_foreign_request)
    app.before_request(refuse_forged_request)
    app.before_request(refuse_oversized_request)
    app.before_request(_refuse_unauthorised_write)
    app.after_request(keep_redirect_relative)
    app.register_blueprint(session_routes())
    for function in (write_fields, is_owner, uses_token, why_locked):
        app.add_template_global(function)


def is_owner() -> bool:
    access = _access()
    return access.everyone_owns or bool(access.token and has_token(access.token))


def uses_token() -> bool:
    return bool(_access().token)


def why_locked() -> str | None:
    """Why nobody can change anything, if that is so."""
    if not (_access().everyone_owns or _access().token):
        return NO_TOKEN_SET
    return None if os.access(current_app.config["INDEX"], os.W_OK) else READ_ONLY


def write_fields() -> Markup:
    """What a form that posts must contain: a field for the token, until the browser has given it once."""
    return Markup(render_template("token_field.html") if uses_token() and not is_owner() else "")


def _refuse_stranger() -> None:
    refuse_unproxied_request(is_owner())


def _refuse_unauthorised_write() -> ResponseReturnValue | None:
    if request.method in READING_METHODS or request.endpoint in (None, *STORING_NOTHING):
        return None
    if (reason := why_locked()) and (request.endpoint != CHECKING or reason == NO_TOKEN_SET):
        abort(403, reason)
    token = _access().token
    return None if is_owner() or (token and accept_token(token)) else ask_for_token()


def _access() -> Access:
    access: Access = current_app.config["ACCESS"]
    return access
