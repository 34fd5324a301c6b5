"""Markdown as GitHub and note-taking programs write it: with tables, front matter, wiki links and tags."""

import re
from collections import Counter
from collections.abc import Mapping
from typing import Any

import regex
from markdown_it.rules_block import StateBlock, paragraph
from markdown_it.rules_inline import StateInline
from selectolax.lexbor import LexborHTMLParser

from semplex.corpora.document import Document
from semplex.corpora.files.decoding import decode
from semplex.corpora.formats.markup.blocks import HEADINGS, Block, Walker, group_sections
from semplex.corpora.formats.markup.front_matter import split_front_matter
from semplex.corpora.formats.markup.link_lists import without_link_lists
from semplex.corpora.formats.markup.rendering import Parser
from semplex.corpora.formats.markup.xhtml import escape_unclosed
from semplex.corpora.metadata.fields import normalise_fields
from semplex.corpora.metadata.links import absolute_links
from semplex.corpora.passages import split_sections, without_colours

_WIKI_LINK = re.compile(r"!?\[\[([^\[\]\n|]+)(?:\|([^\[\]\n]*))?\]\]")
_TAG = regex.compile(r"(?<!\S)#(?!\d+(?![\w/-]))(\w[\w/-]*)")  # a number alone, as in #12, is no tag
_OWN_ANCHOR = re.compile(r" \{#([\w:.-]+)\}$")
_NOT_IN_ANCHOR = regex.compile(r"[^\w\- ]")


def read(data: bytes, url: str) -> Document:
    metadata, text = split_front_matter(without_colours(decode(data)))
    return markdown_document(text, metadata, url)


def markdown_document(text: str, metadata: Mapping[Any, Any], url: str) -> Document:
    """The document for Markdown without front matter, and the metadata that came with it."""
    found: dict[str, list[str]] = {"names": [], "tags": []}
    blocks = _blocks(text, found)
    _name_anchors(blocks)
    stated = normalise_fields(metadata)
    title = str(stated.pop("title", "")) or _first_heading(blocks)
    names = [match[1] for value in stated.values() for match in _WIKI_LINK.finditer(_strings(value))]
    links = absolute_links((link for block in blocks for link in block.links), url)
    links += _wiki_links(names + found["names"])
    passages = split_sections(group_sections(without_link_lists(blocks)))
    return Document(url, title, passages, links, normalise_fields(stated | {"tags": found["tags"]}))


def _blocks(text: str, found: dict[str, list[str]]) -> list[Block]:
    walker = Walker()

    def walk(html: str) -> None:
        if body := LexborHTMLParser(escape_unclosed(html)).body:
            walker.walk(body)

    _PARSER.render_pieces(text, found, walk)
    return walker.blocks


def _name_anchors(blocks: list[Block]) -> None:
    """Gives each heading the anchor that GitHub would, unless it names its own."""
    uses: Counter[str] = Counter()
    old = new = ("", "")
    for block in blocks:
        if block.tag in HEADINGS and block.text:
            old = block.place
            heading, anchor = old
            if own := _OWN_ANCHOR.search(block.text):
                block.text, anchor = block.text[: own.start()], own[1]
            slug = _NOT_IN_ANCHOR.sub("", block.text.lower()).replace(" ", "-")
            new = (heading[: len(block.text)], anchor or (f"{slug}-{uses[slug]}" if uses[slug] else slug))
            uses[slug] += 1
        if block.place is old:
            block.place = new


def _first_heading(blocks: list[Block]) -> str:
    """The first top-level heading, or a lesser one that opens the file."""
    texts = [block for block in blocks if block.text]
    headings = [block for block in texts if block.tag == "h1"] or texts[:1]
    return headings[0].place[0] if headings else ""


def _strings(value: object) -> str:
    return "\n".join(map(str, value)) if isinstance(value, list) else str(value)


def _wiki_links(targets: list[str]) -> tuple[str, ...]:
    names = dict.fromkeys(target.partition("#")[0].strip() for target in targets)
    return tuple(f"[[{name}]]" for name in names if name)


def _wiki_link_rule(state: StateInline, silent: bool) -> bool:
    match = _WIKI_LINK.match(state.src, state.pos, state.posMax)
    if not match or state.src.startswith("(", match.end()):  # [[1]](url) is an ordinary link
        return False
    if not silent:
        state.env["names"].append(match[1])
        state.pending += match[2] or match[1]
    state.pos = match.end()
    return True


def _tag_rule(state: StateInline, silent: bool) -> bool:
    """Notes a tag, and leaves it in the text."""
    if not silent and state.src[state.pos] == "#" and (match := _TAG.match(state.src, state.pos)):
        state.env["tags"].append(match[1])
    return False


def _footnote_rule(state: StateBlock, line: int, end: int, silent: bool) -> bool:
    """Reads `[^1]: Ibid.` as a paragraph. CommonMark would take it for the address of a link."""
    is_footnote = state.src.startswith("[^", state.bMarks[line] + state.tShift[line])
    return is_footnote and paragraph(state, line, end, silent)


_PARSER = Parser()
_PARSER.block.ruler.before("reference", "footnote", _footnote_rule)
_PARSER.inline.ruler.before("link", "wiki_link", _wiki_link_rule)
_PARSER.inline.ruler.before("link", "tag", _tag_rule)
