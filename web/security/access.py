"""Who may change the collection. Every request but a GET is checked here, so routes need no code for it."""

import hmac
import os
from dataclasses import dataclass
from pathlib import Path

from flask import Flask, Response, abort, after_this_request, current_app, g, render_template, request
from markupsafe import Markup
from werkzeug.datastructures import WWWAuthenticate
from werkzeug.exceptions import Unauthorized

from semplex.core.errors import SemplexError
from semplex.web.security.guards import (
    READING_METHODS,
    refuse_foreign_request,
    refuse_forged_request,
    refuse_oversized_request,
)

TOKEN_VARIABLE = "SEMPLEX_TOKEN"
SHORTEST_TOKEN = 12  # characters; guesses are not rationed
COOKIE_SECONDS = 30 * 24 * 3600
SESSION = "session"  # the endpoint that only checks the token
STORING_NOTHING = ("document_api.analyse",)  # endpoints that are posted to, yet only read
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

    loopback_only: bool = True  # answer only requests that are addressed to this machine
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
    """Check every request to `app`, and give its templates `write_fields`, `is_owner` and `why_locked`."""
    app.config.update(ACCESS=access, INDEX=index)
    if access.loopback_only:
        app.before_request(refuse_foreign_request)
    app.before_request(refuse_forged_request)
    app.before_request(refuse_oversized_request)
    app.before_request(_refuse_unauthorised_write)
    app.add_url_rule("/api/session", SESSION, lambda: {"owner": True}, methods=["POST"])
    for function in (write_fields, is_owner, why_locked):
        app.add_template_global(function)


def is_owner() -> bool:
    access = _access()
    if access.everyone_owns or not access.token:
        return access.everyone_owns
    if g.get("gave_token"):
        return True
    bearer = request.authorization.token if request.authorization else None
    name, value = _cookie(access.token)
    return _matches(bearer, access.token) or _matches(request.cookies.get(name), value)


def why_locked() -> str | None:
    """Why nobody can change anything, if that is so."""
    if not (_access().everyone_owns or _access().token):
        return NO_TOKEN_SET
    return None if os.access(current_app.config["INDEX"], os.W_OK) else READ_ONLY


def write_fields() -> Markup:
    """What a form that posts must contain: a field for the token, until the browser has given it once."""
    return Markup(render_template("token_field.html") if _access().token and not is_owner() else "")


def _refuse_unauthorised_write() -> None:
    if request.method in READING_METHODS or request.endpoint in (None, *STORING_NOTHING):
        return
    if (reason := why_locked()) and (request.endpoint != SESSION or reason == NO_TOKEN_SET):
        abort(403, reason)
    if is_owner():
        return
    token = _access().token
    if not token or not _matches(request.form.get("token", "").strip(), token):
        raise Unauthorized(
            "The token is missing or wrong. Give the one that the server was started with, or printed. "
            "A program sends it as `Authorization: Bearer TOKEN`.",
            www_authenticate=WWWAuthenticate("Bearer"),
        )
    g.gave_token = True

    @after_this_request
    def remember(response: Response) -> Response:
        response.set_cookie(
            *_cookie(token), COOKIE_SECONDS, secure=request.is_secure, httponly=True, samesite="Lax"
        )
        return response


def _access() -> Access:
    access: Access = current_app.config["ACCESS"]
    return access


def _cookie(token: str) -> tuple[str, str]:
    """A name and a value that prove the token. The name has the port, which browsers ignore for cookies."""
    port = request.environ.get("SERVER_PORT", "")
    return f"semplex-{port}", hmac.new(token.encode(), b"cookie", "sha256").hexdigest()


def _matches(given: str | None, secret: str) -> bool:
    return hmac.compare_digest((given or "").encode(errors="replace"), secret.encode())
