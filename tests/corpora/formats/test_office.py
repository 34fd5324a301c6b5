import io
from zipfile import ZIP_DEFLATED, ZipFile

import pytest

from semplex.core.errors import SemplexError
from semplex.corpora.files.scan import scan
from semplex.corpora.formats.office import archive
from semplex.corpora.reading import read_document

OFFICE = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
WEB = "https://example.org/a"
ZIPPED = ("docx", "pptx", "xlsx", "ods", "odt", "epub")


@pytest.fixture
def read(tmp_path):
    """Reads a file made of bytes, or of a zip file's parts."""

    def read_file(name, content):
        if isinstance(content, dict):
            buffer = io.BytesIO()
            with ZipFile(buffer, "w", ZIP_DEFLATED) as file:
                for part, text in content.items():
                    file.writestr(part, text)
            content = buffer.getvalue()
        (tmp_path / name).write_bytes(content)
        return read_document(tmp_path / name, name)

    return read_file


def related(*entries):
    lines = (f'<Relationship Id="{to}" Type="{OFFICE}/{kind}" Target="{to}"/>' for kind, to in entries)
    return f"<Relationships>{''.join(lines)}</Relationships>"


def p(text):
    return f"<p><r><t>{text}</t></r></p>"


def word(body, prologue=""):
    return {
        "_rels/.rels": related(("officeDocument", "word/document.xml")),
        "word/document.xml": f"{prologue}<document><body>{body}</body></document>",
    }


def outline(document):
    return [(passage.heading, passage.text.split("\n\n")) for passage in document.passages]


def test_docx_keeps_headings_nested_tables_notes_links_and_properties(read):
    body = (
        '<p><pPr><pStyle val="Titre1"/></pPr><r><t>Li</t></r><r><t>ft</t></r></p>'
        "<p><del><r><delText>old</delText></r></del><ins><r><t>new</t><tab/><t>text</t></r></ins></p>"
        f"<tbl><tr><tc>{p('outer')}<tbl><tr><tc>{p('inner')}</tc></tr></tbl></tc></tr></tbl>"
        f"<p><Choice><txbxContent>{p('box')}</txbxContent></Choice>"
        f"<Fallback><txbxContent>{p('box')}</txbxContent></Fallback></p>"
    )
    parts = word(body) | {
        "word/_rels/document.xml.rels": related(
            ("styles", "styles.xml"), ("footnotes", "notes.xml"), ("hyperlink", WEB)
        ),
        "word/styles.xml": '<styles><style styleId="Titre1"><name val="heading 1"/></style></styles>',
        "word/notes.xml": f"<footnotes><footnote>{p('note')}</footnote></footnotes>",
        "docProps/core.xml": "<c><creator>A</creator><keywords>x, y</keywords><created>2020-03</created></c>",
    }
    document = read("a.DOCX", parts)
    assert outline(document) == [("Lift", ["Lift", "new text", "outer inner", "box"]), ("", ["note"])]
    assert (document.title, document.links) == ("Lift", (WEB,))
    assert document.fields == {"author": ["A"], "keywords": ["x", "y"], "date": "2020-03", "type": "docx"}


def test_pptx_slides_are_pages_in_the_order_of_the_show(read):
    slides = '<sldIdLst><sldId id="1" r:id="2.xml"/><sldId id="2" r:id="1.xml"/></sldIdLst>'
    table = f"<graphicFrame><tbl><tr><tc>{p('a')}</tc><tc>{p('b')}</tc></tr></tbl></graphicFrame>"
    parts = {
        "_rels/.rels": related(("officeDocument", "show.xml")),
        "show.xml": f'<presentation xmlns:r="{OFFICE}">{slides}</presentation>',
        "_rels/show.xml.rels": related(("slide", "1.xml"), ("slide", "2.xml")),
        "1.xml": f"<sld>{table}</sld>",
        "2.xml": f'<sld><grpSp><sp>{p("grouped")}</sp></grpSp><sp><ph type="title"/>{p("Lift")}</sp></sld>',
        "_rels/2.xml.rels": related(("notesSlide", "/notes.xml")),
        "notes.xml": f'<notes><sp>{p("spoken")}</sp><sp><ph type="sldNum"/>{p("1")}</sp></notes>',
    }
    document = read("a.pptx", parts)
    assert outline(document) == [("Lift", ["Lift", "grouped", "spoken"]), ("", ["a b"])]
    assert [passage.page for passage in document.passages] == [1, 2]


def test_a_sheet_is_a_heading_and_whole_numbers_have_no_point(read):
    cells = "".join(f'<table:table-cell office:value-type="float" office:value="{n}"/>' for n in (1967, 0.5))
    parts = {
        "mimetype": "application/vnd.oasis.opendocument.spreadsheet",
        "META-INF/manifest.xml": "<manifest/>",
        "content.xml": '<office:spreadsheet xmlns:office="o" xmlns:table="t"><table:table table:name="Cups">'
        f"<table:table-row>{cells}</table:table-row></table:table></office:spreadsheet>",
    }
    assert outline(read("a.ods", parts)) == [("Cups", ["Cups", "1967 0.5"])]


