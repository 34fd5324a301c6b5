"""Turns what a person types into a concept, and concepts into names."""

from collections.abc import Iterator
from difflib import get_close_matches
from itertools import islice

import numpy as np

from semplex.core.errors import SemplexError
from semplex.core.kernel import Array
from semplex.core.limits import check_length
from semplex.core.strings import ABSENT, encode
from semplex.indexer.snapshot import Snapshot
from semplex.indexer.text.analyser import STOP_MARK, words
from semplex.knowledge.base import KnowledgeBase
from semplex.search.exploring.mentions import is_mentioned_title, sample_mentions
from semplex.search.exploring.quotations import MENTIONS_SAMPLED, is_markup, quote, usual_name
from semplex.search.parsing.concepts import find_mentions
from semplex.search.spelling import correct
from semplex.search.spelling.completion import complete

LONGEST_NAME = 200  # characters
SUGGESTIONS = 5
LEAST_LIKENESS = 0.85  # difflib's ratio; about one wrong letter in seven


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
    """The names of one snapshot's concepts, worked out as they are asked for.

    A title that other documents mention ("World War I") is a concept too. If the knowledge base lacks it,
    looking it up gives it a number past the base's own, which only this glossary knows.
    """

    def __init__(self, snapshot: Snapshot) -> None:
        if snapshot.knowledge is None:
            raise SemplexError("The index has no knowledge base. Run `semplex index` without --no-knowledge.")
        self.snapshot = snapshot
        self.knowledge: KnowledgeBase = snapshot.knowledge
        self._names: dict[int, str] = {}
        self._titles: dict[int, list[str]] = {}

    def is_in_semnet(self, concept: int) -> bool:
        return concept not in self._titles

    def terms_of(self, concept: int) -> list[str]:
        return self._titles.get(concept) or self.knowledge.terms(concept)

    def keywords_of(self, concept: int) -> Array:
        if self.is_in_semnet(concept):
            return self.knowledge.members[concept]
        keywords = self.knowledge.find_keywords(encode(self._titles[concept]))
        return np.asarray(keywords[keywords != ABSENT])

    def name(self, concept: int) -> str:
        """Empty for a concept that has outlasted its documents."""
        if concept not in self._names:
            terms = self.terms_of(concept)
            if mentions := sample_mentions(self.snapshot.segments, terms, MENTIONS_SAMPLED):
                self._names[concept] = usual_name(quote(mentions))
            else:
                is_from_vocabulary = not self.knowledge.semnet.passages[concept]
                self._names[concept] = self.knowledge.label(concept) if is_from_vocabulary else ""
        return self._names[concept]

    def is_worth_showing(self, concept: int) -> bool:
        """Whether it has a name, and is no markup."""
        mentions = sample_mentions(self.snapshot.segments, self.knowledge.terms(concept), MENTIONS_SAMPLED)
        return not is_markup(quote(mentions)) if mentions else bool(self.name(concept))

    def prefer(self, concept: int, name: str) -> None:
        """Settle which of the words with one stem is meant."""
        self._names[concept] = name

    def look_up(self, name: str) -> int:
        """The concept with this name, in any case or inflection, or else an UnknownConceptError."""
        check_length(name, "The name", LONGEST_NAME)
        if (concept := self._find(name)) == ABSENT:
            names = dict.fromkeys(self.name(near) for near in self._near(name) if near != ABSENT)
            raise UnknownConceptError(name, list(islice(filter(None, names), SUGGESTIONS)))
        return concept

    def terms(self, name: str) -> list[str]:
        return [self.snapshot.analyser.terms(word)[0] for word in words(name)]

    def _find(self, name: str) -> int:
        terms = self.terms(name)
        first = next((at for at, term in enumerate(terms) if term[0] != STOP_MARK), 0)  # "the Beatles"
        found: list[int] = self.knowledge.find([terms, terms[first:]]).tolist()
        known = next((concept for concept in found if concept != ABSENT and self.name(concept)), ABSENT)
        if known != ABSENT or all(term[0] == STOP_MARK for term in terms):
            return known
        for title in (terms, terms[first:]) if first else (terms,):
            if len(title) > 1 and is_mentioned_title(self.snapshot.segments, title):
                concept = len(self.knowledge.concepts) + len(self._titles)
                self._titles[concept] = title
                return concept
        return ABSENT

    def _near(self, name: str) -> Iterator[int]:
        """The name with its typos mended, its completions, phrases like it, and the concepts inside it."""
        if correction := correct(name, self.snapshot):
            name = correction.text
        yield self._find(name)
        yield from (self._find(option.text) for option in complete(self.snapshot, name, 2 * SUGGESTIONS))
        yield from self._alike(self.terms(name))
        yield from (mention.concept for mention in find_mentions([self.terms(name)], self.knowledge)[0])

    def _alike(self, terms: list[str]) -> list[int]:
        """Concepts that share a keyword and nearly the spelling. Finds a typo that is itself a word."""
        knowledge = self.knowledge
        keywords = knowledge.find([[term] for term in terms])
        sharing = knowledge.members.rows[np.isin(knowledge.members.values, keywords)].tolist()
        concepts = {knowledge.concepts[concept]: concept for concept in sharing}
        alike = get_close_matches(" ".join(terms), concepts, SUGGESTIONS, LEAST_LIKENESS)
        return [concepts[text] for text in alike]
