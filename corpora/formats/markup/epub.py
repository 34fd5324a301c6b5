"""EPUB books: the HTML chapters, in reading order."""

from xml.etree.ElementTree import Element

from semplex.core.errors import SemplexError
from semplex.corpora.document import Document
from semplex.corpora.files.decoding import decode
from semplex.corpora.formats.markup.html import html_document, html_text
from semplex.corpora.formats.office.archive import Archive, open_archive, part_name
from semplex.corpora.formats.office.properties import Properties
from semplex.corpora.formats.office.xml_tree import attribute, texts
from semplex.corpora.passages import Section


def read(data: bytes, url: str) -> Document:
    with open_archive(data) as archive:
        name = attribute(archive.xml("META-INF/container.xml"), ".//rootfile", "full-path")
        package = archive.xml(name)
        parts = _chapters(archive, package, name)
        _refuse_locked(archive, parts)
        pages = (decode(archive.content(part)) for part in parts)
        chapters = [html_document(page, "", is_xhtml=True, is_site=False) for page in pages]
    sections = [Section([it.text], it.heading) for chapter in chapters for it in chapter.passages]
    links = [link for chapter in chapters for link in chapter.links]
    return _properties(package).document(url, sections, links)


def _chapters(archive: Archive, package: Element, name: str) -> list[str]:
    """The distinct pages of the book in reading order, then those that only links lead to, such as notes."""
    items = {item.get("id"): item for item in package.iter("item")}
    parts = {id: part_name(item.get("href", ""), name) for id, item in items.items()}
    kinds = {id: item.get("media-type", "") for id, item in items.items()}
    spine = [reference.get("idref") for reference in package.iter("itemref")]
    ids = [id for id in spine if any(kind in kinds.get(id, "") for kind in ("html", "svg"))]
    ids += [
        id
        for id, item in items.items()
        if "html" in kinds[id] and "nav" not in item.get("properties", "") and parts[id] in archive
    ]
    return list(dict.fromkeys(parts[id] for id in ids))


def _refuse_locked(archive: Archive, parts: list[str]) -> None:
    """Only encrypted chapters count: many free books encrypt their fonts."""
    references = archive.optional_xml("META-INF/encryption.xml").iter("CipherReference")
    if {part_name(reference.get("URI", ""), "") for reference in references}.intersection(parts):
        raise SemplexError("The book is locked with DRM. Get a copy without DRM from its seller.")


def _properties(package: Element) -> Properties:
    return Properties(
        title=next(iter(texts(package, "title")), ""),
        author=";".join(texts(package, "creator")),
        date=next(iter(texts(package, "date")), ""),
        keywords=";".join(texts(package, "subject")),
        description=html_text(" ".join(texts(package, "description"))),
        aliases=";".join(texts(package, "title")[1:]),
    )