def test_a_sheet_with_a_stray_cell_in_the_far_corner_is_refused(read):
    rows = '<row r="1"><c r="A1"><v>1</v></c></row><row r="1048576"><c r="XFD1048576"><v>2</v></c></row>'
    sheets = '<sheets><sheet name="S" r:id="worksheets/a.xml"/></sheets>'
    parts = {
        "_rels/.rels": related(("officeDocument", "xl/workbook.xml")),
        "xl/workbook.xml": f'<workbook xmlns:r="{OFFICE}">{sheets}</workbook>',
        "xl/_rels/workbook.xml.rels": related(("worksheet", "worksheets/a.xml")),
        "xl/worksheets/a.xml": f"<worksheet><sheetData>{rows}</sheetData></worksheet>",
    }
    with pytest.raises(SemplexError, match="stray cells"):
        read("a.xlsx", parts)


def test_odt_notes_follow_their_paragraph_and_links_start_beside_the_file(read, tmp_path):
    note = "<note><note-citation>1</note-citation><note-body><p>note</p></note-body></note>"
    text = f'<text><h>Lift</h><p>a<s/><span>wi</span>ng{note} <a href="../b.odt">stalls</a></p></text>'
    document = read("a.odt", {"content.xml": text, "meta.xml": "<meta><title>Flight</title></meta>"})
    assert outline(document) == [("Lift", ["Lift", "a wing stalls", "note"])]
    assert (document.title, document.links) == ("Flight", ((tmp_path / "b.odt").as_uri(),))


def test_epub_is_read_in_spine_order_unless_it_is_locked(read):
    items = "".join(
        f'<item id="{id}" href="{id}%20.xhtml" media-type="application/xhtml+xml"/>' for id in "ab"
    )
    spine = '<itemref idref="b"/><itemref idref="a"/>'
    parts = {
        "META-INF/container.xml": '<container><rootfile full-path="in/book.opf"/></container>',
        "in/book.opf": f"<package><title>Flight</title>{items}{spine}</package>",
        "in/a .xhtml": "<html><head><title/></head><body><h1>Two</h1><aside>note</aside></body></html>",
        "in/b .xhtml": "<html><body><header><h1>One</h1></header></body></html>",
    }
    document = read("a.epub", parts)
    assert (document.title, outline(document)) == ("Flight", [("One", ["One"]), ("Two", ["Two", "note"])])
    with pytest.raises(SemplexError, match="DRM"):
        read("a.epub", parts | {"META-INF/encryption.xml": '<e><CipherReference URI="in/a%20.xhtml"/></e>'})


def test_rtf_keeps_headings_footnotes_links_and_any_script(read):
    document = read(
        "a.rtf",
        rb"{\rtf1\ansi\ansicpg1251{\info{\title \'cc\'e8\'f0}{\creatim\yr2020\mo3\dy4}}"
        rb"\pard\outlinelevel0 Lift\par\pard wing{\footnote note} \u-10179?\u-8704? "
        rb'{\field{\*\fldinst{HYPERLINK "https://example.org/a"}}{\fldrslt{here}}}\par a\cell b\cell\row}',
    )
    assert outline(document) == [("Lift", ["Lift", "wing 😀 here", "note", "a b"])]
    assert (document.title, document.links, document.fields["date"]) == ("Мир", (WEB,), "2020-03-04")


@pytest.mark.parametrize("suffix", [*ZIPPED, "xls", "pdf", "rtf"])
@pytest.mark.parametrize("content", [b"", b"plain text", {"other": "part"}])
def test_a_file_of_another_kind_is_refused(read, suffix, content):
    with pytest.raises(SemplexError, match=r"damaged.*save it again"):
        read(f"a.{suffix}", content)


@pytest.mark.parametrize("suffix", ZIPPED)
def test_a_file_that_unpacks_past_the_limit_is_refused(read, monkeypatch, suffix):
    monkeypatch.setattr(archive, "LARGEST_UNPACKED_MB", 1)
    with pytest.raises(SemplexError, match="unpacks to over 1 MB"):
        read(f"a.{suffix}", {"a": " " * 2**20, "b": " "})


@pytest.mark.parametrize("definition", ['"text"', 'SYSTEM "other.txt"'])
def test_entities_are_refused(read, definition):
    with pytest.raises(SemplexError, match="entities"):
        read("a.docx", word(p("&e;"), f"<!DOCTYPE document [<!ENTITY e {definition}>]>"))


def test_nesting_is_read_up_to_the_limit(read):
    assert outline(read("a.docx", word("<tr>" * 195 + p("deep") + "</tr>" * 195))) == [("", ["deep"])]
    with pytest.raises(SemplexError, match="200 levels"):
        read("a.docx", word("<tr>" * 196 + p("deep") + "</tr>" * 196))


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.doc", archive.OLE_SIGNATURE, "damaged"),
        ("a.PPT", archive.OLE_SIGNATURE, "damaged"),
        ("a.odt", {"META-INF/manifest.xml": "<m><encryption-data/></m>"}, "password"),
    ],
)
def test_cut_and_locked_files_are_refused_with_the_remedy(read, name, content, message):
    with pytest.raises(SemplexError, match=message):
        read(name, content)


def test_lock_files_are_not_documents(tmp_path):
    for name in ("a.docx", "~$a.docx"):
        (tmp_path / name).touch()
    assert [file.name for file in scan(tmp_path, tmp_path / "index").files] == ["a.docx"]
