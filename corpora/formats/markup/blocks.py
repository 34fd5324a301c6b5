"""Flattens a tree of HTML into blocks of text, in one pass."""

import re
from collections.abc import Container
from dataclasses import dataclass, field

from selectolax.lexbor import LexborNode

from semplex.corpora.formats.markup import inline
from semplex.corpora.formats.markup.shown import LONGEST_MARK, SHOWING, is_note_mark, shown_texts
from semplex.corpora.passages import Section

HEADINGS = frozenset({"h1", "h2", "h3", "h4", "h5", "h6"})
BLOCKS = HEADINGS | {
    *("address", "article", "aside", "blockquote", "caption", "center", "dd", "details", "div", "dl", "dt"),
    *("fieldset", "figcaption", "figure", "footer", "form", "header", "hr", "legend", "li", "main", "nav"),
    *("ol", "p", "pre", "section", "summary", "table", "tr", "ul"),
}
SPACED = frozenset({"td", "th", "button", "label", "textarea", "svg", "text", "desc", "foreignObject"})
UNREAD = frozenset(
    {"script", "style", "template", "noscript", "iframe", "title", "-comment", "rp", "xml"}
    | {"option", "optgroup", "defs", "symbol", "metadata"}
)
ENCLOSED = {"sup": (inline.RAISED, inline.RAISED_END), "rt": (inline.READING, inline.READING_END)}
STRUCTURAL = BLOCKS | SPACED | SHOWING | {"a", "br", *ENCLOSED}  # other elements only hold text
PERMALINK_MARKS = frozenset({"¶", "#", "§", "🔗", "\uf0c1"})
LINK_SEPARATORS = frozenset({"|", "·", "•", "»", "›", ">", "/"})
LONGEST_HEADING = 200  # every passage of a section repeats it

type Place = tuple[str, str]  # a heading and its anchor


@dataclass(slots=True)
class Block:
    """A paragraph, heading, list item, table row or code listing."""

    text: str = ""
    tag: str = ""  # h1 to h6, dt (for an entry with an anchor) or pre; otherwise empty
    place: Place = ("", "")  # the same object for all the blocks of a section
    links: list[str] = field(default_factory=list)
    linked: int = 0  # characters of the text that are links, or marks between them
    notes: tuple[str, ...] = ()  # descriptions of pictures, readings and the like, which follow the text


def read_blocks(root: LexborNode, skipped: Container[int] = ()) -> list[Block]:
    """The blocks under `root`, without the elements whose `mem_id` is in `skipped`."""
    walker = Walker()
    walker.walk(root, skipped)
    return walker.blocks


def group_sections(blocks: list[Block]) -> list[Section]:
    """The text of the blocks, by the heading that they stand under."""
    sections: list[Section] = []
    place = None
    for block in blocks:
        if block.place is not place:
            place = block.place
            sections.append(Section([], *place))
        sections[-1].paragraphs.append(block.text)
        if block.notes:
            sections[-1].paragraphs.extend(block.notes)
    return sections


def _listing(text: str) -> str:
    """Preformatted text with its line breaks and indentation, and never two blank lines in a row."""
    return re.sub(r"\n{3,}", "\n\n", "\n".join(line.rstrip() for line in text.split("\n"))).strip("\n")


