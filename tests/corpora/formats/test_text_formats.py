import json
from email.message import EmailMessage

import pytest

from semplex.core.errors import SemplexError
from semplex.corpora.reading import read_document, read_records

BIBTEX = r"""@string{j = "Flight"}
@Article{k1, TITLE={On {DNA}}, author={M{\"u}ller, B and Roe, J},
  abstract={Up 5% in {all}}, journal=j, year=2020}
@book{k2, title="Wings"}
"""
RIS = """Exported today
TY  - JOUR\nID  - k1\nT1  - On\n  DNA\nAU  - Müller, B\nAU  - Roe, J
AB  - Up 5% in all\nJO  - Flight\nPY  - 2020
ER  -\n\n2.\nTY  - BOOK\nID  - k2\nTI  – Wings"""


@pytest.fixture
def read(tmp_path):
    def read(name, text):
        (tmp_path / name).write_text(text, "utf-8")
        return read_document(tmp_path / name, name)

    return read


def texts(document):
    return [passage.text for passage in document.passages]


def test_rst_keeps_sections_fields_links_and_the_text_of_sphinx_markup(read, tmp_path):
    document = read(
        "a.rst",
        "Wings\n=====\n\n:Author: Roe\n\nDeep stall\n----------\n\n.. a comment\n\n"
        "See :doc:`flaps <b>` and `this <https://example.org/>`_.\n\n.. function:: lift(x)\n\n   Rises.\n",
    )
    assert (document.title, document.fields["author"]) == ("Wings", ["Roe"])
    assert document.passages[-1].anchor == "deep-stall"
    assert texts(document)[-1] == "Deep stall\n\nSee flaps and this.\n\nlift(x) Rises."
    assert set(document.links) == {"https://example.org/", (tmp_path / "b.rst").as_uri()}


@pytest.mark.parametrize(
    "markup", [".. include:: {}", ".. raw:: html\n   :file: {}", ".. csv-table::\n   :file: {}"]
)
def test_rst_pulls_in_no_other_file(read, tmp_path, markup):
    (tmp_path / "other").write_text("zebra")
    assert "zebra" not in str(read("a.rst", markup.format(tmp_path / "other")))


def test_a_notebook_gives_prose_code_and_results_but_no_pictures(read):
    outputs = [{"text": ["\x1b[31mred\x1b[0m"]}, {"data": {"image/png": "AAAA", "text/plain": "42"}}]
    cells = [
        {"cell_type": "markdown", "source": ["# Lift\n", "rises"]},
        {"cell_type": "code", "source": "# no heading\n```", "outputs": outputs},
    ]
    document = read("a.ipynb", json.dumps({"cells": cells}))
    assert (document.title, texts(document)) == ("Lift", ["Lift\n\nrises\n\n# no heading\n```\n\nred\n\n42"])
    with pytest.raises(SemplexError, match="Jupyter"):
        read("a.ipynb", '{"worksheets": []}')


def test_mail_gives_one_alternative_and_the_names_of_attachments(read):
    message = EmailMessage()
    message["Subject"], message["From"] = "Café", "roe@example.org"
    message["Date"] = "Sat, 14 Mar 2020 10:00:00 +0000"
    message.set_content("crème")
    message.add_alternative("<p>crème</p>", subtype="html", charset="latin-1", cte="base64")
    message.add_attachment(b"\0\1", "image", "png", filename="wing.png")
    document = read("a.eml", message.as_string())
    assert (document.title, texts(document)) == ("Café", ["crème", "wing.png"])
    assert (document.fields["author"], document.fields["date"]) == (["roe@example.org"], "2020-03-14")


def test_a_mailbox_has_a_section_for_each_message(read):
    box = "".join(f"From a@example.org Sat Mar 14 10:00:00 2020\nSubject: {s}\n\nFrom me\n\n" for s in "AB")
    assert texts(read("a.mbox", box)) == ["A\n\nFrom me", "B\n\nFrom me"]


@pytest.mark.parametrize(("name", "text"), [("a.bib", BIBTEX), ("a.ris", RIS)])
def test_a_bibliography_gives_a_passage_or_a_record_for_each_entry(read, tmp_path, name, text):
    assert texts(read(name, text)) == ["On DNA\n\nUp 5% in all\n\nMüller, B; Roe, J. Flight. 2020", "Wings"]
    first, second = read_records(tmp_path / name)
    assert (first.id, first.title, second.id) == ("k1", "On DNA", "k2")
    assert (first.fields["author"], first.fields["date"]) == (["Müller, B", "Roe, J"], "2020")


def test_html_links_start_from_the_base_address(read):
    page = '<base href="https://example.org/docs/"><p>Read more about it in <a href="b.html">b</a>.'
    assert read("a.html", page).links == ("https://example.org/docs/b.html",)
