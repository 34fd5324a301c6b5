"""Tells which language each of some excerpts is in. Numbers, names and repetitions are in none."""

from collections import Counter, defaultdict
from collections.abc import Container, Iterable, Iterator
from dataclasses import dataclass
from functools import cache
from itertools import compress
from typing import TYPE_CHECKING

import regex

from semplex.core.errors import SemplexError
from semplex.indexer.text.languages import DEFAULT_LANGUAGE, LANGUAGES, OTHER_SCRIPTS
from semplex.indexer.text.stopwords import ENGLISH, stop_list

if TYPE_CHECKING:
    from py3langid.langid import LanguageIdentifier

# Adjusted on English test collections, manuals and code, and on translated messages and man pages.
LEAST_BYTES = 80  # of words in other languages: a sentence. Less is no evidence
AMPLE_BYTES = 1_000  # of one language, for the model to be believed on its own
LEAST_SHARE = 0.05  # of other languages. Less counts as none, and then the model need not be loaded
LEAST_CONFIDENCE = 0.6
LEAST_WORD_SHARE = 0.5  # of an excerpt's bytes. Code and tables have less
LEAST_LOWER_SHARE = 0.25  # of its words. A list of names has less
PLAIN_ENGLISH_SHARE = 0.1  # of its bytes, in function words that only English has
KNOWN_SHARE = 0.45  # of its bytes, in words that plainly English excerpts have

_ONLY_ENGLISH = ENGLISH - set(
    """a all also am an are as at be been by can do done down even for get had has have he her here i if in
    into is it just me more most my no none nor not of on once or over own per same so some still to under
    up us versus via vs was we will etc ie eg""".split()  # noqa: SIM905
)
_NO_LANGUAGE = ("zxx", "la")  # the model's names for what is no language, and for lorem ipsum
_TWINS = ("bs",)  # too like Croatian for the model to be sure of either
_END_OF_LATIN = "\u0370"
_OTHER_SCRIPT = r"[[\p{L}\p{M}]--[\p{Latin}\p{Inherited}\p{Common}]]"
_WORD = regex.compile(
    rf"{_OTHER_SCRIPT}[{_OTHER_SCRIPT}\p{{Inherited}}ー]++"
    r"|(?<![^\s\p{Pi}\p{Pf}„¿¡\"(])\p{Latin}[\p{Ll}\p{M}]*+(?:['’-]\p{Latin}[\p{Ll}\p{M}]*+)*+"
    r"(?=[\p{Pi}\p{Pf}\").,;:!?…]*+(?!\S))",
    regex.VERSION1,
)

type Excerpt = tuple[int, str]  # a document's number, and some of its text


@dataclass(frozen=True)
class Tally:
    """By language. Both are empty if nothing is known."""

    sizes: Counter[str]  # bytes of words
    documents: Counter[str]

    @property
    def leader(self) -> str:
        return max(self.sizes, key=self.sizes.__getitem__, default=DEFAULT_LANGUAGE)

    @property
    def foreign_share(self) -> float:
        """Of the text that is in any language: how much is not English."""
        return 1 - self.sizes[DEFAULT_LANGUAGE] / self.sizes.total() if self.sizes else 0.0


@dataclass(frozen=True)
class _Wording:
    document: int
    words: list[str]
    size: int  # bytes of the words that repeat no earlier excerpt
    is_prose: bool


def tally_languages(excerpts: Iterable[Excerpt]) -> Tally:
    english, doubtful = _set_english_apart(list(_wordings(excerpts)))
    groups = defaultdict[str | None, list[_Wording]](list)
    for one in doubtful if _is_evidence(doubtful, english) else ():
        groups[_classify(one.words)].append(one)
    english += groups.pop(DEFAULT_LANGUAGE, [])
    others = [(name, one) for name, own in groups.items() if name and _is_borne_out(name, own) for one in own]
    found = [(DEFAULT_LANGUAGE, one) for one in english]
    found += others if _is_evidence([one for _, one in others], english) else []
    sizes = Counter[str]()
    for language, one in found:
        sizes[language] += one.size
    holders = {(language, one.document) for language, one in found if one.is_prose}
    return Tally(sizes, Counter(language for language, _ in holders))


