"""reStructuredText, with the roles and directives of Sphinx read as text."""

import re
from collections.abc import Iterator

from docutils import frontend, nodes, utils
from docutils.parsers.rst import Parser

from semplex.core.errors import SemplexError
from semplex.corpora.document import Document
from semplex.corpora.files.decoding import decode
from semplex.corpora.formats import text as plain_text
from semplex.corpora.formats.markup.html import html_text
from semplex.corpora.formats.markup.inline import raised, settle
from semplex.corpora.metadata.fields import normalise_fields
from semplex.corpora.metadata.links import absolute_links
from semplex.corpora.passages import Section, split_sections

LARGEST_PARSED_MB = 4  # a larger file is read as text: docutils takes 120 times the size of a long list
SETTINGS = {
    "file_insertion_enabled": False,  # a document may not pull in other files or URLs
    "syntax_highlight": "none",
    "report_level": 5,  # faults in the markup are neither printed nor fatal
    "halt_level": 5,
    "line_length_limit": 2**31,
}
META_NAMES = ("description", "subject", "keywords", "author", "aliases")
ERROR_LEVEL = 3  # from here on, the text at fault survives only inside the parser's message

_ROLE = re.compile(r":([\w:+.-]{1,40}):`[~!]?([^`<]*)(?:<([^`<>]*)>)?`")
_DIRECTIVE = re.compile(r"\A\.\. +[\w:-]+::")


def read(data: bytes, url: str) -> Document:
    if len(data) > LARGEST_PARSED_MB * 2**20:
        return plain_text.read(data, url)
    text = decode(data)
    tree = _parse(text)
    metadata = {it.get("name", ""): it.get("content") for it in tree.children if isinstance(it, nodes.meta)}
    metadata = {name: value for name, value in metadata.items() if name in META_NAMES} | _take_metadata(tree)
    sections = [Section([])]
    for node in _blocks(tree):
        block = _text(node)
        if isinstance(node, nodes.title) and isinstance(node.parent, nodes.section):
            sections.append(Section([], block, node.parent["ids"][0]))
        sections[-1].paragraphs.append(block)
    targets = [node.get("refuri", "") for node in tree.findall(nodes.Element)]
    targets += [f"{target or label}.rst" for role, label, target in _ROLE.findall(text) if role == "doc"]
    title = sections[1].heading if len(sections) > 1 else ""
    links = absolute_links(targets, url)
    return Document(url, title, split_sections(sections), links, normalise_fields(metadata))


def _parse(text: str) -> nodes.document:
    settings = frontend.get_default_settings(Parser)
    vars(settings).update(SETTINGS)
    tree = utils.new_document("", settings)
    try:
        Parser().parse(text, tree)
    except RecursionError:
        raise SemplexError("The text is nested too deeply. Indent it less, or save it as .txt.") from None
    return tree


def _take_metadata(tree: nodes.document) -> dict[str, str]:
    """The list of fields that stands before any text, such as `:Author:`."""
    first = next((node for node in _blocks(tree) if not isinstance(node, nodes.title | nodes.image)), None)
    if not isinstance(first, nodes.field_name):
        return {}
    return {field.children[0].astext(): field.children[1].astext() for field in first.parent.parent.children}


def _blocks(parent: nodes.Element) -> Iterator[nodes.Element]:
    for node in parent.children:
        if isinstance(node, nodes.system_message):
            if node["level"] >= ERROR_LEVEL:
                yield from (
                    source
                    for source in node.findall(nodes.literal_block)
                    if not source.astext().startswith(".. toctree::")
                )
        elif isinstance(node, nodes.substitution_definition | nodes.image):
            yield node
        elif isinstance(node, nodes.Invisible):
            continue
        elif isinstance(node, nodes.TextElement):
            yield node
        elif isinstance(node, nodes.Element):
            yield from _blocks(node)


def _text(node: nodes.Element) -> str:
    if isinstance(node, nodes.raw):
        return html_text(node.astext()) if "html" in node.get("format", "") else ""
    if isinstance(node, nodes.FixedTextElement) and not isinstance(node.parent, nodes.system_message):
        return node.astext()
    text = _ROLE.sub(lambda role: role[2].strip(), _DIRECTIVE.sub("", settle(_marked(node))[0]))
    return " ".join(text.split())


def _marked(node: nodes.Node) -> str:
    if isinstance(node, nodes.superscript | nodes.footnote_reference | nodes.citation_reference):
        return raised(node.astext())
    return "".join(map(_marked, node.children)) if isinstance(node, nodes.TextElement) else node.astext()
