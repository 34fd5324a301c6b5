"""The one definition of a word and a term, for documents, queries and highlights alike.

A *word* takes one position and is folded for case and accents, but not stemmed. Where an identifier
(`os.path.join`) or a pair of unspaced characters begins, the word also carries that *whole*, after a
space. A *term* is what the postings hold: the stem of a word, a marked stop word, or a whole. A stop
word in capitals, such as `IT`, carries itself in capitals where a whole would stand.
"""

import threading
import unicodedata
from collections.abc import Callable, Iterator
from functools import cache, lru_cache
from itertools import accumulate

import regex
import Stemmer

from semplex.indexer.text.compounds import split_compound
from semplex.indexer.text.languages import (
    ACCENTED_ENDINGS,
    CONNECTORS,
    DEFAULT_LANGUAGE,
    ELISIONS,
    OTHER_SCRIPTS,
    STEMMED,
)
from semplex.indexer.text.stopwords import ALSO_ACRONYMS, ASKING_PAIRS, ENGLISH, stop_list

RULES = 2  # raise it with any change that alters the words or terms of a text
STOP_MARK = "~"  # keeps the stop word "will" apart from the stem of "willing"
PART_MARK = "^"  # in spans: the term of a compound's part
LONGEST_WORD = 100
REMEMBERED_CHUNKS = 30_000

type Token = tuple[str, int, int]  # a word, and where its characters start and end

_SCRIPTS = ("Han", "Hiragana", "Katakana", "Hangul", "Thai", "Lao", "Khmer", "Myanmar")
_UNSPACED = r"[[\p{L}\p{N}]&&[ーｰ" + "".join(rf"\p{{{script}}}" for script in _SCRIPTS) + "]]"
_LETTER = rf"[[\p{{L}}\p{{N}}]--{_UNSPACED}]"
_INVISIBLE = "\u00ad\u200c\u200d\u2060"
_FOOTNOTE = r"(?<=\p{L}{3})[¹²³⁰⁴-⁹]"  # after fewer letters it is an exponent, as in km²
_RUN = rf"{_LETTER}(?:[A-Za-z0-9]++|(?!{_FOOTNOTE})[{_LETTER}\p{{M}}{_INVISIBLE}])*+"
_EMOJI = (
    r"(?=\p{Emoji_Presentation}|\p{Extended_Pictographic}\ufe0f|[\u2600-\u27bf&&\p{Extended_Pictographic}])"
)
_OPENING = rf"(?<![{_LETTER}._+#-])"
_PART = rf"(?P<part>(?i:{_OPENING}\.net|[cfj]#)(?!{_LETTER})|{_RUN}(?:['’]{_RUN})*+(?:\+\+)?)"
_JOINT = r"(?:_{0,2}[.-]_{0,2}|_{1,3})"
_TOKEN = regex.compile(
    rf"(?:{_OPENING}(?:--?|__?))?{_PART}(?:{_JOINT}{_PART})*+(?:__)?|(?:(?={_UNSPACED})(?P<character>\X))++"
    rf"|{_EMOJI}\X",
    regex.VERSION1,
)
_IDENTIFIER = regex.compile(r"^-|[\d._]")  # "boundary-layer" is two plain words, "DEC-0054" an identifier
_ACCENTS = regex.compile(
    r"(?<=[\p{Latin}\p{Greek}еİ])[\u0300-\u036f]+|[\ufe00-\ufe0f\U0001f3fb-\U0001f3ff\s]"
)
_PLAIN_LETTERS = str.maketrans(
    {"œ": "oe", "æ": "ae", "ø": "o", "ł": "l", "đ": "d", "ð": "d", "þ": "th", "ı": "i", "’": "'"}
    | dict.fromkeys(_INVISIBLE, "")
)

_CAPITALS = {word.upper(): f"{word} {word.upper()}" for word in ALSO_ACRONYMS}


def fold(text: str) -> str:
    """Remove what should not matter to a match: case, accents, ligatures, skin tones and the Unicode form."""
    return (text.lower() if text.isascii() else _fold_unicode(text))[:LONGEST_WORD]


@lru_cache(maxsize=20_000)  # unspaced scripts ask for the same few thousand characters again and again
def _fold_unicode(text: str) -> str:
    decomposed = unicodedata.normalize("NFKD", unicodedata.normalize("NFKD", text).casefold())
    plain = _ACCENTS.sub("", decomposed.translate(_PLAIN_LETTERS))
    return unicodedata.normalize("NFC", plain)


def tokens(text: str) -> Iterator[Token]:
    """The words of a text, with the characters that each came from."""
    for match in _TOKEN.finditer(text):
        if spans := match.spans("part"):
            whole = match[0]
            start, end = spans[0]
            head = fold(text[start:end])
            is_identifier = end - start < len(whole) and _IDENTIFIER.search(whole)
            yield (
                f"{head} {fold(whole)}" if is_identifier else _CAPITALS.get(text[start:end], head),
                start,
                end,
            )
            for start, end in spans[1:]:
                yield fold(text[start:end]), start, end
        elif not match.captures("character"):
            if emoji := fold(match[0]):
                yield emoji, *match.span()
        else:
            characters = [fold(character) for character in match.captures("character")]
            pairs = zip(characters, [*characters[1:], ""], match.spans("character"), strict=True)
            for character, following, (start, end) in pairs:
                yield f"{character} {character}{following}" if following else character, start, end


