import random
import struct
from contextlib import suppress

import pytest

from semplex.core.errors import SemplexError
from semplex.corpora.formats.office import embedded

PAGE = "<html><body><p>Crème brûlée</p></body></html>"
MHT = f"MIME-Version: 1.0\r\nContent-Type: text/html; charset=utf-8\r\n\r\n{PAGE}"
RTF = r"{\rtf1 Cr\'e8me br\'fbl\'e9e}"
WORD_2003 = '<?xml version="1.0"?><w:wordDocument xmlns:w="w"><p><t>Crème brûlée</t></p></w:wordDocument>'


def p(text):
    return f"<p><r><t>{text}</t></r></p>"


def packaged(name, content):
    """As Windows' Packager stores a file."""
    paths = b"\2\0%s\0C:\\%s\0" % (name, name) + struct.pack("<II", 0x30000, 2) + b"t\0"
    return paths + struct.pack("<I", len(content)) + content


def test_word_keeps_marks_readings_pictures_and_form_fields(files):
    body = (
        '<p><r><t>sedge</t></r><r><rPr><vertAlign val="superscript"/></rPr><t>1</t></r><r><t> rush</t></r>'
        '<r><rPr><rStyle val="Mark"/></rPr><t>2</t></r><r><drawing><docPr descr="Red kite"/>'
        '<cNvPr descr="kite.png"/></drawing></r></p>'
        "<p><r><ruby><rt><r><t>がっ</t></r></rt><rubyBase><r><t>学</t></r></rubyBase></ruby><t>校</t></r></p>"
        '<p><r><fldChar><ddList><result val="1"/><listEntry val="Oak"/><listEntry val="Elm"/>'
        f"</ddList></fldChar></r></p><sdt><sdtContent>{p('Typed')}</sdtContent></sdt>"
    )
    style = '<s><style styleId="Mark"><rPr><vertAlign val="superscript"/></rPr></style></s>'
    chart = "<c><strCache><pt><v>North</v></pt><pt><v>South</v></pt></strCache></c>"
    parts = files.word(body, styles=("s.xml", style), chart=("c.xml", chart))
    assert files.paragraphs("a.dotx", parts) == [
        *("sedge 1 rush 2", "Red kite", "学校", "がっ", "Elm", "Typed", "North South")
    ]


def test_properties_and_mail_links_are_kept(files):
    parts = files.word("<p><instrText>HYPERLINK </instrText><instrText>mailto:a@b.org</instrText></p>")
    core = "<c><subject>Bees</subject><description>Hives</description></c>"
    document = files.read("a.docx", parts | {"docProps/core.xml": core})
    assert document.fields == {"subject": "Bees", "description": "Hives", "type": "docx"}
    assert document.links == ("mailto:a@b.org",)


@pytest.mark.parametrize(
    ("name", "chunk"), [("c.html", PAGE), ("c.mht", MHT), ("c.dat", RTF), ("c.txt", "Crème brûlée")]
)
def test_a_chunk_is_read_where_it_stands(files, name, chunk):
    parts = files.word(f'{p("Before")}<altChunk r:id="{name}"/>{p("After")}', aFChunk=(name, chunk))
    assert files.paragraphs("a.docx", parts) == ["Before", "Crème brûlée", "After"]


def test_embedded_files_are_read(files):
    wrapped = files.compound("\1Ole10Native", b"size" + packaged(b"n.txt", b"Wrapped text."))
    inner = files.zipped(files.word(p("Inner")))
    parts = files.word(p("Outer"), oleObject=("o.bin", wrapped), package=("i.docx", inner))
    assert files.paragraphs("a.docx", parts) == ["Outer", "Wrapped text.", "n.txt", "Inner"]


def test_a_broken_part_costs_only_itself_and_is_named(files):
    document = files.read(
        "a.docx", files.word(p("Outer"), chart=("c.xml", "<c"), package=("i.docx", "PK\3\4"))
    )
    assert document.passages[0].text == "Outer"
    assert [it.split(": ")[0] for it in document.fields["unread_parts"]] == ["c.xml", "i.docx"]


def test_files_within_files_are_bounded_in_depth_and_size(files, monkeypatch):
    content = b""
    for depth in range(6, -1, -1):
        content = files.zipped(files.word(p(depth), package=("i.docx", content)))
    assert files.paragraphs("a.docx", content) == [str(depth) for depth in range(embedded.DEEPEST + 1)]
    monkeypatch.setattr(embedded, "LARGEST_TOTAL_MB", 1)
    large = files.zipped(files.word(p(" " * 2**20)))
    assert (
        "over 1 MB"
        in files.read("a.docx", files.word("", package=("i.docx", large))).fields["unread_parts"][0]
    )


def test_a_slide_keeps_comments_pictures_and_the_fixed_text_of_its_layout(files):
    parts = {
        "_rels/.rels": files.related(("officeDocument", "s.xml")),
        "s.xml": f'<presentation {files.namespace}><sldIdLst><sldId r:id="1.xml"/></sldIdLst></presentation>',
        "_rels/s.xml.rels": files.related(("slide", "1.xml")),
        "1.xml": '<sld><pic><cNvPr descr="Red kite"/></pic>'
        '<sp><p><r><t>sedge</t></r><r><rPr baseline="30000"/><t>1</t></r></p></sp></sld>',
        "_rels/1.xml.rels": files.related(
            ("comments", "c.xml"), ("comments", "m.xml"), ("slideLayout", "l.xml")
        ),
        "c.xml": "<cmLst><cm><text>Old</text></cm></cmLst>",
        "m.xml": f"<cmLst><cm><txBody>{p('Modern')}</txBody></cm></cmLst>",
        "l.xml": f"<l><sp><ph/>{p('Click')}</sp><sp>{p('Acme')}</sp></l>",
    }
    assert files.paragraphs("a.potx", parts) == ["Red kite", "sedge 1", "Old", "Modern", "Acme"]


