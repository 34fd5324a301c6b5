"""HTML pages, without the navigation that a site puts around them."""

from selectolax.lexbor import LexborHTMLParser, LexborNode

from semplex.corpora.document import Document, FieldValue
from semplex.corpora.files.decoding import decode
from semplex.corpora.formats.markup.blocks import Block, group_sections, read_blocks
from semplex.corpora.formats.markup.link_lists import web_host, without_link_lists
from semplex.corpora.formats.markup.xhtml import as_html
from semplex.corpora.metadata.fields import LIST_SEPARATORS, normalise_fields
from semplex.corpora.metadata.links import absolute_link, absolute_links
from semplex.corpora.passages import split_sections

MAIN = "main, [role=main]"
# Never content, wherever it stands.
CONTENTS = """
    nav:not([role=doc-endnotes]), [role=navigation], .headerlink, .mw-editsection, .viewcode-link,
    .toc, #toc, .toctree-wrapper, .indextable, .modindextable
"""
# In a book these hold chapter titles and notes. On a site, only those that belong to an article do.
NAVIGATION = f"""
    {CONTENTS}, footer:not(blockquote *, figure *, article *, .footnotes),
    aside:not(
        article *, main *, [role=main] *, [role=note], [role^=doc-], [epub\\:type],
        [class*=note], .citation, .topic, .admonition
    ),
    button:not(h1 *, h2 *, h3 *, h4 *, dt *, [class*=accordion], [class*=collapsible]),
    [role=search], [role=banner], [role=contentinfo], [role=complementary], .breadcrumb, .breadcrumbs,
    .sphinxsidebar, .navbox, .skip-link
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
    "description": ("description", "og:description", "twitter:description", "dc.description", "abstract"),
    "subject": ("subject", "dc.subject", "dcterms.subject"),
    "aliases": ("aliases", "alias", "dcterms.alternative"),
    "doi": ("citation_doi", "prism.doi", "doi"),
    "keywords": ("keywords", "citation_keywords", "article:tag"),
    "url": ("og:url",),
}


def read(data: bytes, url: str) -> Document:
    return html_document(decode(data), url, is_xhtml=url.lower().endswith((".xhtml", ".xht")))


def html_document(html: str, url: str, is_xhtml: bool = False, is_site: bool = True) -> Document:
    """The document for a page that is already text. Unless it `is_site`, its margins are content too."""
    page = LexborHTMLParser(as_html(html, is_xhtml))
    base, fields = _base(page, url), _fields(page)
    blocks = without_link_lists(_content(page, is_site), web_host(base) or web_host(str(fields.get("url"))))
    targets = (link for block in blocks for link in block.links)
    passages = split_sections(group_sections(blocks))
    links = tuple(link for link in absolute_links(targets, base) if link != url)
    return Document(url, _title(page, blocks), passages, links, fields)


def html_text(html: str) -> str:
    """The paragraphs of a piece of HTML."""
    return "\n\n".join(passage.text for passage in html_document(html, "", is_site=False).passages)


def _base(page: LexborHTMLParser, url: str) -> str:
    """The address from which relative links start."""
    base = page.css_first("base[href]")
    href = (base.attrs.get("href") or "").strip() if base else ""
    return (href and absolute_link(href, url)) or url


def _content(page: LexborHTMLParser, is_site: bool) -> list[Block]:
    if not is_site:
        return _blocks(page.body, CONTENTS) if page.body else []
    mains = page.css(MAIN)
    if len({main.mem_id for main in mains}) == 1:
        return _blocks(mains[0], NAVIGATION)
    return _blocks(page.body, f"{NAVIGATION}, {SURROUNDINGS}") if page.body else []


def _blocks(root: LexborNode, unwanted: str) -> list[Block]:
    return read_blocks(root, {node.mem_id for node in root.css(unwanted)})


def _title(page: LexborHTMLParser, blocks: list[Block]) -> str:
    """The page's `title`, less the site's name if the main heading shows where that starts."""
    title = _text(page.css_first("title:not(svg *)"))
    heading = next((block.text for block in blocks if block.tag == "h1" and block.text), "")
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
        found = [values for name in names if any(values := stated.get(name, []))] or [[""]]
        if field in ("description", "subject"):  # each wording may have words of its own
            fields[field] = " ".join(dict.fromkeys(value for values in found for value in values))
        else:
            fields[field] = ";".join(found[0]) if field in LIST_SEPARATORS else found[0][0]
    if canonical := page.css_first("link[rel=canonical]"):
        fields["url"] = canonical.attrs.get("href") or fields["url"]
    address = absolute_link(fields["url"], "")
    return normalise_fields(fields | {"url": address if address.startswith("http") else ""})