def words(text: str) -> list[str]:
    """The words of `tokens`, skipping the pattern for the plain ones."""
    found = []
    for chunk in text.split():
        if chunk.isalnum() and chunk.isascii():
            found.append(_CAPITALS.get(chunk) or fold(chunk))
        else:
            found += [word for word, _, _ in tokens(chunk)]
    return found


def head_of(word: str) -> str:
    """A word without the whole that it may carry."""
    return word.partition(" ")[0]


def whole_of(word: str) -> str:
    """The identifier or pair of characters that begins at a word, or nothing."""
    whole = word.partition(" ")[2]
    return "" if whole in _CAPITALS else whole


def is_stressed(word: str) -> bool:
    """Whether it may be a stop word, and was written in capitals."""
    return word.partition(" ")[2] in _CAPITALS


@cache
def _stop_words(language: str, rules: int) -> frozenset[str]:
    return frozenset(map(fold, stop_list(language, with_added=rules > 1)))


def stemmer_of(language: str) -> Callable[[str], str]:
    """Snowball's, for one thread. Where it has none, words stay as they are."""
    return Stemmer.Stemmer(language, 0).stemWord if language in STEMMED.values() else str


# One memory a language. With one for each thread and commit, a server's would fill again and again.
_spans: dict[tuple[str, int], Callable[[str], tuple[Token, ...]]] = {}


class Analyser(threading.local):
    """Maps words to terms. Each thread gets its own stemmer, as a stemmer holds state.

    `rules` are those that made the terms of the index, which an update has yet to bring up to date.
    """

    def __init__(self, language: str = DEFAULT_LANGUAGE, rules: int = RULES) -> None:
        self.language = language
        has_english = language in OTHER_SCRIPTS and rules > 1
        self.stop_words = _stop_words(language, rules) | (ENGLISH if has_english else frozenset())
        self._asking = regex.compile(ASKING_PAIRS[language]) if language in ASKING_PAIRS else None
        self._english = stemmer_of(DEFAULT_LANGUAGE) if has_english else None
        self.connector = STOP_MARK + CONNECTORS.get(language, "of")  # it may link a concept's words
        self._elisions = frozenset(ELISIONS.get(language, "").split())
        endings = [ending.split("=") for ending in ACCENTED_ENDINGS.get(language, "").split()]
        self._endings = {fold(forms[0]): forms[-1] for forms in endings}
        self._ending = regex.compile(r"(?<=..)\L<endings>$", endings=list(self._endings))
        self._snowball = stemmer_of(language)
        self._stem = self._snowball if language == DEFAULT_LANGUAGE else self._stem_with_accents
        self.spans = _spans.setdefault((language, rules), lru_cache(REMEMBERED_CHUNKS)(self.find_spans))

    def terms(self, word: str) -> tuple[str, ...]:
        """The word's own term, then the whole that starts at it, if any."""
        head, _, whole = word.partition(" ")
        if self._elisions:
            head = self.without_elision(head)
        if head in self.stop_words:
            return (STOP_MARK + head, whole) if whole else (STOP_MARK + head,)
        return (self._stem(head), whole) if whole and whole not in _CAPITALS else (self._stem(head),)

    def is_stop(self, term: str) -> bool:
        """Whether it says nothing of what a query seeks."""
        return term[0] == STOP_MARK or bool(self._asking and self._asking.fullmatch(term))

    def find_spans(self, text: str) -> tuple[Token, ...]:
        """The terms that a query may find here, and their characters. `spans` remembers short chunks."""
        if text.isascii() and text.isalpha() and text[1:].islower():
            return ((self.terms(fold(text))[0], 0, len(text)),)
        spans = []
        for word, start, end in tokens(text):
            spans += [(term, start, end) for term in self.terms(word)[: 1 + is_stressed(word)]]
            if len(parts := split_compound(text[start:end])) > 1:
                for part, at in zip(parts, accumulate(map(len, parts), initial=start), strict=False):
                    spans.append((PART_MARK + self.terms(fold(part))[0], at, at + len(part)))
        return tuple(spans)

    def without_elision(self, word: str) -> str:
        """`avion` for the French `l'avion`."""
        article, _, rest = word.partition("'")
        return rest if rest and article in self._elisions else word

    def _stem_with_accents(self, word: str) -> str:
        """Stem a folded word as if its ending had its accents. Some stemmers can use up a whole word."""
        if self._english and word.isascii():
            return self._english(word)
        if self._endings and (ending := self._ending.search(word)):
            word = word[: ending.start()] + self._endings[ending[0]]
        return fold(self._snowball(word) or word)
