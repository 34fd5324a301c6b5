import pytest

from semplex.corpora.files.decoding import decode


@pytest.mark.parametrize("text", ["see ~{ab~} here", "a +AGE- b +ZeVnLIqe- c", "~{<:Ky2;S{#,NpJ)l6HK!#~}"])
def test_ascii_is_never_taken_for_an_escaped_encoding(text):
    assert decode(text.encode()) == text


def test_japanese_mail_encoding_is_still_recognised():
    text = "翼は迎え角が大きくなると失速する。揚力が急に減る。"
    assert decode(text.encode("iso-2022-jp")) == text
