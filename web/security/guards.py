"""Keeps other sites away from the collection, and documents' text from running as code."""

from ipaddress import ip_address
from urllib.parse import urlsplit

from flask import Response, abort, request

from semplex.core.limits import check_length

LARGEST_REQUEST = 128 * 2**20  # bytes
TOO_LARGE = f"The request is over {LARGEST_REQUEST >> 20} MB. Send fewer or smaller files at a time."
READING_METHODS = ("GET", "HEAD", "OPTIONS")
SECURITY_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; connect-src 'self'; style-src 'self'; img-src 'self'; "
        "form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
    ),
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",  # the query is in the URL
    "X-Content-Type-Options": "nosniff",
}


def add_security_headers(response: Response) -> Response:
    """A route may set a policy of its own, as one that serves an original file must."""
    for name, value in SECURITY_HEADERS.items():
        response.headers.setdefault(name, value)
    return response


def refuse_foreign_request() -> None:
    """A foreign Host is how DNS rebinding looks, and a foreign Origin is another site's script or form."""
    if not _is_loopback(request.host):
        abort(403, "This server answers only at localhost. To use another name, serve with --host 0.0.0.0.")
    if request.origin not in (None, f"{request.scheme}://{request.host}"):
        abort(403, "This server does not answer requests from other sites.")


def refuse_forged_request() -> None:
    """Stop cross-site request forgery by two headers that a browser adds and a page cannot change.

    A program such as curl sends neither. The scheme is not compared, since a proxy may end TLS.
    """
    if request.method in READING_METHODS:
        return
    if site := request.headers.get("Sec-Fetch-Site"):
        is_own = site in ("same-origin", "none")
    else:
        is_own = request.origin in (None, f"http://{request.host}", f"https://{request.host}")
    if not is_own:
        abort(403, "This server does not accept changes from other sites.")


def refuse_oversized_request() -> None:
    """The limits on any request. A route may set lower ones."""
    request.max_content_length = LARGEST_REQUEST  # for a body of no stated length
    if (request.content_length or 0) > LARGEST_REQUEST:
        abort(413, TOO_LARGE)
    for name, value in request.args.items(multi=True):
        check_length(value, name)


def _is_loopback(host: str) -> bool:
    try:
        name = urlsplit(f"//{host}").hostname or ""
        return name == "localhost" or ip_address(name).is_loopback
    except ValueError:
        return False
