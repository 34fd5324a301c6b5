import json
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from semplex.corpora.passages import split_lines
from semplex.corpora.reading import read_document

LATEX = r"""\documentclass[a4paper]{article}
\usepackage[utf8]{inputenc}
\title{Notes on \emph{Z\"urich}\thanks{Funded.}}
\author{Ana Mu\~noz \\ Lab \and Fran\c{c}ois Erd\H{o}s}
\begin{document}
% unseen
\section[Short]{The Stra\ss e of {\AA}ngstr{\"o}m}\label{unseen}
Na\"{\i}ve costs rose 5\% by \mystery{quokka}{wombat}\footnote{aside} in \LaTeX. % unseen
\begin{comment}
unseen
\end{comment}
Here $E = mc^2$ and \[ \frac{a}{b} \] hold, see \href{https://example.org/a%20b}{this}.
\begin{verbatim}
100 % kept
\end{verbatim}
\subsection*{Last}
The needle.
\end{document}
"""
ASCIIDOC = """= Guide
:author: Ana Muñoz
:product: Kingfisher

// unseen
== Install {product}
Run *this*, see https://example.org/a[the site].

////
unseen
////
[source,python]
----
== kept
----
The needle.
"""
ORG = """#+TITLE: Guide
#+DATE: <2021-03-24 Wed>
#+STARTUP: unseen
* Install :home:
:PROPERTIES:
:ID: unseen
:END:
# unseen
Run /this/, see [[https://example.org/a][the site]].
#+begin_src sh
# kept
#+end_src
The needle.
"""
XML = """<?xml version="1.0"?>
<!DOCTYPE a [<!ENTITY x "unseen"> <!ENTITY y SYSTEM "unseen.txt">]>
<a xmlns="urn:unseen"><title>Guide</title><b
   label="caf&#233;">one</b><c>two</c><c>&x;&y;</c>
<d label="Crème"><![CDATA[a < b]]> H<sub>2</sub>O&#10;</d>
<e>The needle.</e></a>
"""
SVG = """<svg xmlns="http://www.w3.org/2000/svg"><style>.unseen {}</style><path d="unseen"/>
<g style="display:none"><text>unseen</text></g><metadata><title>unseen</title></metadata>
<text><tspan x="0">Wa</tspan><tspan>ter</tspan><tspan x="0">pump</tspan></text>
<text>The needle.</text></svg>"""
SUBRIP = (
    "1\n00:00:01,000 --> 00:00:02,000\n<i>Hello</i>\n\n2\n00:00:03,000 --> 00:00:04,000\n1984\nA needle.\n"
)
WEBVTT = "WEBVTT\n\nSTYLE\n::cue { unseen }\n\n00:01.000 --> 00:02.000 unseen\n<v Ana>Q&amp;A needle\n"
SUBSTATION = (
    "[Script Info]\nunseen\n[Events]\nFormat: unseen\nDialogue: 0,1,2,unseen,,0,0,0,,{\\i1}A,\\Nneedle\n"
)
JSON = json.dumps({"a": "Crème\nbrûlée 🎂", "path": "C:\\new", "b": ["needle"]}, indent=2)
TEXT = (
    "Guide\n=====\n\n\n\n1. Setting up\n\nWords.\n \n1. Eggs\n\n2. Milk\n\nMore.\n\nUse\n---\nThe needle.\n"
)
SAMPLES = {
    "a.tex": (LATEX, ["Naïve costs rose 5% by quokka wombat aside in LaTeX.", "$E = mc^2$", r"\frac{a}{b}"]),
    "a.ltx": (LATEX, ["100 % kept", "see this."]),
    "a.adoc": (ASCIIDOC, ["Run this, see the site.", "== kept"]),
    "a.org": (ORG, ["Run this, see the site.", "# kept"]),
    "a.xml": (XML, ["two", "Crème a < b H2O"]),
    "a.svg": (SVG, ["Water pump"]),
    "a.srt": (SUBRIP, ["Hello\n\n\n\n1984"]),
    "a.vtt": (WEBVTT, ["Ana: Q&A"]),
    "a.ass": (SUBSTATION, ["A, needle"]),
    "a.json": (JSON, ['  "a": "Crème brûlée 🎂",', r"C:\new"]),
    "a.py": ("\n\nclass A:\n\n\n\n\tneedle = 1\n", ["class A:\n\n\n\n\tneedle = 1"]),
    "a.txt": (TEXT, ["Use\n\nThe needle."]),
    "NOTES": (TEXT, ["1. Eggs"]),
}


