"""Puts the targets of links in the one form that lets equal targets be recognised."""

from collections.abc import Iterable
from itertools import islice
from urllib.parse import quote, unquote, unquote_to_bytes, urljoin, urlsplit

WEB_SCHEMES = ("http", "https")
LONGEST_LINK = 4_000  # characters; every relative link repeats its base
MOST_LINKS = 100_000  # of one file


def absolute_links(targets: Iterable[str], url: str) -> tuple[str, ...]:
    """The distinct addresses, other than its own, that the page at `url` links to: the first, in order."""
    distinct = dict.fromkeys(target.partition("#")[0].strip() for target in targets)
    links = dict.fromkeys(absolute_link(target, url) for target in islice(distinct, MOST_LINKS))
    return tuple(link for link in links if link and link != url)


def absolute_link(target: str, base: str) -> str:
    """A web or mailto URL, or a file URL as `Path.as_uri` writes it, without fragment; or nothing."""
    if len(target) > LONGEST_LINK:
        return ""
    try:
        parts = urlsplit(urljoin(base, target))
    except ValueError:
        return ""
    if parts.scheme == "file" and target.startswith("//"):  # a web link that leaves its scheme open
        parts = parts._replace(scheme="https")
    if parts.scheme in WEB_SCHEMES and parts.netloc:
        return parts._replace(fragment="").geturl()
    if parts.scheme == "mailto" and parts.path:
        return f"mailto:{unquote(parts.path).strip()}"
    if parts.scheme == "file":
        return "file://" + quote(unquote_to_bytes(parts.path), safe="/:" if parts.path[2:3] == ":" else "/")
    return ""
