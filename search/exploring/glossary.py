"""Turns what a person types into a concept, and concepts into names."""

import re
from collections.abc import Iterator
from difflib import get_close_matches
from itertools import islice

import numpy as np

from semplex.core.errors import SemplexError
from semplex.core.kernel import Array
from semplex.core.limits import check_length
from semplex.core.strings import ABSENT, encode
from semplex.indexer.mining.capitals import acronym_key, is_acronym
from semplex.indexer.snapshot import Snapshot
from semplex.indexer.text.analyser import STOP_MARK, fold, words
from semplex.knowledge.base import KnowledgeBase
from semplex.knowledge.sample import PUNCTUATION, SPACE
from semplex.knowledge.senses import term_of
from semplex.search.exploring.mentions import Mentions
from semplex.search.exploring.quotations import MENTIONS_SAMPLED, Quotation, quote, usual_name
from semplex.search.parsing.concepts import find_mentions
from semplex.search.spelling import correct
from semplex.search.spelling.completion import complete

LONGEST_NAME = 200  # characters
SUGGESTIONS = 5
LEAST_LIKENESS = 0.85  # difflib's ratio; about one wrong letter in seven
_PUNCTUATED = re.compile(r"[^\w\s-]|\s-")


class UnknownConceptError(SemplexError):
    def __init__(self, name: str, suggestions: list[str]) -> None:
        remedy = (
            f"Did you mean: {', '.join(suggestions)}?"
            if suggestions
            else "Try a word that several documents use."
        )
        super().__init__(f"The collection has no concept {name!r}. {remedy}")
        self.suggestions = suggestions


class Glossary:
    """The names and mentions of one snapshot's concepts, worked out as they are asked for.

    A document's title is a concept too, and so is any phrase that is used twice. If the knowledge
    base lacks it, looking it up gives it a number past the base's own, which only this glossary knows.
    """

    def __init__(self, snapshot: Snapshot) -> None:
        if snapshot.knowledge is None:
            raise SemplexError("The index has no knowledge base. Run `semplex index` without --no-knowledge.")
        self.snapshot = snapshot
        self.knowledge: KnowledgeBase = snapshot.knowledge
        self._names: dict[int, str] = {}
        self._mentions: dict[int, Mentions] = {}
        self._phrases: dict[int, list[str]] = {}  # their keys

    def is_in_semnet(self, concept: int) -> bool:
        return concept not in self._phrases

    def keys_of(self, concept: int) -> list[str]:
        return self._phrases.get(concept) or self.knowledge.concepts[concept].split(" ")

    def terms_of(self, concept: int) -> list[str]:
        return list(map(term_of, self.keys_of(concept)))

    def keywords_of(self, concept: int) -> Array:
        if self.is_in_semnet(concept):
            return self.knowledge.members[concept]
        keywords = self.knowledge.find_keywords(encode(self._phrases[concept]))
        return np.asarray(keywords[keywords != ABSENT])

    def mentions(self, concept: int) -> Mentions:
        if concept not in self._mentions:
            keys = self.keys_of(concept)
            self._mentions[concept] = Mentions.find(self.snapshot.segments, keys, self.knowledge.senses)
        return self._mentions[concept]

    def quotations(self, concept: int) -> list[Quotation]:
        """None if no live document has the concept."""
        mentions = self.mentions(concept).sample(MENTIONS_SAMPLED)
        return quote(mentions) if mentions else []

    def name(self, concept: int) -> str:
        """Empty for a concept that has outlasted its documents."""
        if concept not in self._names:
            if quotations := self.quotations(concept):
                self._names[concept] = usual_name(quotations)
            else:
                is_from_vocabulary = not self.knowledge.semnet.passages[concept]
                self._names[concept] = self.knowledge.label(concept) if is_from_vocabulary else ""
        return self._names[concept]

    def prefer(self, concept: int, name: str) -> None:
        """Settle which of a concept's inflections and spellings is shown."""
        self._names[concept] = name

    def look_up(self, name: str) -> int:
        """The concept with this name, in any case or inflection, or else an UnknownConceptError."""
        check_length(name, "The name", LONGEST_NAME)
        if (concept := self.find(name)) == ABSENT:
            names = dict.fromkeys(self.name(near) for near in self._near(name) if near != ABSENT)
            raise UnknownConceptError(name, list(islice(filter(None, names), SUGGESTIONS)))
        return concept

    def terms(self, name: str) -> list[str]:
        return [self.snapshot.analyser.terms(word)[0] for word in words(name)]

    def keys(self, name: str) -> list[str]:
        return self.knowledge.keys(words(name), self.terms(name))

    def find(self, name: str) -> int:
        """The concept with this name, or ABSENT."""
        keys = self.keys(name)
        first = next((at for at, key in enumerate(keys) if key[0] != STOP_MARK), 0)  # "the Beatles"
        acronyms = [[acronym_key(term_of(keys[0]), fold(name))]] if keys and is_acronym(name) else []
        found: list[int] = self.knowledge.find([*acronyms, keys, keys[first:]]).tolist()
        known = next((concept for concept in found if concept != ABSENT and self.name(concept)), ABSENT)
        if known != ABSENT or not keys:
            return known
        gap = PUNCTUATION if _PUNCTUATED.search(name) else SPACE
        for phrase in (keys, keys[first:]) if first else (keys,):
            mentions = Mentions.find(self.snapshot.segments, phrase, self.knowledge.senses, gap)
            is_letter = len(phrase[-1].removeprefix(STOP_MARK)) == 1  # "Elizabeth I", "vitamin A"
            is_whole = phrase[0][0] != STOP_MARK and (phrase[-1][0] != STOP_MARK or is_letter)
            if any(map(len, mentions.titled())) or (is_whole and mentions.total > 1):
                concept = len(self.knowledge.concepts) + len(self._phrases)
                self._phrases[concept], self._mentions[concept] = phrase, mentions
                return concept
        return ABSENT

    def _near(self, name: str) -> Iterator[int]:
        """The name with its typos mended, its completions, phrases like it, and the concepts inside it."""
        if correction := correct(name, self.snapshot):
            name = correction.text
        yield self.find(name)
        yield from (self.find(option.text) for option in complete(self.snapshot, name, 2 * SUGGESTIONS))
        yield from self._alike(self.keys(name))
        yield from (mention.concept for mention in find_mentions([self.keys(name)], self.knowledge)[0])

    def _alike(self, keys: list[str]) -> list[int]:
        """Concepts that share a keyword and nearly the spelling. Finds a typo that is itself a word."""
        knowledge = self.knowledge
        keywords = knowledge.find([[key] for key in keys])
        sharing = knowledge.members.rows[np.isin(knowledge.members.values, keywords)].tolist()
        concepts = {knowledge.concepts[concept]: concept for concept in sharing}
        alike = get_close_matches(" ".join(keys), concepts, SUGGESTIONS, LEAST_LIKENESS)
        return [concepts[text] for text in alike]
