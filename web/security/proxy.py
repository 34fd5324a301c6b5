"""What a request tells of a reverse proxy in front of the server.

A page's script can send any `X-Forwarded-` header to its own site, so none of them lets a request in.
"""

from flask import Response, request

# Scripts are forbidden to set either. A proxy adds the first, and a browser the second, but to a name
# other than localhost only over HTTPS, which the server itself does not speak.
PROXY_SIGNS = ("Via", "Sec-Fetch-Site")


def is_proxied() -> bool:
    """For a request to a foreign name: whether it came through a proxy, and so not by DNS rebinding."""
    return any(name in request.headers for name in PROXY_SIGNS)


def is_encrypted() -> bool:
    """Whether the client used HTTPS. One that lies gets a cookie that it cannot use."""
    scheme = _forwarded("Proto").lower()
    return request.is_secure or scheme == "https" or (request.origin or "").startswith("https://")


def own_origins() -> list[str]:
    """In either scheme, since a proxy may end TLS. Another site's script cannot add a header unasked."""
    hosts = filter(None, (request.host, _forwarded("Host")))
    return [f"{scheme}://{host}" for host in hosts for scheme in ("http", "https")]


def keep_redirect_relative(response: Response) -> Response:
    """The router's own redirects name a scheme and a host, which need not be those that the client used."""
    if response.location and response.location.startswith(request.host_url):
        response.location = own_path(response.location.removeprefix(request.host_url))
    return response


def own_path(path: str) -> str:
    """With exactly one slash in front, since a browser takes what follows two for a host."""
    return "/" + path.lstrip("/\\")


def _forwarded(name: str) -> str:
    """Of a chain of proxies, the first is the one that the client spoke to."""
    return request.headers.get(f"X-Forwarded-{name}", "").partition(",")[0].strip()