def test_odt_keeps_marks_readings_pictures_forms_and_objects(files):
    text = (
        '<text><style name="T"><text-properties text-position="super 58%"/></style>'
        '<forms><form><text current-value="Typed"/><text current-value="x" echo-char="*"/></form></forms>'
        '<p>sedge<span style-name="T">1</span><frame><object href="./O"/><desc>Red kite</desc></frame></p>'
        "<p><ruby><ruby-base>学</ruby-base><ruby-text>がっ</ruby-text></ruby>校</p></text>"
    )
    parts = {"content.xml": text, "O/content.xml": "<chart><title><p>Sales</p></title></chart>"}
    assert files.paragraphs("a.odt", parts) == ["sedge 1", "Sales", "Red kite", "学校", "がっ", "Typed"]


def test_an_odp_slide_is_a_page_under_its_title(files):
    slides = (
        '<c><page><frame><p>Body</p></frame><frame class="title"><p>Lift</p></frame>'
        '<notes><frame><p>Spoken</p></frame><frame class="page-number"><p>1</p></frame></notes></page>'
        "<page><custom-shape><p>Drag</p></custom-shape><annotation><p>Why?</p></annotation></page></c>"
    )
    document = files.read("a.odp", {"mimetype": "opendocument.presentation", "content.xml": slides})
    assert [(it.page, it.heading, it.text) for it in document.passages] == [
        (1, "Lift", "Lift\n\nBody\n\nSpoken"),
        (2, "", "Drag\n\nWhy?"),
    ]


@pytest.mark.parametrize(
    ("rtf", "paragraphs"),
    [
        (r"a {\deleted old\par {\b gone}}\deleted too\deleted0 b \deleted x\plain c", ["a b c"]),
        (r"a{\shp{\*\shpinst{\sp{\sn f}{\sv 1}}{\shptxt Box\par}}{\shprslt Box}} b", ["a b", "Box"]),
        (r"{\*\do\dptxbx{\dptxbxtext Box}}{\deleted{\shp{\*\shpinst{\shptxt\plain Gone}}}}", ["Box"]),
        (r"{\*\shppict{\pict{\*\picprop{\sp{\sn wzDescription}{\sv Kite}}}00ff\bin2 }}}}a", ["a", "Kite"]),
        (r"{\header Top}sedge{\super 1}{\*\atnid X}{\*\annotation Why?}", ["sedge 1", "Why?", "Top"]),
        (r"{\fonttbl{\f1\fcharset128 M;}}\f1\'83e\'83\\\uc2\u26085\'93\'fa", ["テソ日"]),
        (r"{\upr{?}{\*\ud{\u955?}}}", ["λ"]),
        (r"{\field{\*\fldinst FORMDROPDOWN{\*\formfield{\ffres1{\*\ffl Oak}{\*\ffl Elm}}}}}", ["Elm"]),
        (r"{\field{\*\fldinst EQ \\o\\ad(\\s\\up 9(\u12364?),\u23398?)}}\u26657?", ["学校", "が"]),
    ],
)
def test_rtf_gives_the_words_that_it_shows(files, rtf, paragraphs):
    assert files.paragraphs("a.rtf", rf"{{\rtf1 {rtf}}}") == paragraphs


def test_an_rtf_object_is_read(files):
    native = packaged(b"n.txt", b"Wrapped text.")
    data = struct.pack("<III8sIII", 0x501, 2, 8, b"Package", 0, 0, len(native)) + native
    rtf = rf"{{\rtf1{{\object{{\*\objdata {data.hex()}}}}}}}"
    assert files.paragraphs("a.rtf", rtf) == ["Wrapped text.", "n.txt"]


@pytest.mark.parametrize("name", ["a.doc", "a.xls", "a.docx", "a.rtf"])
@pytest.mark.parametrize("content", [PAGE, PAGE.encode("utf-16"), MHT, RTF, WORD_2003])
def test_a_file_is_read_as_what_it_holds(files, name, content):
    assert files.paragraphs(name, content) == ["Crème brûlée"]


def test_word_opens_plain_text_and_excel_a_table_of_it(files):
    assert files.paragraphs("a.doc", "Plain text.") == ["Plain text."]
    assert "Oak" in " ".join(files.paragraphs("a.xls", "tree\tage\r\nOak\t90\r\n".encode("utf-16")))


def test_an_encrypted_package_is_refused_with_the_remedy(files):
    with pytest.raises(SemplexError, match="without the password"):
        files.read("a.docx", files.compound("EncryptedPackage", b""))


@pytest.mark.parametrize(
    ("path", "phrase", "page"),
    [
        ("files/docs/legacy.doc", "This is my third thought", 0),
        ("more-files/slides-97.ppt", "Here is some text in a text box", 1),
    ],
)
def test_office_97_files_are_read_or_refused_clearly_when_damaged(files, data, path, phrase, page):
    whole, name = (data / path).read_bytes(), f"a{path[-4:]}"
    assert [it.page for it in files.read(name, whole).passages if phrase in it.text] == [page]
    chance = random.Random(name)
    for _ in range(200):
        content = bytearray(whole)
        for _ in range(40):
            content[chance.randrange(len(content))] = chance.randrange(256)
        with suppress(SemplexError):
            assert files.read(name, bytes(content)).title


@pytest.mark.parametrize(("name", "is_read"), [("notes.txt", True), ("prod.env", False)])
def test_an_embedded_file_of_credentials_stays_out(files, name, is_read):
    document = files.read("a.docx", files.word("", package=(name, b"colour = sesame")))
    assert any("sesame" in passage.text for passage in document.passages) == is_read
