import random

import pytest

from semplex.corpora.document import Passage
from semplex.corpora.reading import read_document


@pytest.fixture
def read(tmp_path):
    def read(html):
        (tmp_path / "page.html").write_text(html, "utf-8")
        return read_document(tmp_path / "page.html", "page")

    return read


def link_list(count):
    return "<ul>" + "".join(f"<li><a href='{n}.html'>Chapter {n}</a>" for n in range(count)) + "</ul>"


def test_navigation_is_dropped_with_its_links(read):
    page = read(
        "<header>Site</header><nav><a href=a.html>Home</a></nav><p class=sidebar>Ads</p><style>p{}</style>"
        "<article><header><h1>Lift<a href=#lift>¶</a></h1></header><p>Air <b>bend</b>s.<!--x--></article>"
        f"<aside class=footnote>Mostly.</aside>{link_list(8)}<script>x()</script><footer>Legal</footer>"
    )
    assert page.passages == (Passage("Lift\n\nAir bends.\n\nMostly.", "Lift"),)
    assert page.links == ()


def test_a_row_of_index_letters_is_dropped(read):
    letters = " | ".join(f"<a href={letter}.html>{letter}</a>" for letter in "ABCDEFG")
    assert read(f"<p>{letters}<p>Body").passages == (Passage("Body"),)


def test_only_the_main_content_is_read(read):
    assert read("<div>Menu</div><div role=main>Body</div>").passages == (Passage("Body"),)


def test_short_lists_and_prose_keep_their_links(read):
    prose = "".join(f"The next step is told in <a href='p{n}.html'>part {n}</a>. " for n in range(6))
    assert len(read(f"<p>{prose}</p><h2>See also</h2>{link_list(3)}").links) == 9


def test_passages_carry_the_nearest_heading_and_anchor(read):
    page = read(
        "<section id=api><span id=index-0></span><h2>API</h2>"
        "<dl><dt id=m.f>f(x)<dd><p>Doubles.</dl><p>More.</section>"
        "<a name=old></a><h2>Old</h2><p id=p>One.<h2>Bare</h2><h2 id=own>Own</h2>"
    )
    assert page.passages == (
        Passage("API", "API", "api"),
        Passage("f(x)\n\nDoubles.", "f(x)", "m.f"),
        Passage("More.", "API", "api"),
        Passage("Old\n\nOne.", "Old", "old"),
        Passage("Bare", "Bare"),
        Passage("Own", "Own", "own"),
    )


def test_listings_keep_their_lines_and_cells_stay_apart(read):
    page = read("<p>a\n b<br>c<pre>if x:\n    y\n\n\n    z\n</pre><table><tr><td>1<td>2<tr><td>3</table>")
    assert page.passages == (Passage("a b c\n\nif x:\n    y\n\n    z\n\n1 2\n\n3"),)


@pytest.mark.parametrize(
    ("html", "title"),
    [
        ("<title>os — Tools — Docs 3</title><h1>os — Tools</h1>", "os — Tools"),
        ("<title>Lift | Site</title><header><h1>Lift</h1></header>", "Lift"),
        ("<title>Site | Lift</title><header><h1><a href=/>Site</a></h1></header>", "Site | Lift"),
        ("<title>Lift - a primer</title><h1>Welcome</h1>", "Lift - a primer"),
        ("<h1>Lift</h1>", "Lift"),
    ],
)
def test_the_title_loses_the_site_name(read, html, title):
    assert read(html).title == title


def test_links_are_absolute_and_distinct(read, tmp_path):
    targets = [
        "é b.html#x",
        "%C3%A9%20b.html?v=1",
        "../up.md",
        "#top",
        "page.html",
        "https://example.org/a?b#c",
    ]
    targets += ["//example.org/d", "javascript:x()", "mailto:a@example.org", "http://["]
    page = read("".join(f"<p>Some words before a <a href='{target}'>link</a>" for target in targets))
    local = ((tmp_path / "é b.html").as_uri(), (tmp_path.parent / "up.md").as_uri())
    assert page.links == (*local, "https://example.org/a?b", "https://example.org/d", "mailto:a@example.org")


def test_stated_metadata_becomes_fields(read):
    page = read(
        "<meta name=Author content='Noether, E.'><meta name=keywords content='a, b'>"
        "<meta name=citation_date content=1921/03><meta name=citation_doi content=10.1/x>"
        "<link rel=canonical href=https://example.org/p>"
    )
    assert page.fields == {
        "author": ["Noether, E."],
        "keywords": ["a", "b"],
        "date": "1921-03",
        "doi": "10.1/x",
        "url": "https://example.org/p",
        "type": "html",
    }


def test_deep_nesting_is_read(read):
    assert read("<div>" * 3000 + "deep").passages == (Passage("deep"),)


@pytest.mark.parametrize("seed", range(20))
def test_tag_soup_loses_no_words(read, seed):
    rng = random.Random(seed)
    tags = ["p", "div", "h2", "pre", "dl", "dt id=x", "dd", "ul", "li", "table", "tr", "td", "b", "br"]
    words = [f"w{n}" for n in range(100)]
    page = read("".join(f"<{rng.choice(['', '', '/'])}{rng.choice(tags)}> {word} " for word in words))
    assert sorted(" ".join(passage.text for passage in page.passages).split()) == sorted(words)
