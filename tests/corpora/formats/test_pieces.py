"""A file that is parsed in pieces reads as if it were parsed whole."""

import pytest
from markdown_it import MarkdownIt
from selectolax.lexbor import LexborHTMLParser

from semplex.core.errors import SemplexError
from semplex.corpora.formats.markup import markdown, rendering
from semplex.corpora.formats.markup.blocks import Walker, read_blocks
from semplex.corpora.formats.references import bibtex
from semplex.corpora.reading import read_records

MARKDOWN = """
# Wings &amp; flaps

See [lift] and ![a picture](wing.png), 1 > 0 \\* "quoted".

| part | use |
| --- | :-: |
| flap | more [lift][] |
| <a href="open.md">slat | a \\| b |
| rib |
| spar | load |

- one
  - inner `code`

    ```
    listing
    ```
- two

Drag
----

> 1. quoted
> 2. ~~list~~

[lift]: lift.md "Title"
"""


@pytest.mark.parametrize("tokens", [1, 7, 20_000])
def test_markdown_in_pieces_has_the_blocks_of_the_plain_parser(monkeypatch, tokens):
    monkeypatch.setattr(rendering, "PIECE_TOKENS", tokens)
    whole = MarkdownIt("commonmark").enable(["table", "strikethrough"]).render(MARKDOWN)
    walker = Walker()
    rendering.Parser().render_pieces(MARKDOWN, {}, lambda html: walker.walk(LexborHTMLParser(html).body))
    assert walker.blocks == read_blocks(LexborHTMLParser(whole).body)


def test_bibtex_in_pieces_keeps_its_strings_and_line_numbers(monkeypatch, tmp_path):
    monkeypatch.setattr(bibtex, "PIECE_CHARACTERS", 1)
    entries = "".join(f"@article{{k{n},\n  title={{T}}, journal=jfm}}\n" for n in range(3))
    (tmp_path / "a.bib").write_text(f'@string{{jfm =\n  "Fluids"}}\n{entries}@article{{bad, title={{T\n')
    records = read_records(tmp_path / "a.bib")
    assert [next(records).fields["journal"] for _ in range(3)] == ["Fluids"] * 3
    with pytest.raises(SemplexError, match="line 9 "):
        next(records)


@pytest.mark.parametrize(
    "picture", ["![a b](data:image/png;base64,%s)", '<img\nsrc="data:image/png;base64,%s"\nalt="">']
)
def test_the_data_of_a_large_picture_is_not_cut_into_text(picture):
    document = markdown.read(f"Wing {picture % ('A' * 1_000_000)} flap".encode(), "file:///a.md")
    assert [passage.text.removesuffix("\n\na b") for passage in document.passages] == ["Wing flap"]
