"""Rewrites the markup at which a parser of HTML would lose the text that follows."""

import html
import re

VOID = "area|base|br|col|embed|hr|img|input|link|meta|param|path|source|track|wbr"
SWALLOWING = "iframe|noembed|noframes|noscript|plaintext|script|select|style|template|textarea|title|xmp"
OPENING_CHARACTERS = 2000

_ATTRIBUTES = r"""(?:/|\s(?:[^<>"']++|"[^"<]*+"|'[^'<]*+')*+)"""
_CODE = r"(?P<code>script|style)\b[^<>]*+>(?:[^<]++|<(?!/(?P=code)))*+"  # is passed over, whatever it holds
_IN_HTML = re.compile(rf"<(?:(?P<tag>{SWALLOWING}){_ATTRIBUTES}(?<=/)>|{_CODE})", re.IGNORECASE)
_IN_XHTML = re.compile(
    rf"<(?:(?!(?:{VOID})[\s/])(?P<tag>[\w:-]++){_ATTRIBUTES}(?<=[\s\"'\w]/)>"
    rf"|!\[CDATA\[(?P<text>.*?)(?:\]\]>|\Z)|{_CODE})",
    re.DOTALL,
)
_VOID = re.compile(rf"(?:{VOID})(?!\S)")
_DECLARATION = re.compile(r"<\?xml\s|xmlns=[\"']http://www.w3.org/1999/xhtml")
_SWALLOWING = re.compile(rf"<(/?)({SWALLOWING})(?=[\s/>])", re.IGNORECASE)


def as_html(page: str, is_xhtml: bool = False) -> str:
    """HTML takes `<title/>` for an opening tag, the whole page for its content, and CDATA for a comment."""
    if "<![CDATA[" not in page and not _has_self_closed(page):
        return page
    if is_xhtml or _DECLARATION.search(page, 0, OPENING_CHARACTERS):
        return _IN_XHTML.sub(_rewritten, page)
    return _IN_HTML.sub(_rewritten, page)


def escape_unclosed(fragment: str) -> str:
    """Makes text of a tag such as `<title>` that prose only mentions."""
    tags = _SWALLOWING.findall(fragment)
    if not tags:
        return fragment
    closed = {name.lower() for slash, name in tags if slash}
    return _SWALLOWING.sub(lambda tag: tag[0] if tag[2].lower() in closed else f"&lt;{tag[2]}", fragment)


def _has_self_closed(page: str) -> bool:
    """Whether any tag but a void one closes itself. This is far faster to tell than to rewrite."""
    return any(not _VOID.match(piece, piece.rfind("<") + 1) for piece in page.split("/>")[:-1])


def _rewritten(match: re.Match[str]) -> str:
    if match["tag"]:
        return f"{match[0][:-2]}></{match['tag']}>"
    return match[0] if match["code"] else html.escape(match["text"])
