import pytest
from hypothesis import given
from hypothesis import strategies as st

from semplex.corpora.formats.pdf import reader as pdf
from semplex.corpora.formats.pdf.words import plain


def read(*pages, info="", outline=None):
    """Each page is a list of lines. An empty one is a gap, and one that starts with # is set large."""
    link = "<</Subtype/Link/Rect[0 0 9 9]/A<</S/URI/URI(https://example.org/a)>>>>"
    font = "<</Font<</F<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>>>>>"
    kids = " ".join(f"{5 + 2 * index} 0 R" for index in range(len(pages)))
    objects = [
        "<</Type/Catalog/Pages 2 0 R/Outlines<</First 4 0 R>>>>",
        f"<</Type/Pages/Kids[{kids}]/Count {len(pages)}/MediaBox[0 0 600 800]/Resources{font}>>",
        f"<<{info}>>",
        f"<</Title({outline})/Dest[5 0 R/Fit]>>" if outline else "<<>>",
    ]
    for lines in pages:
        shown = (f"/F {18 if line[:1] == '#' else 10} Tf ({line.lstrip('#')}) Tj T*" for line in lines)
        stream = f"BT 14 TL 50 750 Td {' '.join(shown)} ET"
        objects.append(f"<</Type/Page/Parent 2 0 R/Annots[{link}]/Contents {len(objects) + 2} 0 R>>")
        objects.append(f"<</Length {len(stream)}>>\nstream\n{stream}\nendstream")
    body = "".join(f"{number} 0 obj\n{it}\nendobj\n" for number, it in enumerate(objects, 1))
    return pdf.read(f"%PDF-1.4\n{body}trailer\n<</Root 1 0 R/Info 3 0 R>>\n%%EOF".encode(), "file:///a.pdf")


def test_lines_join_into_paragraphs():
    document = read(["Wings lift", "the plane", "and stall", "", "Tails steer", "the plane"])
    assert document.passages[0].text == "Wings lift the plane and stall\n\nTails steer the plane"


def test_only_hyphens_that_break_a_line_are_dropped():
    document = read(["an aero-", "plane in open-", "domain or non-", "English open-domain use"])
    assert document.passages[0].text == "an aeroplane in open-domain or non-English open-domain use"


def test_ligatures_are_spelled_out():
    assert plain("e\ufb03cient \ufb02ow") == "efficient flow"


def test_an_outline_entry_heads_the_text_from_where_it_is_printed():
    document = read(["Preface", "2 Stall", "Lift drops"], [], ["Recover"], outline="Stall")
    assert [(it.page, it.heading, it.text) for it in document.passages] == [
        (1, "", "Preface"),
        (1, "Stall", "2 Stall\n\nLift drops"),
        (3, "Stall", "Recover"),
    ]


def test_metadata_and_links_are_kept():
    document = read(["Text"], info="/Title(Lift)/Author(A; B)/Keywords(x, y)/CreationDate(D:20200304101010Z)")
    assert (document.title, document.links) == ("Lift", ("https://example.org/a",))
    assert document.fields == {"author": ["A", "B"], "keywords": ["x", "y"], "date": "2020-03-04"}


def test_the_largest_text_replaces_a_placeholder_title():
    document = read(["#On Lift", "", "Wings lift", "the plane"], info="/Title(Microsoft Word - draft.doc)")
    assert document.title == "On Lift"


@pytest.mark.parametrize(
    ("lines", "doi"),
    [
        (["https://doi.org/10.1000/own.", "References", "10.1000/cited"], "10.1000/own"),
        (["References", "10.1000/cited"], None),
        (["See 10.1000/one and 10.1000/two"], None),
    ],
)
def test_a_cited_doi_is_not_the_papers_own(lines, doi):
    assert read(lines).fields.get("doi") == doi


def test_a_pdf_without_text_has_no_passages():
    assert read([]).passages == ()


@given(
    st.lists(st.lists(st.from_regex(r"[a-z]{2,9}( [a-z]{2,9})?\.?", fullmatch=True), min_size=1), min_size=1)
)
def test_every_word_stays_on_its_page_in_order(pages):
    found = [(it.page, word) for it in read(*pages).passages for word in it.text.split()]
    assert found == [(page, word) for page, lines in enumerate(pages, 1) for word in " ".join(lines).split()]
