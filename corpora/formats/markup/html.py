"""HTML pages, without the navigation that a site puts around them."""

from selectolax.lexbor import LexborHTMLParser, LexborNode

from semplex.corpora.document import Document, FieldValue
from semplex.corpora.files.decoding import decode
from semplex.corpora.formats.markup.blocks import Block, group_sections, read_blocks
from semplex.corpora.formats.markup.link_lists import without_link_lists
from semplex.corpora.metadata.fields import normalise_fields
from semplex.corpora.metadata.links import absolute_link, absolute_links
from semplex.corpora.passages import split_sections

MAIN = "main, [role=main]"
# Never content, wherever it stands. Sphinx puts footnotes and topics in `aside`.
NAVIGATION = """
    nav, aside:not(.footnote, .footnote-list, .citation, .topic, .admonition), footer:not(blockquote *),
    button:not(h1 *, h2 *, h3 *, h4 *), [role=navigation], [role=search], [role=banner], [role=contentinfo],
    [role=complementary], .headerlink, .mw-editsection, .viewcode-link, .breadcrumb, .breadcrumbs,
    .toc, #toc, .toctree-wrapper, .indextable, .modindextable, .sphinxsidebar, .navbox, .skip-link
"""
# Site furniture on a page that does not mark its main content.
SURROUNDINGS = """
    header:not(article *, section *, #title-block-header), #header, #footer, .footer, #sidebar, .sidebar,
    #nav, .nav, .navbar, #navigation, .navigation, #menu, .navheader, .navfooter, .topnav, .bottomnav
"""
TITLE_SEPARATORS = tuple(f" {mark} " for mark in ("-", "–", "—", "|", "·", "•", "»", "::", "/"))
META_FIELDS = {
    "author": ("citation_author", "author", "dc.creator"),
    "date": ("citation_publication_date", "citation_date", "article:published_time", "date", "dc.date"),
    "doi": ("citation_doi", "prism.doi", "doi"),
    "keywords": ("keywords", "citation_keywords", "article:tag"),
    "url": ("og:url",),
}


def read(data: bytes, url: str) -> Document:
    return html_document(decode(data), url)


def html_document(html: str, url: str) -> Document:
    """The document for a page that is already text."""
    page = LexborHTMLParser(html)
    blocks = _content(page)
    targets = (link for block in blocks for link in block.links)
    passages = split_sections(group_sections(blocks))
    links = tuple(link for link in absolute_links(targets, _base(page, url)) if link != url)
    return Document(url, _title(page, blocks), passages, links, _fields(page))


def _base(page: LexborHTMLParser, url: str) -> str:
    """The address from which relative links start."""
    base = page.css_first("base[href]")
    href = (base.attrs.get("href") or "").strip() if base else ""
    return (href and absolute_link(href, url)) or url


def _content(page: LexborHTMLParser) -> list[Block]:
    mains = page.css(MAIN)
    if len({main.mem_id for main in mains}) == 1:
        return _blocks(mains[0], NAVIGATION)
    return _blocks(page.body, f"{NAVIGATION}, {SURROUNDINGS}") if page.body else []


def _blocks(root: LexborNode, unwanted: str) -> list[Block]:
    return without_link_lists(read_blocks(root, {node.mem_id for node in root.css(unwanted)}))


def _title(page: LexborHTMLParser, blocks: list[Block]) -> str:
    """The page's `title`, less the site's name if the main heading shows where that starts."""
    title = _text(page.css_first("title:not(svg *)"))
    heading = next((block.text for block in blocks if block.tag == "h1"), "")
    heading = heading or _text(page.css_first("h1:not(:has(a))"))  # a linked one is the site's logo
    if not title or (title.startswith(heading) and title[len(heading) :].startswith(TITLE_SEPARATORS)):
        return heading
    return title


def _text(node: LexborNode | None) -> str:
    return " ".join(node.text().split()) if node else ""


def _fields(page: LexborHTMLParser) -> dict[str, FieldValue]:
    stated: dict[str, list[str]] = {}
    for meta in page.css("meta[content]"):
        name = meta.attrs.get("name") or meta.attrs.get("property") or ""
        stated.setdefault(name.lower(), []).append(meta.attrs.get("content") or "")
    fields = {}
    for field, names in META_FIELDS.items():
        values = next((stated[name] for name in names if name in stated), [""])
        fields[field] = ";".join(values) if field in ("author", "keywords") else values[0]
    if canonical := page.css_first("link[rel=canonical]"):
        fields["url"] = canonical.attrs.get("href") or fields["url"]
    address = absolute_link(fields["url"], "")
    return normalise_fields(fields | {"url": address if address.startswith("http") else ""})
