import struct
from datetime import date, datetime, timedelta

import pytest
from hypothesis import given
from hypothesis import strategies as st

from semplex.corpora.formats.office.sheets.codes import cell_format

WEB = "https://example.org/a"
DAY = date(2021, 3, 24)


@pytest.mark.parametrize(
    ("code", "value", "shown"),
    [
        ("0.0%", 0.175, "17.5%"),
        ('"£"#,##0.00', 1250.5, "£1,250.50"),
        ("#,##0.00\\ [$€-407]", -1250.5, "-1,250.50 €"),
        ("#,##0.00_);[Red](#,##0.00)", -5.0, "(5.00)"),
        ('_($* #,##0_);_($* (#,##0);_($* "-"_);_(@_)', 1250.0, "$1,250"),
        ("0", 2.5, "3"),
        ("0.00", 1.005, "1.01"),
        ("#.##", 0.5, ".5"),
        ("00000", 42.0, "00042"),
        ("0000 000 0000", 2079460381.0, "0207 946 0381"),
        ("[<=9999999]###-####;(###) ###-####", 5551234567.0, "(555) 123-4567"),
        ('"INV-"0000', 7.0, "INV-0007"),
        ('0.0,,"M"', 1234567.0, "1.2M"),
        ('General" kg"', 1.5, "1.5 kg"),
        ("0.00E+00", 123456.0, "1.23E+05"),
        ("# ?/?", 1.5, "1 1/2"),
        ("# ??/16", 0.25, "4/16"),
        ("dddd, d mmmm yyyy;@", DAY, "Wednesday, 24 March 2021"),
        ("[$-407]d. mmmm yy", DAY, "24. März 21"),
        ("DD.MM.YYYY", DAY, "24.03.2021"),
        ("d-mmm h:mm AM/PM", datetime(2021, 3, 24, 14, 5), "24-Mar 2:05 PM"),
        ("[h]:mm", timedelta(hours=36), "36:00"),
    ],
)
def test_a_value_is_shown_as_its_code_says(code, value, shown):
    assert cell_format(code)(value)[0].strip() == shown


@given(st.text('0#?,.%/Ee+-;"\\_*[]$<=>1ymdhs@ ', max_size=12), st.floats() | st.dates() | st.times())
def test_no_code_fails_or_loses_the_stored_value(code, value):
    assert (f"{value:.15g}" if isinstance(value, float) else str(value)) in " ".join(cell_format(code)(value))


@pytest.mark.parametrize("cell", ['r="B2" s="1"', 's="1" t="n" r="B2"'])
def test_xlsx_keeps_shown_values_comments_text_boxes_and_links(files, cell):
    formula = f'<c r="D2" t="str"><f>HYPERLINK(&quot;{WEB}&quot;)</f><v>here</v></c>'
    row = f'<row r="2"><c {cell}><v>0.175</v></c><c r="C2" t="s"><v>0</v></c>{formula}</row>'
    parts = {
        "_rels/.rels": files.related(("officeDocument", "xl/workbook.xml")),
        "xl/workbook.xml": f'<workbook {files.namespace}><sheets><sheet name="S" r:id="worksheets/a.xml"/>'
        "</sheets></workbook>",
        "xl/_rels/workbook.xml.rels": files.related(
            ("worksheet", "worksheets/a.xml"),
            ("styles", "styles.xml"),
            ("sharedStrings", "sharedStrings.xml"),
        ),
        "xl/styles.xml": '<styleSheet><cellXfs><xf numFmtId="0"/><xf numFmtId="10"/></cellXfs></styleSheet>',
        "xl/sharedStrings.xml": '<sst><si><r><t>off</t></r><r><rPr><vertAlign val="superscript"/></rPr>'
        "<t>1</t></r></si></sst>",
        "xl/worksheets/a.xml": f"<worksheet><sheetData>{row}</sheetData><oddHeader>&amp;CDraft</oddHeader>"
        "</worksheet>",
        "xl/worksheets/_rels/a.xml.rels": files.related(
            ("comments", "/c.xml"), ("drawing", "/d.xml"), ("hyperlink", "mailto:a@b.org")
        ),
        "c.xml": "<comments><comment><text><r><t>Why?</t></r></text></comment></comments>",
        "d.xml": "<wsDr><sp><p><r><t>Box</t></r></p></sp></wsDr>",
    }
    assert files.paragraphs("a.xltx", parts) == ["S", "17.50% off 1 here (0.175)", "Box", "Why?", "Draft"]
    assert files.read("a.xlsx", parts).links == ("mailto:a@b.org", WEB)


def test_xls_keeps_shown_values_comments_and_links(files):
    def record(kind, body=b""):
        return struct.pack("<HH", kind, len(body)) + body

    def part(kind, *records):
        return record(0x809, struct.pack("<HH12x", 0x600, kind)) + b"".join(records) + record(0x0A)

    def book(start):
        code, style = struct.pack("<HHB", 164, 4, 0) + b"0.0%", struct.pack("<HH16x", 0, 164)
        name = struct.pack("<I2xBB", start, 1, 0) + b"S"
        return part(5, record(0x41E, code), record(0xE0, style), record(0x85, name))

    sheet = part(
        0x10,
        record(0x203, struct.pack("<HHHd", 1, 1, 0, 0.175)),
        record(0x1B6, struct.pack("<10xH6x", 4)),
        record(0x3C, b"\0Wh"),
        record(0x3C, b"\1" + "ý?".encode("utf-16-le")),
        record(0x1B8, bytes(32) + f"{WEB}\0".encode("utf-16-le")),
    )
    document = files.read("a.xls", files.compound("Workbook", book(len(book(0))) + sheet))
    assert (document.passages[0].text, document.links) == ("S\n\n17.5% (0.175)\n\nWhý?", (WEB,))


def test_ods_keeps_shown_values_comments_text_boxes_and_links(files):
    names = " ".join(
        f'xmlns:{it}="urn:oasis:names:tc:opendocument:xmlns:{it}:1.0"' for it in ("office", "table", "text")
    )
    cells = (
        '<table:table-cell office:value="0.175"><text:p>17.5%</text:p></table:table-cell>'
        "<table:table-cell><office:annotation><text:p>Why?</text:p></office:annotation>"
        f'<text:p><text:a href="{WEB}">off</text:a></text:p></table:table-cell>'
        '<table:table-cell table:number-columns-repeated="16000"/>'
    )
    table = f"<shapes><frame><text:p>Box</text:p></frame></shapes><table:table-row>{cells}</table:table-row>"
    content = f'<c {names}><table:table table:name="S">{table}</table:table></c>'
    document = files.read("a.ods", {"mimetype": "opendocument.spreadsheet", "content.xml": content})
    assert (document.passages[0].text, document.links) == ("S\n\n17.5% off (0.175)\n\nWhy?\n\nBox", (WEB,))
