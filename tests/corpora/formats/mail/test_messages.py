import random
import struct
from email.message import EmailMessage

import pytest
from compressed_rtf import compress
from oxmsg.storage import Storage, Stream

from semplex.core.errors import SemplexError
from semplex.corpora.formats.mail import attachments, eml, emlx, msg, outlook
from semplex.corpora.formats.mail.composing import message_document
from semplex.corpora.formats.mail.letter import DEEPEST
from semplex.corpora.records.partial import unread_parts

URL = "file:///post/1"
KEY = b"-----BEGIN OPENSSH " + b"PRIVATE KEY-----\n" + b"sesame" * 11 + b"\n"


def letter(subject="Roof", body="See the quote.", **files):
    message = EmailMessage()
    message["Subject"], message["From"] = subject, "Ann Roe <ann@example.org>"
    message.set_content(body)
    for name, (kind, content) in files.items():
        message.add_attachment(content, *kind.split("/"), filename=name.replace("_", "."))
    return message


def read(message):
    return eml.read(bytes(message), URL)


def texts(document):
    return [passage.text for passage in document.passages]


def test_an_attachment_is_read_by_its_format_under_its_name():
    document = read(
        letter(
            quote_rtf=("application/octet-stream", rb"{\rtf1 Slate {\b tiles}.}"),
            terms=("text/html", b"<p>Pay <i>soon</i>.</p><script>hidden()</script>"),
        )
    )
    assert [(it.heading, it.text) for it in document.passages[1:]] == [
        ("quote.rtf", "quote.rtf\n\nSlate tiles."),
        ("terms", "terms\n\nPay soon."),
    ]


def test_pictures_keys_and_unknown_binaries_are_only_named():
    files = {
        "a_png": ("image/png", b"\x89PNG"),
        "b_txt": ("text/plain", KEY),
        "c_xyz": ("a/b", bytes(range(32)) + b"sesame"),
    }
    document = read(letter(**files))
    assert (texts(document), unread_parts(document)) == (["See the quote.", "a.png", "b.txt", "c.xyz"], [])


def test_credentials_are_only_named_and_text_is_read_whatever_its_name():
    files = {"_env": ("text/plain", b"A=sesame"), "notes_xyz": ("a/b", b"Gutters.")}
    assert texts(read(letter(**files))) == ["See the quote.", ".env", "notes.xyz\n\nGutters."]


def test_a_broken_or_huge_attachment_costs_only_itself(monkeypatch):
    monkeypatch.setattr(attachments, "LARGEST_DOCUMENT_MB", 1)
    files = {"a_docx": ("a/b", b"no zip"), "b_txt": ("a/b", b"x " * 2**20), "c_txt": ("a/b", b"Gutters.")}
    document = read(letter(**files))
    assert texts(document) == ["See the quote.", "a.docx", "b.txt", "c.txt\n\nGutters."]
    assert [reason.split()[2] for reason in unread_parts(document)] == ["a.docx", "b.txt"]


def test_an_attachment_that_takes_too_long_is_given_up(monkeypatch):
    monkeypatch.setattr(attachments, "SECONDS_FOR_EACH", 0.01)
    document = read(letter(a_md=("a/b", b"* [a](b) *c*\n" * 200_000)))
    assert texts(document) == ["See the quote.", "a.md"]
    assert "took over" in unread_parts(document)[0]


@pytest.mark.parametrize("as_file", [False, True])
def test_enclosed_messages_are_read_to_a_bounded_depth(as_file):
    message = letter("Inmost", f"level{DEEPEST + 1}")
    for level in range(DEEPEST, -1, -1):
        inner, message = message, letter(body=f"level{level}")
        if as_file:
            message.add_attachment(bytes(inner), "application", "octet-stream", filename="old.eml")
        else:
            message.add_attachment(inner)
    document = read(message)
    words = " ".join(texts(document)).split()
    assert [word for word in words if word.startswith("level")] == [f"level{n}" for n in range(DEEPEST + 1)]
    assert len(unread_parts(document)) == 1