def read(name, text, encoding="utf-8"):
    return read_document(Path("/", name), name, text.encode(encoding))


def headings(document):
    return [passage.heading for passage in document.passages if passage.heading]


def numbered(passages):
    return [pair for passage in passages for pair in enumerate(passage.text.split("\n"), passage.line)]


@pytest.mark.parametrize("name", SAMPLES)
@pytest.mark.parametrize(("encoding", "line_end"), [("utf-8", "\n"), ("utf-16", "\r\n")])
def test_what_a_reader_sees_is_kept_on_its_line(name, encoding, line_end):
    source, expected = SAMPLES[name]
    passages = read(name, source.replace("\n", line_end), encoding).passages
    text = "\n".join(passage.text for passage in passages)
    assert [phrase for phrase in expected if phrase not in text] == []
    assert "unseen" not in text
    line = source[: source.index("needle")].count("\n") + 1
    assert [number for number, text in numbered(passages) if "needle" in text] == [line]


def test_latex_gives_its_title_authors_sections_and_links():
    document = read("a.tex", LATEX)
    assert (document.title, document.fields["author"]) == ("Notes on Zürich", ["Ana Muñoz", "François Erdős"])
    assert headings(document) == ["The Straße of Ångström", "Last"]
    assert document.links == ("https://example.org/a%20b",)


def test_asciidoc_and_org_give_their_titles_fields_and_headings():
    asciidoc, org = read("a.adoc", ASCIIDOC), read("a.org", ORG)
    assert (asciidoc.title, headings(asciidoc)) == ("Guide", ["Guide", "Install Kingfisher"])
    assert (org.title, headings(org)) == ("Guide", ["Install"])
    assert org.fields == {"date": "2021-03-24", "keywords": ["home"], "type": "org"}
    assert asciidoc.links == org.links == ("https://example.org/a",)


def test_underlined_and_numbered_lines_are_headings_but_items_of_a_list_are_not():
    assert headings(read("a.txt", TEXT)) == ["Guide", "1. Setting up", "Use"]


def test_mdx_keeps_the_text_of_components_and_drops_their_imports():
    source = (
        "---\ntitle: Keys\n---\nimport {\n A } from './unseen'\n\n{/* unseen */}\n"
        '<Title.Box title="Careful" on={() => {unseen}}>\n  Rotate **them**.\n</Title.Box>\n\n'
        "import duties rose.\n\n```js\nimport a from 'kept'\n```\n"
    )
    document = read("a.mdx", source)
    assert document.title == "Keys"
    expected = "Careful Rotate them.\n\nimport duties rose.\n\nimport a from 'kept'"
    assert [passage.text for passage in document.passages] == [expected]


LINES = st.lists(st.sampled_from(["", " ", "a", "\tb = 1", "  " + "word. " * 30, "x" * 4000]), max_size=60)


@given(LINES, st.booleans())
def test_no_text_is_lost_or_moved_to_another_line(lines, is_code):
    found = [""] * len(lines)
    for number, text in numbered(split_lines(lines, is_code=is_code)):
        found[number - 1] += text
    assert ["".join(line.split()) for line in found] == ["".join(line.split()) for line in lines]


def test_long_code_is_cut_between_lines_and_keeps_its_indentation():
    lines = [f"        total += price({number}). rounded" for number in range(500)]
    passages = read("a.py", "\n".join(lines)).passages
    assert len(passages) > 1
    assert numbered(passages) == list(enumerate(lines, 1))
