"""Renders Markdown as HTML a piece at a time: the tokens of a whole file take 200 times its size."""

import re
from collections.abc import Callable, Iterator
from typing import Any, Literal, override

from markdown_it import MarkdownIt
from markdown_it.common.utils import escapeHtml
from markdown_it.renderer import RendererHTML
from markdown_it.rules_block import StateBlock
from markdown_it.token import Token

from semplex.corpora.metadata.links import LONGEST_LINK

PIECE_TOKENS = 20_000
PIECE_CHARACTERS = 500_000
PIECE_WORDS = 20_000  # of one paragraph; not characters, so that a picture's data is never cut
LONGEST_CAPTION = 500  # every use of a reference repeats its title
OPENINGS = frozenset({"tr_open", "list_item_open", "paragraph_open"})  # a piece may end before these

_PLAIN = re.compile(r"[^\n\\`*_~\[<&#]*")  # nothing at which an inline rule could start
_RUN = re.compile(rf"(?:\s*+\S++){{1,{PIECE_WORDS}}}")


class Parser(MarkdownIt):
    """CommonMark with tables and strikethrough, for reading and not for display."""

    def __init__(self) -> None:
        super().__init__("commonmark", renderer_cls=_Renderer)
        self.enable(["table", "strikethrough"])

    @override
    def normalizeLink(self, url: str) -> str:
        """Every use of a reference would repeat a long address, such as a picture's data."""
        return super().normalizeLink(url) if len(url) <= LONGEST_LINK else ""

    def render_pieces(self, text: str, env: dict[str, Any], take: Callable[[str], None]) -> None:
        """Hands the HTML to `take` in order, cut between blocks if it can be. Most files are one piece."""
        text = text.replace("\r\n", "\n").replace("\r", "\n").replace("\0", "\ufffd")
        is_defined = "]:" not in text

        def render(tokens: list[Token]) -> None:
            for piece in _cut_paragraphs(tokens):
                html = self._html(piece, env)
                take(f"<table>{html}" if piece and piece[0].type == "tr_open" else html)

        def render_early(tokens: list[Token]) -> None:
            nonlocal is_defined
            if not is_defined:  # a reference may be defined after its use
                _Pieces(text, self, env, lambda _: None).parse()
                is_defined = True
            render(tokens)

        render(_Pieces(text, self, env, render_early).parse())

    def _html(self, tokens: list[Token], env: dict[str, Any]) -> str:
        """Neighbouring plain cells share one `td`, which reads the same and is faster."""
        is_cell_open = False
        for token in tokens:
            if token.type != "inline":
                is_cell_open = False
                continue
            is_plain = bool(_PLAIN.fullmatch(token.content))
            html = escapeHtml(token.content) if is_plain else self._inline(token.content, env)
            if token.tag == "td":
                html, is_cell_open = (" " if is_cell_open and is_plain else "<td>") + html, is_plain
            token.type, token.content = "html_inline", html
        return str(self.renderer.render(tokens, self.options, env))

    def _inline(self, text: str, env: dict[str, Any]) -> str:
        tokens = self.inline.parse(text, self, env, [])
        for token in tokens:
            if token.type == "text_special":  # an escape or an entity
                token.type = "text"
            elif token.type == "image":
                token.type, token.content = "html_inline", _picture(token)
        return str(self.renderer.renderInline(tokens, self.options, env))  # type: ignore[attr-defined]


def _picture(token: Token) -> str:
    description = "".join(" " if "break" in it.type else it.content for it in token.children or ())
    title = str(token.attrs.get("title", ""))[:LONGEST_CAPTION]
    return f'<img alt="{escapeHtml(description)}" title="{escapeHtml(title)}">'


def _cut_paragraphs(tokens: list[Token]) -> Iterator[list[Token]]:
    """The tokens, in more than one piece if a paragraph is too long for one."""
    start = 0
    for place, token in enumerate(tokens):
        if len(token.content) > PIECE_WORDS and place and tokens[place - 1].type == "paragraph_open":
            runs = _RUN.findall(token.content) or [""]
            for run in runs[:-1]:
                yield [*tokens[start:place], token.copy(content=run)]
                start = place
            token.content = runs[-1]
    yield tokens[start:]


class _Renderer(RendererHTML):
    @staticmethod
    @override
    def renderAttrs(token: Token) -> str:
        """No other attribute is read, and every use of a reference would repeat its title."""
        return f' href="{escapeHtml(str(token.attrs["href"]))}"' if "href" in token.attrs else ""


class _Pieces(StateBlock):
    """The block parser's state. It passes its tokens on whenever they make a piece."""

    def __init__(
        self, text: str, parser: Parser, env: dict[str, Any], take: Callable[[list[Token]], None]
    ) -> None:
        super().__init__(text, parser, env, [])
        self._take, self._start = take, 0
        self._cell, self._in_cell = Token("td_open", "td", 1), False

    def parse(self) -> list[Token]:
        """Returns the last piece."""
        self.md.block.tokenize(self, 0, self.lineMax)
        return self.tokens

    @override
    def push(self, ttype: str, tag: str, nesting: Literal[-1, 0, 1]) -> Token:
        if tag == "td":  # a cell is one token, not three
            self._in_cell = nesting > 0
            return self._cell
        if ttype in OPENINGS or self.level == 0:
            position = self.bMarks[min(self.line, len(self.bMarks) - 1)]
            if len(self.tokens) >= PIECE_TOKENS or position - self._start >= PIECE_CHARACTERS:
                self._take(self.tokens)
                self.tokens, self._start = [], position
        return super().push(ttype, "td" if self._in_cell else tag, nesting)
