from xml.etree import ElementTree
from xml.sax.saxutils import escape

import pytest
from hypothesis import given
from hypothesis import strategies as st

from semplex.core.errors import SemplexError
from semplex.corpora.querysets.queryset import read_query_files
from semplex.corpora.querysets.topics import read_topics

CLASSIC = """<top>
<num> Number: 051
<title> Topic: R&regulation
of wings < 5 m
<desc> Description:
Why stall?
</top>
"""
XML = """<?xml version="1.0"?>
<topics><!-- <topic number="9"> -->
<topic number='51'><query>R&amp;regulation of <i>wings</i> <![CDATA[< 5]]> m</query>
<description>Why stall?</description></topic></topics>
"""


@pytest.fixture
def read(tmp_path):
    def queries(text, field=None):
        (tmp_path / "topics").write_text(text)
        (tmp_path / "qrels").write_text("51 0 a 1\n")
        return read_query_files(tmp_path / "topics", tmp_path / "qrels", field).queries

    return queries


@pytest.mark.parametrize("text", [CLASSIC, CLASSIC.replace("top>", "TOP>").replace("\n", "\r\n"), XML])
def test_both_forms_give_the_chosen_fields_under_the_number_in_the_qrels(read, text):
    assert read(text) == {"51": "R&regulation of wings < 5 m"}
    assert read(text, "desc+title") == {"51": "Why stall? R&regulation of wings < 5 m"}


@pytest.mark.parametrize(
    ("text", "field", "message"),
    [
        (XML, "narr", "line 3: topic 51 has no 'narr'. Choose among title, desc"),
        (CLASSIC + "<top><title>wing</top>", None, "line 8: the topic has no number"),
        (CLASSIC + "<top><num>2<title>wi", None, "line 8: the topic has no </top>"),
        ("<html></html>", None, "no <top> or <topic>"),
        ("51\twing\n", "desc", "Leave out --topic-field"),
    ],
)
def test_a_fault_is_named(read, text, field, message):
    with pytest.raises(SemplexError, match=message):
        read(text, field)


@given(st.lists(st.text("ab<>/&;é'\"!-", min_size=1), min_size=1, max_size=5))
def test_any_escaped_title_comes_back(titles):
    text = "".join(
        f'<topic number="{n}"><query>{escape(one)}</query></topic>' for n, one in enumerate(titles)
    )
    assert [cells[1] for _, cells in read_topics("topics", text, None)] == titles


def test_real_topics_equal_an_xml_parsers(data):
    path = data / "queries" / "trec-web-2009-topics.xml"
    expected = [
        [topic.get("number"), " ".join(topic.findtext("description").split())]
        for topic in ElementTree.parse(path).iter("topic")
    ]
    assert [cells for _, cells in read_topics(path, path.read_text(), "desc")] == expected
