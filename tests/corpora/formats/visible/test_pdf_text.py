import pytest

from semplex.corpora.formats.pdf.glyphs import _ligature, raw


def stream(text):
    return f"<</Length {len(text)}>>\nstream\n{text}\nendstream"


def pdf(shown="", catalog="", annotations="", *more):
    """One page. The further objects are numbered from 5."""
    font = "<</Font<</F<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>>>>>"
    objects = [
        f"<</Type/Catalog/Pages 2 0 R{catalog}>>",
        f"<</Type/Pages/Kids[3 0 R]/Count 1/MediaBox[0 0 600 800]/Resources{font}>>",
        f"<</Type/Page/Parent 2 0 R/StructParents 0/Annots[{annotations}]/Contents 4 0 R>>",
        stream(f"BT /F 10 Tf 50 750 Td {shown} ET"),
        *more,
    ]
    body = "".join(f"{number} 0 obj\n{it}\nendobj\n" for number, it in enumerate(objects, 1))
    return f"%PDF-1.4\n{body}trailer\n<</Root 1 0 R>>\n%%EOF"


def test_a_pdf_with_only_comments_is_read(files):
    notes = "<</Subtype/Text/Contents(Why?)>><</Subtype/FreeText/RC(<p>Rich</p>)>>"
    hidden = "<</Subtype/Text/F 2/Contents(Hidden)>>"
    assert files.paragraphs("a.pdf", pdf("", "", notes + hidden)) == ["Why?", "Rich"]


def test_form_fields_give_what_they_show(files):
    widget = "/Type/Annot/Subtype/Widget/Rect[0 0 90 20]"
    fields = [
        "<</FT/Tx/T(a)/V(Inherited)/Kids[6 0 R]>>",
        f"<<{widget}/Parent 5 0 R>>",
        f"<<{widget}/FT/Ch/Ff 131072/T(b)/V(e)/Opt[[(o)(Oak)][(e)(Elm)]]>>",
        f"<<{widget}/FT/Tx/Ff 8192/T(c)/V(secret)>>",
        f"<<{widget}/FT/Btn/T(d)/V/Off>>",
    ]
    content = pdf("", "/AcroForm<</Fields[5 0 R 7 0 R 8 0 R 9 0 R]>>", "6 0 R 7 0 R 8 0 R 9 0 R", *fields)
    assert files.paragraphs("a.pdf", content) == ["Inherited", "Elm"]
    assert files.paragraphs("a.pdf", pdf("", "", f"<<{widget}/FT/Tx/V(Unlisted)>>")) == ["Unlisted"]


def test_attached_files_are_read(files):
    catalog = "/Names<</EmbeddedFiles<</Names[(n.txt)<</Type/Filespec/F(n.txt)/EF<</F 5 0 R>>>>]>>>>"
    content = pdf("(Cover) Tj", catalog, "", stream("Attached text."))
    assert files.paragraphs("a.pdf", content) == ["Cover", "n.txt", "Attached text."]


def test_the_description_of_a_figure_is_read(files):
    tree = "<</Type/StructTreeRoot/K[6 0 R]/ParentTree<</Nums[0[6 0 R]]>>>>"
    figure = "<</Type/StructElem/S/Figure/P 5 0 R/Pg 3 0 R/K 0/Alt(Red kite)>>"
    content = pdf("(Text) Tj", "/MarkInfo<</Marked true>>/StructTreeRoot 5 0 R", "", tree, figure)
    assert files.paragraphs("a.pdf", content) == ["Text", "Red kite"]


def test_a_raised_number_leaves_its_word_unless_it_is_a_power(files):
    up, down = "/F 7 Tf 4 Ts", "/F 10 Tf 0 Ts"
    shown = f"(sedge) Tj {up} (12) Tj {down} ( in km) Tj {up} (2) Tj {down} ( by win32) Tj"
    assert files.paragraphs("a.pdf", pdf(shown)) == ["sedge 12 in km2 by win32"]


def test_the_ligatures_of_tex_are_spelled_out(files):
    assert files.paragraphs("a.pdf", pdf(r"(e\016cient \014rst o\033er) Tj")) == ["efficient first offer"]


def test_a_paper_with_unnamed_ligatures_has_the_words_of_its_twin(files, data):
    def words(name):
        text = " ".join(files.paragraphs(name, (data / "files" / "docs" / name).read_bytes()))
        return [word for word in text.split() if "ffi" in word]

    assert words("copy-protected.pdf") == words("paper-layoutparser.pdf") != []


@pytest.mark.parametrize(
    "word", ["ﬁrst", "deﬁne", "ﬁeld", "speciﬁed", "ﬂow", "reﬂect", "eﬀect", "diﬀer", "staﬀ", "oﬃce", "baﬄe"]
)
def test_an_unnamed_ligature_is_told_by_its_width_and_neighbours(word):
    ligature = max(word)
    box = raw.FS_RECTF(left=0, top=10, right=8.3 if ligature in "ﬃﬄ" else 5.6, bottom=0)
    assert _ligature(word.replace(ligature, "_"), box) == ligature