def test_all_inline_parts_of_apple_mail_are_kept():
    message, rich = letter(body="notice"), EmailMessage()
    rich.set_content("<p>Before.</p>", subtype="html")
    rich.add_attachment(b"\x89PNG", "image", "png", filename="a.png", disposition="inline")
    rich.add_attachment("<p>After.</p>", subtype="html", disposition="inline")
    message.make_alternative()
    message.attach(rich)
    assert texts(read(message)) == ["Before.", "After.", "a.png"]


def test_the_plain_form_serves_if_the_rich_one_shows_no_text():
    message = letter(body="Words.")
    message.add_alternative("<img src='cid:1'>", subtype="html")
    assert texts(read(message)) == ["Words."]


def test_headers_are_decoded_however_they_were_written():
    head = "Subject: Re: =?utf-8?q?caf=C3?=\n =?utf-8?b?qQ==?= für\nFrom: <\nTo: a:b:c;;\n"
    document = eml.read(f"{head}Date: 3 Mar 99 23:00 -0800\n\ncrème brûlée".encode(), URL)
    assert (document.title, document.fields["date"]) == ("Re: café für", "1999-03-03")
    assert texts(document) == ["crème brûlée"]


@pytest.mark.parametrize("odd", [b"charset*=x\0''a", b"boundary*=idna''%ff", b"a*0=x; a*=y", b"charset=hex"])
@pytest.mark.parametrize("kind", [b"text/plain", b"multipart/mixed"])
def test_an_odd_parameter_does_not_cost_the_text(kind, odd):
    assert texts(eml.read(b"Content-Type: %s; %s\n\nWords." % (kind, odd), URL)) == ["Words."]


def test_an_attachment_keeps_its_accented_name():
    assert read(letter(été_png=("image/png", b"x"))).fields["attachments"] == ["été.png"]


def test_a_damaged_message_is_still_read():
    message = letter("Café", "crème", é_png=("image/png", b"\x89PNG"))
    message.add_attachment(letter())
    whole, rng = bytes(message), random.Random(1)
    for _ in range(500):
        data = bytearray(whole)
        for _ in range(6):
            data[rng.randrange(len(data))] = rng.choice(b"\n\0\xe9\"=;*'<% ")
        document = eml.read(bytes(data), URL)
        assert " ".join([document.title, *texts(document), str(document.fields)]).encode()


def test_apple_mail_files_lose_their_wrapping():
    content = bytes(letter())
    data = b"%d   \n%s<?xml version='1.0'?>\n<plist><key>flags</key></plist>\n" % (len(content), content)
    assert emlx.read(data, URL) == eml.read(content, URL)


def test_outlook_gives_the_sender_the_date_and_attachments(data):
    content = next((data / "more-files").rglob("mail-outlook.msg")).read_bytes()
    document = msg.read(content, URL)
    assert "Hey this is a fake attachment" in " ".join(texts(document))
    assert {"author", "date"} <= document.fields.keys()
    with pytest.raises(SemplexError, match="Outlook"):
        msg.read(content[:600], URL)


def storage(name, header, values, *inner):
    """As MS-OXMSG lays out properties: a header, 16 bytes for each, and a stream for each value."""
    tags = {(id << 16 | (0x1F if isinstance(it, str) else 0x102)): it for id, it in values.items()}
    table = bytes(header) + b"".join(struct.pack("<I12x", tag) for tag in tags)
    streams = [
        Stream(f"__substg1.0_{tag:08X}", it.encode("utf-16-le") if isinstance(it, str) else it)
        for tag, it in tags.items()
    ]
    return Storage(name, (Stream("__properties_version1.0", table), *streams), inner)


def test_outlook_gives_a_body_in_rtf_and_an_enclosed_message():
    enclosed = storage("__substg1.0_3701000D", 24, {0x37: "Inner", 0x1000: "Old news."})
    attachment = storage("__attach_version1.0_#00000000", 8, {0x3001: "Forwarded"}, enclosed)
    root = storage("", 32, {0x37: "Outer", 0x1009: compress(rb"{\rtf1 Rich {\b words}.}")}, attachment)
    document = message_document(outlook._letter(root, "", 0), URL)
    assert texts(document) == ["Rich words.", "Forwarded\n\nSubject: Inner", "Old news."]
