from hypothesis import given, settings
from hypothesis import strategies as st

from semplex.core.strings import encode
from semplex.indexer.text.analyser import Analyser, tokens, words
from semplex.indexer.text.chunks import Chunks
from semplex.indexer.text.stream import Stream
from semplex.knowledge.sample import JOINED, PARAGRAPH, PUNCTUATION, SPACE

AWKWARD = [*"aC1._-+#'’ \n,/語ーก่é\u0301\u00ad\u200d\u00a0\u3000\x1c\x85\u0600", "net", "++", "__"]
TEXT = st.text() | st.lists(st.sampled_from(AWKWARD), max_size=14).map("".join)


@settings(max_examples=300)
@given(st.lists(TEXT, max_size=5))
def test_the_stream_the_words_and_the_tokens_agree(texts):
    stream = Stream.analyse([Chunks.split(encode(texts))])
    for part, text in enumerate(texts):
        assert [word.decode() for word in stream.words[part]] == words(text)
        assert [word for word, _, _ in tokens(text)] == words(text)


def test_no_letter_or_digit_gives_an_empty_term():
    letters = [letter for letter in map(chr, [*range(0x3400), *range(0xF900, 0x10000)]) if letter.isalnum()]
    analyser = Analyser()
    assert [word for word in words(" ".join(letters)) if not all(analyser.terms(word))] == []


def test_gaps_say_what_stands_before_each_word():
    stream = Stream.analyse([Chunks.split(encode(["one two-three, four. Five\nsix\n\nseven", "eight"]))])
    expected = [PARAGRAPH, SPACE, JOINED, PUNCTUATION, PUNCTUATION, SPACE, PARAGRAPH, PARAGRAPH]
    assert stream.gaps.tolist() == expected
