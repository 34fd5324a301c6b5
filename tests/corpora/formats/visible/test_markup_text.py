import json

import pytest

XHTML = '<html xmlns="http://www.w3.org/1999/xhtml"><head>%s</head><body>%s</body></html>'


def book(chapter, metadata=""):
    item = '<item id="a" href="a.xhtml" media-type="application/xhtml+xml"/><itemref idref="a"/>'
    return {
        "META-INF/container.xml": '<container><rootfile full-path="b.opf"/></container>',
        "b.opf": f"<package>{metadata}{item}</package>",
        "a.xhtml": chapter,
    }


@pytest.mark.parametrize(
    ("html", "paragraphs"),
    [
        ("sedge<sup>1</sup> and rush<sup><a href=#n>b</a></sup>.", ["sedge 1 and rush b."]),
        ("<sup>12</sup>Counted in 2019<sup>3</sup>", ["12 Counted in 2019 3"]),
        ("sedge<span class=c3>2</span> rush<span style='vertical-align:super'>a</span>", ["sedge 2 rush a"]),
        ("x<sup>2</sup> H<sub>2</sub>O 1<sup>st</sup> km<sup>2</sup> <sup>14</sup>C", ["x2 H2O 1st km2 14C"]),
        ("sedge¹² in km² and s⁻¹, rush<sup>³</sup>", ["sedge ¹² in km² and s⁻¹, rush ³"]),
        ("10<sup>6</sup> <span>T</span>he", ["10^6 The"]),
        ("<ruby>学<rp>(</rp><rt>がっ</rt><rp>)</rp>校<rt>こう</rt></ruby>へ", ["学校へ", "がっこう"]),
        ("a <img alt='Red kite' title=Wales> b <img alt=T>he", ["a b The", "Red kite", "Wales"]),
        ("Name<input value=Ada><input type=password value=x><input type=hidden value=y>", ["Name Ada"]),
        ("<select><option>Oak<option selected>Elm</select>", ["Elm"]),
        ("<svg><text>Inlet</text><text>Valve</text></svg>", ["Inlet Valve"]),
        ("<article><aside>Tip</aside></article><aside>Advert</aside>", ["Tip"]),
    ],
)
def test_a_page_gives_the_words_that_it_shows(files, html, paragraphs):
    assert files.paragraphs("a.html", html) == paragraphs


@pytest.mark.parametrize("tag", ["script src='a>b'", "title", "style ", "textarea", "iframe", "select"])
def test_text_after_a_self_closing_tag_is_kept(files, tag):
    page = XHTML % (f"<{tag}/>", "<nav/><p>Lift <![CDATA[a < b]]></p>")
    assert files.paragraphs("a.xhtml", page) == files.paragraphs("a.html", page) == ["Lift a < b"]
    assert files.paragraphs("a.epub", book(page.encode("utf-16"))) == ["Lift a < b"]
    assert files.paragraphs("a.html", f"<{tag}/><script>x('<script/>'); y()</script>Lift") == ["Lift"]


def test_a_book_keeps_its_notes_margins_and_description(files):
    body = '<main>Text</main><aside epub:type="footnote">Note</aside><div class="sidebar">Box</div>'
    parts = book(XHTML % ("", body), "<description>&lt;p>On bees&lt;/p></description>")
    assert files.paragraphs("a.epub", parts) == ["Text", "Note", "Box"]
    assert files.read("a.epub", parts).fields["description"] == "On bees"


def test_a_list_of_links_stays_unless_it_leads_around_its_own_site(files):
    links = "".join(f"<li><a href=https://example.org/{n}>Site {n}</a>" for n in range(9))
    page = files.read("a.html", links)
    assert (len(page.links), page.passages[0].text.count("Site")) == (9, 9)
    assert files.paragraphs("a.html", f"<link rel=canonical href=https://www.example.org/>{links}") == []


def test_a_gallery_keeps_its_descriptions(files):
    gallery = "".join(f"<li><a href={n}.jpg><img alt='Moth {n}'></a>" for n in range(6))
    assert files.paragraphs("a.html", gallery) == [f"Moth {n}" for n in range(6)]


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.html", "<meta name=description content=Bees><meta name=alias content='A, B'>"),
        ("a.md", "---\ndescription: Bees\nalias: A, B\n---\n"),
        ("a.rst", ".. meta::\n   :description: Bees\n   :aliases: A, B\n"),
        ("a.ipynb", '{"cells": [], "metadata": {"description": "Bees", "aliases": ["A", "B"]}}'),
    ],
)
def test_description_and_aliases_are_fields(files, name, text):
    fields = files.read(name, text).fields
    assert (fields["description"], fields["aliases"]) == ("Bees", ["A", "B"])


def test_markdown_keeps_pictures_footnotes_and_what_follows_a_mentioned_tag(files):
    text = '![A `red` kite](k.png "Wales")\n\n## Birds\n\n[^1]: Ibid.\n\nSet the <title> tag.\n\n<a@b.org>'
    assert files.paragraphs("a.md", text) == [
        *("A red kite", "Wales", "Birds", "[^1]: Ibid.", "Set the <title> tag.", "a@b.org")
    ]
    document = files.read("a.md", text)
    assert (document.title, document.links) == ("Birds", ("mailto:a@b.org",))


def test_rst_keeps_pictures_substitutions_and_raw_html(files):
    text = (
        "sedge\\ :sup:`1`\n\n.. figure:: k.png\n   :alt: Red kite\n\n   Wales\n\n"
        ".. |x| replace:: Acme\n\n.. raw:: html\n\n   <b>Bold</b>\n"
    )
    assert files.paragraphs("a.rst", text) == ["sedge 1", "Red kite", "Wales", "Acme", "Bold"]


def test_a_notebook_keeps_rich_results_and_errors(files):
    outputs = [
        {"data": {"text/plain": "<IPython.core.display.HTML object>", "text/html": "<b>Bold</b>"}},
        {"data": {"text/plain": "<IPython.core.display.Markdown object>", "text/markdown": "*Slanted*"}},
        {"traceback": ["\x1b[31mKeyError\x1b[0m"]},
    ]
    notebook = json.dumps({"cells": [{"cell_type": "code", "outputs": outputs}]})
    assert files.paragraphs("a.ipynb", notebook) == ["Bold", "Slanted", "KeyError"]
