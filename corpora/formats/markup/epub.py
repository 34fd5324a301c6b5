"""EPUB books: the HTML chapters, in reading order."""

import re
from xml.etree.ElementTree import Element

from semplex.core.errors import SemplexError
from semplex.corpora.document import Document
from semplex.corpora.formats.markup import html
from semplex.corpora.formats.office.archive import Archive, open_archive, part_name
from semplex.corpora.formats.office.properties import Properties
from semplex.corpora.formats.office.xml_tree import attribute, texts
from semplex.corpora.passages import Section

# HTML takes XHTML's `<title/>` for an opening tag, and the whole chapter for its content.
_SELF_CLOSED = re.compile(rb"<(title|script|style|iframe|textarea|a|h[1-6])(\s[^<>]*)?/>")
# In a book these hold chapter titles and notes, not a site's furniture.
_MARGINS = re.compile(rb"<(/?)(?:aside|header|footer)(?=[\s>])")


def read(data: bytes, url: str) -> Document:
    with open_archive(data) as archive:
        name = attribute(archive.xml("META-INF/container.xml"), ".//rootfile", "full-path")
        package = archive.xml(name)
        parts = _spine(package, name)
        _refuse_locked(archive, parts)
        chapters = [html.read(_as_html(archive.content(part)), "") for part in parts]
    sections = [Section([it.text], it.heading) for chapter in chapters for it in chapter.passages]
    links = [link for chapter in chapters for link in chapter.links]
    return _properties(package).document(url, sections, links)


def _spine(package: Element, name: str) -> list[str]:
    """The distinct parts of the book that are HTML, in reading order."""
    items = {item.get("id"): item for item in package.iter("item") if "html" in item.get("media-type", "")}
    ids = (reference.get("idref") for reference in package.iter("itemref"))
    return list(dict.fromkeys(part_name(items[id].get("href", ""), name) for id in ids if id in items))


def _refuse_locked(archive: Archive, parts: list[str]) -> None:
    """Only encrypted chapters count: many free books encrypt their fonts."""
    references = archive.optional_xml("META-INF/encryption.xml").iter("CipherReference")
    if {part_name(reference.get("URI", ""), "") for reference in references}.intersection(parts):
        raise SemplexError("The book is locked with DRM. Get a copy without DRM from its seller.")


def _as_html(xhtml: bytes) -> bytes:
    return _MARGINS.sub(rb"<\1div", _SELF_CLOSED.sub(rb"<\1\2></\1>", xhtml))


def _properties(package: Element) -> Properties:
    return Properties(
        title=next(iter(texts(package, "title")), ""),
        author=";".join(texts(package, "creator")),
        date=next(iter(texts(package, "date")), ""),
        keywords=";".join(texts(package, "subject")),
    )