def _wordings(excerpts: Iterable[Excerpt]) -> Iterator[_Wording]:
    """A word counts once after the same two words, so logs, boilerplate and copies weigh little."""
    seen: set[tuple[str, ...]] = set()
    for document, text in excerpts:
        for words, is_prose in _words_in(text):
            runs = set(zip(["", "", *words], ["", *words], words, strict=False)) - seen
            seen |= runs
            if size := _size(run[-1] for run in runs):
                yield _Wording(document, words, size, is_prose)


def _words_in(text: str) -> list[tuple[list[str], bool]]:
    """The words, and whether they are prose. In code and tables, only those of other scripts are."""
    words = _WORD.findall(text)
    common = [word for word in words if not (word[0].isupper() and word[0] < _END_OF_LATIN)]
    is_wordy = _size(words) >= LEAST_WORD_SHARE * _size(text.split())
    if is_wordy and len(common) >= LEAST_LOWER_SHARE * len(words):
        return [(words, True)]
    others = [word for word in common if word[0] >= _END_OF_LATIN]
    return [([word for word in common if word.isascii()], False), (others, True)]


def _size(words: Iterable[str]) -> int:
    return len("".join(words).encode())


def _share(words: list[str], among: Container[str]) -> float:
    return _size(word for word in words if word.lower() in among) / _size(words)


def _set_english_apart(wordings: list[_Wording]) -> tuple[list[_Wording], list[_Wording]]:
    """What is English without asking the model, and the rest. So an English collection never loads it.

    That is code, prose with English function words, and prose that is made of the words of such prose.
    """
    is_plain = [one.is_prose and _share(one.words, _ONLY_ENGLISH) >= PLAIN_ENGLISH_SHARE for one in wordings]
    known = ENGLISH | {
        word.lower() for one in compress(wordings, is_plain) for word in one.words if word.isascii()
    }
    english: list[_Wording] = []
    doubtful: list[_Wording] = []
    for one, plain in zip(wordings, is_plain, strict=True):
        is_english = plain or not one.is_prose or _share(one.words, known) >= KNOWN_SHARE
        (english if is_english else doubtful).append(one)
    return english, doubtful


def _is_evidence(others: list[_Wording], english: list[_Wording]) -> bool:
    size = sum(one.size for one in others)
    return size >= max(LEAST_BYTES, LEAST_SHARE * (size + sum(one.size for one in english)))


def _is_borne_out(language: str, wordings: list[_Wording]) -> bool:
    """A little text in Latin letters must have function words: a shopping list may look Italian."""
    words = [word.lower() for one in wordings for word in one.words]
    if language in OTHER_SCRIPTS or _size(words) >= AMPLE_BYTES:
        return True
    stop_words = stop_list(language)
    return not (stop_words - ENGLISH).isdisjoint(words) if stop_words else not "".join(words).isascii()


def _classify(words: list[str]) -> str | None:
    code, confidence = _model().classify(" ".join(words))
    return LANGUAGES.get(code) if confidence >= LEAST_CONFIDENCE else None


@cache
def _model() -> LanguageIdentifier:
    """It takes most of a second to unpack. Without its dialects, it is surer of their languages."""
    from py3langid.langid import MODEL_FILE, LanguageIdentifier

    try:
        model = LanguageIdentifier.from_model_file(MODEL_FILE, norm_probs=True)
    except OSError as error:
        raise SemplexError(
            f"Could not unpack the model that recognises languages: {error}. "
            "Make room in the temporary folder, or name the language with --language."
        ) from error
    model.set_languages(list({*LANGUAGES, *_NO_LANGUAGE}.intersection(model.labels).difference(_TWINS)))
    return model
