"""How a request proves the token, and how a browser is asked for it, remembers it and forgets it."""

import hmac
from http import HTTPStatus
from urllib.parse import urlsplit

from flask import Blueprint, Response, after_this_request, g, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue
from werkzeug.datastructures import WWWAuthenticate
from werkzeug.exceptions import Unauthorized

from semplex.web.api.operations import API_PREFIX, takes
from semplex.web.security.proxy import is_encrypted, own_path

COOKIE_SECONDS = 30 * 24 * 3600
CHECKING = "session.check"  # the endpoint that only checks the token
LOCKING = ("session.end", "session.lock")
CHALLENGE = WWWAuthenticate("Bearer")


def session_routes() -> Blueprint:
    routes = Blueprint("session", __name__)

    @routes.post(f"{API_PREFIX}/session")
    @takes()
    def check() -> dict[str, bool]:
        """Check the token, and do nothing else."""
        return {"owner": True}

    @routes.delete(f"{API_PREFIX}/session")
    @takes(status=HTTPStatus.NO_CONTENT)
    def end() -> tuple[str, int]:
        """Clear the token's cookie."""
        _set_cookie("", 0)
        return "", HTTPStatus.NO_CONTENT

    @routes.post("/lock")
    def lock() -> ResponseReturnValue:
        _set_cookie("", 0)
        return redirect(_referring_page(), HTTPStatus.SEE_OTHER)

    return routes


def has_token(token: str) -> bool:
    if g.get("gave_token"):
        return True
    bearer = request.authorization.token if request.authorization else None
    return _matches(bearer, token) or _matches(request.cookies.get(_cookie_name()), _digest(token))


def accept_token(token: str) -> bool:
    """Whether the request's form holds the token. If so, the browser gets a cookie that proves it."""
    if not _matches(request.form.get("token", "").strip(), token):
        return False
    g.gave_token = True
    _set_cookie(_digest(token), COOKIE_SECONDS)
    return True


def ask_for_token() -> ResponseReturnValue:
    """Refuse a write. A page's form comes back as it was filled in, to be sent again with the token."""
    if request.path.startswith(f"{API_PREFIX}/"):
        raise Unauthorized(
            "The token is missing or wrong. Give the one that the server was started with, or printed. "
            "A program sends it as `Authorization: Bearer TOKEN`.",
            www_authenticate=CHALLENGE,
        )
    page = render_template("token_needed.html", back=_referring_page())
    return page, HTTPStatus.UNAUTHORIZED, {"WWW-Authenticate": CHALLENGE.to_header()}


def _referring_page() -> str:
    """Always a page of this site. The one that asks for the token hands on the page before it."""
    try:
        parts = urlsplit(request.form.get("back") or request.referrer or url_for("search.page"))
    except ValueError:
        return url_for("search.page")
    return own_path(parts.path) + (f"?{parts.query}" if parts.query else "")


def _set_cookie(value: str, seconds: int) -> None:
    @after_this_request
    def add(response: Response) -> Response:
        secure = is_encrypted()
        response.set_cookie(_cookie_name(), value, seconds, secure=secure, httponly=True, samesite="Lax")
        return response


def _cookie_name() -> str:
    """It has the port, which browsers ignore for cookies."""
    return f"semplex-{request.environ.get('SERVER_PORT', '')}"


def _digest(token: str) -> str:
    return hmac.new(token.encode(), b"cookie", "sha256").hexdigest()


def _matches(given: str | None, secret: str) -> bool:
    return hmac.compare_digest((given or "").encode(errors="replace"), secret.encode())
