"""Keeps other sites away from the collection, and documents' text from running as code."""

from ipaddress import ip_address
from urllib.parse import urlsplit

from flask import Response, abort, request

SECURITY_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; style-src 'self'; img-src 'self'; "
        "form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
    ),
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",  # the query is in the URL
    "X-Content-Type-Options": "nosniff",
}


def add_security_headers(response: Response) -> Response:
    response.headers.update(SECURITY_HEADERS)
    return response


def refuse_foreign_request() -> None:
    """A foreign Host is how DNS rebinding looks, and a foreign Origin is another site's script or form."""
    if not _is_loopback(request.host):
        abort(403, "This server answers only at localhost. To use another name, serve with --host 0.0.0.0.")
    if request.origin not in (None, f"{request.scheme}://{request.host}"):
        abort(403, "This server does not answer requests from other sites.")


def _is_loopback(host: str) -> bool:
    try:
        name = urlsplit(f"//{host}").hostname or ""
        return name == "localhost" or ip_address(name).is_loopback
    except ValueError:
        return False
