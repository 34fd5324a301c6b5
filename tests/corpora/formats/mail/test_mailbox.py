import gzip
import mailbox
from email.message import EmailMessage

import pytest

from semplex.corpora import reading
from semplex.corpora.formats.mail import mbox, splitting
from semplex.corpora.records.columns import GUESSED
from semplex.corpora.records.partial import unread_parts
from semplex.indexer import update_index
from semplex.indexer.judgments import Judgments
from semplex.search import Engine

SEPARATOR = "From ann@example.org Sat Mar 14 10:00:00 2020\n"


def message(subject, body="Thanks.", head=""):
    return f"{SEPARATOR}From: ann@example.org\nSubject: {subject}\n{head}\n{body}\n\n"


@pytest.fixture
def read(tmp_path):
    def read(content, name="Inbox"):
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return list(mbox.records(tmp_path / name, GUESSED))

    return read


@pytest.mark.parametrize("block", [7, 2**20])
def test_messages_are_those_that_the_standard_library_wrote(tmp_path, monkeypatch, block):
    monkeypatch.setattr(splitting, "BLOCK", block)
    bodies = [f"Line {n}\nFrom here on\n" + "word " * 37 * n + "end" for n in range(15)]
    box = mailbox.mbox(tmp_path / "Inbox")
    for n, body in enumerate(bodies):
        box.add(f"From: p{n}@example.org\nDate: {n + 1} Mar 2020 10:00 +0000\nSubject: S{n}\n\n{body}\n")
    box.close()
    assert [
        (it.title, it.fields["author"], it.fields["date"], it.passages[0].text)
        for it in mbox.records(tmp_path / "Inbox", GUESSED)
    ] == [(f"S{n}", [f"p{n}@example.org"], f"2020-03-{n + 1:02}", body) for n, body in enumerate(bodies)]


@pytest.mark.parametrize(
    "body",
    [
        "From the desk of Bob\nNote: none",
        f"{SEPARATOR}is how such a line looks.",
        "From 1a2b Mon Sep 17 00:00:00 2001\nFrom: a patch",
    ],
)
def test_a_body_line_that_starts_with_from_stays_in_its_message(read, body):
    assert [it.passages[0].text for it in read(message("A", body) + message("B"))] == [body, "Thanks."]


def test_an_id_outlasts_other_messages_flags_and_line_ends(read):
    (alone,) = read(message("B"))
    text = message("A") + message("B", head="Status: RO\n") + message("C")
    assert alone.id.startswith("Inbox#")
    assert alone.fields["date"] == "2020-03-14"
    for content in (text, text.replace("\n", "\r\n"), text.replace("\n", "\r"), text.encode("utf-16")):
        assert read(content)[1] == alone
    assert read(gzip.compress(text.encode()), "Inbox.gz")[1] == alone


def test_copies_and_deleted_messages_are_left_out_but_a_reused_message_id_is_not(read):
    same = "Message-ID: <1@example.org>\n"
    text = (
        message("A", "x", same) * 2 + message("A", "y", same) + message("B", head="X-Mozilla-Status: 0009\n")
    )
    assert [it.passages[0].text for it in read(text)] == ["x", "y"]


def test_a_message_that_defeats_its_reader_keeps_its_headers(read):
    nested = "".join(f"Content-Type: multipart/mixed; boundary=b{n}x\n\n--b{n}x\n" for n in range(1500))
    odd, after = read(message("Odd", head=nested) + message("After"))
    assert (odd.title, len(unread_parts(odd)), after.passages[0].text) == ("Odd", 1, "Thanks.")


def test_a_huge_attachment_is_dropped_and_the_text_after_it_kept(read, monkeypatch, tmp_path):
    monkeypatch.setattr(reading, "LARGEST_DOCUMENT_MB", 1)
    monkeypatch.setattr(splitting, "LARGEST_MESSAGE_MB", 1)
    huge = EmailMessage()
    huge.add_attachment(bytes(3 * 2**20), "video", "mp4", filename="film.mp4")
    huge.add_attachment("Enjoy.", disposition="inline")
    first, second = read(f"{SEPARATOR}{huge}\n{message('After')}")
    assert (first.passages[0].text, unread_parts(first)) == ("Enjoy.", [splitting.ABRIDGED])
    assert second.title == "After"
    (tmp_path / "a.eml").write_bytes(bytes(huge))
    alone = reading.read_document(tmp_path / "a.eml", "a.eml")
    assert (alone.passages, unread_parts(alone)) == (first.passages, [splitting.ABRIDGED])


@pytest.fixture
def post(tmp_path):
    (tmp_path / "post").mkdir()
    return tmp_path / "post"


def update(post, **options):
    return update_index(post.parent / "index", [post], knowledge=False, **options)


def test_only_new_messages_are_parsed_until_a_rebuild(post, monkeypatch):
    broken = 'Content-Type: application/pdf; name="a.pdf"\n'
    for name in ("a", "b"):
        (post / name).mkdir()
        (post / name / "in.mbox").write_text(message("A") + message("B", head=broken))
    skipped = update(post).skipped
    assert ["a.pdf was not read" in one.reason for one in skipped] == [True, True]
    parsed, read_isolated = [], mbox.read_isolated
    monkeypatch.setattr(mbox, "read_isolated", lambda *given: parsed.append(given) or read_isolated(*given))
    for name in ("a", "b"):
        with (post / name / "in.mbox").open("a") as file:
            file.write(message("C"))
    report = update(post)
    assert (report.added, report.changed, report.deleted, len(parsed)) == (2, 0, 0, 2)
    assert report.skipped == skipped
    assert {one.id.partition("#")[0] for one in skipped} == {"in.mbox", "b/in.mbox"}
    update(post, rebuild=True)
    assert len(parsed) == 2 + 6


def test_a_grade_follows_its_message_to_another_mailbox(post):
    def id_of(subject):
        return Engine.open(post.parent / "index").search(subject, mode="keyword").hits[0].id

    (post / "in.mbox").write_text(message("Kites") + message("Gliders"))
    update(post)
    Judgments(post.parent / "index").grade("q", id_of("Kites"), 2)
    (post / "in.mbox").unlink()
    (post / "old.mbox").write_text(message("Gliders") + message("Kites"))
    update(post)
    assert Judgments(post.parent / "index").grades("q") == {id_of("Kites"): 2}