class Walker:
    """Builds blocks from the elements that are entered and left, and the text between."""

    def __init__(self) -> None:
        self.blocks: list[Block] = []
        self.block = Block()
        self.pieces: list[str] = []
        self.notes: list[str] = []
        self.place: Place = ("", "")
        self.outer_places: list[Place] = []  # to return to after each open definition list
        self.tag = ""  # of the open heading, entry or listing, which is one block whatever it holds
        self.anchor = ""  # for the open heading, or the next one if no text comes first
        self.href: str | None = None  # of the open link

    def walk(self, root: LexborNode, skipped: Container[int] = ()) -> None:
        """Adds the blocks under `root`. They stand under the last heading of an earlier walk."""
        ancestors: list[tuple[LexborNode, str]] = []
        node = root.first_child
        while node is not None or ancestors:
            if node is None:
                node, tag = ancestors.pop()
                if tag in STRUCTURAL:
                    self.leave(tag)
            elif (tag := node.tag or "") == "-text":
                self.add(node)
            elif tag not in UNREAD and node.mem_id not in skipped:
                if tag in STRUCTURAL or self.tag in HEADINGS:
                    self.enter(node, tag)
                ancestors.append((node, tag))
                node = node.first_child
                continue
            node = node.next
        self.end_block()

    def enter(self, node: LexborNode, tag: str) -> None:
        if tag == "br" or (tag in BLOCKS and self.tag):
            self.pieces.append("\n" if self.tag == "pre" else " ")
        elif tag in BLOCKS:
            self.end_block()
            self._start_block(node, tag)
        elif tag in SPACED:
            self.pieces.append(" ")
        elif tag in ENCLOSED:
            self.pieces.append(ENCLOSED[tag][0])
        elif tag == "a":
            self.href = node.attrs.get("href")
            if self.href:
                self.block.links.append(self.href)
            self.anchor = self.anchor or node.id or node.attrs.get("name") or ""
        elif tag == "span" and self.tag in HEADINGS:
            self.anchor = self.anchor or node.id or ""
        if tag == "dl":
            self.outer_places.append(self.place)
        elif tag in SHOWING:
            self._show(shown_texts(node, tag), tag)

    def add(self, node: LexborNode) -> None:
        text = node.text_content or ""
        words = text.strip()
        if not words:
            self.pieces.append(text)
            return
        if len(text) <= LONGEST_MARK and text.isalnum() and self.pieces and self.tag != "pre":
            text = inline.raised(text) if is_note_mark(node, text, self.pieces[-1]) else text
        if self.href:
            if words in PERMALINK_MARKS and "#" in self.href:
                return
            self.block.linked += len(" ".join(words.split()))
        elif words in LINK_SEPARATORS and self.block.links:
            self.block.linked += len(f" {words} ")
        if not self.tag:
            self.anchor = ""
        self.pieces.append(text)

    def leave(self, tag: str) -> None:
        if tag == "a":
            self.href = None
        elif tag in BLOCKS and self.tag in ("", tag):
            self.end_block()
        elif tag in ENCLOSED:
            self.pieces.append(ENCLOSED[tag][1])
        elif tag in SPACED:
            self.pieces.append(" ")
        if tag == "dl":
            self.place = self.outer_places.pop()

    def end_block(self) -> None:
        text = "".join(self.pieces)
        if not (text.strip() or self.notes or self.block.links):
            self.pieces, self.tag = [], ""
            return
        text, readings = inline.settle(text)
        if readings or self.notes:
            self.block.notes, self.notes = tuple(filter(None, dict.fromkeys([readings, *self.notes]))), []
        text = _listing(text) if self.tag == "pre" else " ".join(text.split())
        if text and self.tag not in ("", "pre"):
            self.place = (text[:LONGEST_HEADING], self.anchor)
        if text or self.block.links or self.block.notes:
            self.block.text, self.block.tag, self.block.place = text, self.tag, self.place
            self.blocks.append(self.block)
            self.block = Block()
        if text:
            self.anchor = ""
        self.pieces, self.tag = [], ""

    def _show(self, texts: list[str], tag: str) -> None:
        """Form values and pictures of one letter belong in their sentence. Others would interrupt it."""
        if tag in ("input", "select"):
            self.pieces.append(f" {' '.join(texts)} ")
        elif texts and len(texts[0]) == 1 and texts[0] not in PERMALINK_MARKS:
            self.pieces.append(texts[0])
        else:
            self.notes += texts

    def _start_block(self, node: LexborNode, tag: str) -> None:
        anchor = node.id
        self.anchor = anchor or self.anchor
        if tag in HEADINGS or tag == "pre" or (tag == "dt" and anchor):
            self.tag = tag
