"""Keeps other sites away from the collection, and documents' text from running as code."""

import mimetypes
from ipaddress import ip_address
from urllib.parse import urlsplit

from flask import Response, abort, request

from semplex.core.limits import check_length
from semplex.web.security.proxy import is_proxied, own_origins

LARGEST_REQUEST = 128 * 2**20  # bytes
TOO_LARGE = f"The request is over {LARGEST_REQUEST >> 20} MB. Send fewer or smaller files at a time."
READING_METHODS = ("GET", "HEAD", "OPTIONS")
FOREIGN_NAME = (
    "This server answers only at localhost. To use another name, serve with --host 0.0.0.0, "
    "or with --token behind a proxy that sends a Via header."
)
FOREIGN_SITE = "This server does not answer requests from other sites."
SECURITY_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; connect-src 'self'; style-src 'self'; img-src 'self'; "
        "form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
    ),
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",  # the query is in the URL
    "X-Content-Type-Options": "nosniff",
}

# With `nosniff` a browser refuses a file of the wrong type, and on Windows types come from the registry.
for suffix, media_type in {".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml"}.items():
    mimetypes.add_type(media_type, suffix)


def add_security_headers(response: Response) -> Response:
    """A route may set a policy of its own, as one that serves an original file must."""
    for name, value in SECURITY_HEADERS.items():
        response.headers.setdefault(name, value)
    return response


def refuse_foreign_request() -> None:
    """A foreign Host is how DNS rebinding looks, and a foreign Origin is another site's script or form."""
    if not _is_loopback(request.host):
        abort(403, FOREIGN_NAME)
    if request.origin not in (None, f"{request.scheme}://{request.host}"):
        abort(403, f"{FOREIGN_SITE} Behind a proxy, serve with --token.")


def refuse_unproxied_request(has_token: bool) -> None:
    """The same for a server with a token, which may also be reached under the name of a proxy."""
    if not (_is_loopback(request.host) or is_proxied() or has_token):
        abort(403, FOREIGN_NAME)
    if request.origin and not _is_from_own_site():
        abort(403, FOREIGN_SITE)


def refuse_forged_request() -> None:
    """Stop cross-site request forgery."""
    if request.method not in READING_METHODS and not _is_from_own_site():
        abort(403, "This server does not accept changes from other sites.")


def refuse_oversized_request() -> None:
    """The limits on any request. A route may set lower ones."""
    request.max_content_length = LARGEST_REQUEST  # for a body of no stated length
    if (request.content_length or 0) > LARGEST_REQUEST:
        abort(413, TOO_LARGE)
    for name, value in request.args.items(multi=True):
        check_length(value, name)


def _is_from_own_site() -> bool:
    """By two headers that a browser adds and a page cannot change. A program such as curl sends neither."""
    if site := request.headers.get("Sec-Fetch-Site"):
        return site in ("same-origin", "none")
    return request.origin in (None, *own_origins())


def _is_loopback(host: str) -> bool:
    try:
        name = urlsplit(f"//{host}").hostname or ""
        return name == "localhost" or ip_address(name).is_loopback
    except ValueError:
        return False
