"""What one document says in the knowledge base's terms, whether or not it is indexed (Lin 2012, 3.6)."""

import math
from collections import Counter, defaultdict
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache

import numpy as np

from semplex.core.kernel import Array
from semplex.core.ragged import starts_of
from semplex.corpora.document import Document
from semplex.indexer.mining.concepts import match_segment
from semplex.indexer.segments.builder import ContentBuilder
from semplex.indexer.segments.content import FIRST_PASSAGE, LABELS
from semplex.indexer.segments.phrases import concepts_at
from semplex.indexer.segments.postings import Postings
from semplex.indexer.segments.segment import Segment
from semplex.indexer.snapshot import Snapshot
from semplex.knowledge.base import KnowledgeBase, Matches
from semplex.knowledge.naming import Named
from semplex.knowledge.sample import OTHER_WORD
from semplex.knowledge.semnet import STRATA
from semplex.search.exploring.contexts import sampled_share
from semplex.search.exploring.ideas import Face, Idea, as_idea, find_phrased
from semplex.search.exploring.markup import count_markup
from semplex.search.exploring.mentions import Mention, spread
from semplex.search.exploring.quotations import MENTIONS_SAMPLED, quote, usual_name
from semplex.search.exploring.reports import MentionedConcept

# Chosen by reading the results for encyclopaedia articles and abstracts.
REPETITION = 0.7  # a concept's weight grows with this power of its mentions
TITLE_MENTIONS = 2  # what a mention in the title counts for
PHRASE_WEIGHT = 1.6  # several words say more than one
MOST_REPEATS = 3  # how many of the listed simplexes may hold one keyword
MOST_OVERLAP = 0.5  # a simplex with a larger share of its keywords in a listed one says nothing new

# A long document is analysed by its opening.
OPENING = slice(2_000)  # passages: about 300,000 words
MOST_WORDS = 1_000_000  # for a title or labels, which are not cut into passages


class _LooseSegment(Segment):
    """One document, analysed as the indexer would, but held in memory."""

    def __init__(self, document: Document, snapshot: Snapshot) -> None:
        builder = ContentBuilder()
        builder.extend([document], origin=0)
        self.content, self.live = builder.build(), np.ones(1, bool)
        self.postings = Postings.invert(self.content, snapshot.analyser, title_weight=1)


@dataclass(frozen=True)
class Analysis:
    """A document's concepts and simplexes, heaviest first, in its own words."""

    knowledge: KnowledgeBase
    concepts: list[MentionedConcept]  # without near-duplicates
    simplexes: Array
    weights: Array  # beside simplexes
    emphasis: Array  # by keyword: its TF-IDF
    spellings: dict[int, str]  # by keyword
    faces: list[Face]  # of its simplexes, that it has as a phrase
    idea: Callable[[int], Idea | None]  # by a place in those

    @staticmethod
    def of_new(document: Document, snapshot: Snapshot, knowledge: KnowledgeBase, k: int) -> Analysis:
        segment = _LooseSegment(document, snapshot)
        matches = match_segment(segment, knowledge, snapshot.analyser)
        return _Text(segment, matches, 0).analyse(snapshot, knowledge, k)

    @staticmethod
    def of_indexed(document: int, snapshot: Snapshot, knowledge: KnowledgeBase, k: int) -> Analysis:
        segment, row = snapshot.locate(document)
        if segment.matches is None:  # an update has yet to match it
            return Analysis.of_new(segment.content.document(row, OPENING), snapshot, knowledge, k)
        return _Text(segment, segment.matches, row).analyse(snapshot, knowledge, k)

    def keywords(self, face: Face) -> list[str]:
        return [self.spellings[keyword] for keyword in face.keywords]

    def ideas(self, simplexes: Array, k: int) -> list[tuple[Face, Idea]]:
        """The first `k` in the simplexes that neither repeat an earlier one nor harp on one keyword."""
        chosen: list[tuple[Face, Idea]] = []
        uses: Counter[int] = Counter()
        allowed = set(simplexes.tolist())
        for place, face in enumerate(self.faces):
            own = set(face.keywords)
            if allowed.isdisjoint(face.simplexes.tolist()) or any(uses[one] == MOST_REPEATS for one in own):
                continue
            is_new = all(
                len(own.intersection(other.keywords)) <= MOST_OVERLAP * len(own) for other, _ in chosen
            )
            if is_new and (idea := self.idea(place)):
                chosen.append((face, idea))
                uses.update(own)
                if len(chosen) == k:
                    break
        return chosen


class _Text:
    """The positions of one row of a segment, as far as its opening goes."""

    def __init__(self, segment: Segment, matches: Matches, row: int) -> None:
        stream, first = segment.content.stream, segment.content.parts[row]
        opening = segment.content.document(row, OPENING)
        begin, end = stream.starts[[first, first + FIRST_PASSAGE + len(opening.passages)]]
        self.segment, self.begin = segment, int(begin)
        self.words = stream.codes[begin:end][:MOST_WORDS]
        self.keywords = matches.keywords[self.words]
        self.title_end, body = stream.starts[[first + LABELS, first + FIRST_PASSAGE]] - begin
        self.keywords[self.title_end : body] = OTHER_WORD  # a list of authors is no text about anything
        held = np.flatnonzero(matches.documents.values == row)
        self.simplexes = np.searchsorted(matches.documents.starts, held, side="right") - 1
        self.keywords[self._markup(opening)] = OTHER_WORD

    def _markup(self, document: Document) -> Array:
        """By position: whether the word is one that this document mostly uses inside markup."""
        inside = count_markup("\n".join(passage.text for passage in document.passages))
        if not inside:
            return np.zeros(len(self.words), bool)
        _, firsts, codes, uses = np.unique(
            self.words, return_index=True, return_inverse=True, return_counts=True
        )
        spellings = list(map(self._spell, firsts.tolist()))
        overall: Counter[str] = Counter()
        for spelling, count in zip(spellings, uses.tolist(), strict=True):
            overall[spelling] += count  # a word has another number where it begins an identifier
        return np.array([2 * inside[word] > overall[word] for word in spellings], bool)[codes]

    def analyse(self, snapshot: Snapshot, knowledge: KnowledgeBase, k: int) -> Analysis:
        """A simplex weighs the geometric mean of its keywords' TF-IDF, and a little more for its size."""
        places = np.flatnonzero(self.keywords >= 0)
        mentions = np.bincount(self.keywords[places], self._worth(places), len(knowledge.idf))
        held = knowledge.simplexes.take(self.simplexes)
        simplexes = self.simplexes[held.where(mentions[held.values] == 0).sizes == 0]  # without markup
        vertices = knowledge.simplexes.take(simplexes)
        emphasis = mentions**REPETITION * knowledge.idf
        logs = np.log1p(emphasis[vertices.values])
        means = np.bincount(vertices.rows, logs, len(vertices)) / vertices.sizes
        weights = np.exp(means) * np.sqrt(vertices.sizes)
        order = np.argsort(-weights, kind="stable")
        _, firsts, counts = np.unique(self.words[places], return_index=True, return_counts=True)
        usual = places[firsts[np.argsort(counts, kind="stable")]].tolist()  # the commonest is written last
        spellings = {self.keywords.item(place): self._spell(place) for place in usual}
        concepts = self._leading_concepts(snapshot, knowledge, k)
        faces = self._faces(simplexes, emphasis, snapshot)
        idea = cache(lambda place: as_idea(faces[place].mentions, snapshot.analyser))
        return Analysis(
            knowledge, concepts, simplexes[order], weights[order], emphasis, spellings, faces, idea
        )

    def _faces(self, simplexes: Array, emphasis: Array, snapshot: Snapshot) -> list[Face]:
        """Those with heavy keywords and many phrasings first."""
        positions = self.begin + np.arange(len(self.words))
        faces, logs = (
            find_phrased(self.segment, positions, self.keywords, simplexes, snapshot),
            np.log1p(emphasis),
        )

        def weight(face: Face) -> float:
            mean = sum(map(logs.item, face.keywords)) / len(face.keywords)
            return float(mean + math.log(len(face.keywords) * len(face.mentions)) / 2)

        return sorted(faces, key=weight, reverse=True)

    def _leading_concepts(
        self, snapshot: Snapshot, knowledge: KnowledgeBase, k: int
    ) -> list[MentionedConcept]:
        """By TF-IDF. A concept is left out if its words include, or are among, a heavier one's."""
        named = self._mentions(knowledge)
        places, (found, codes) = named.begins, np.unique(named.numbers, return_inverse=True)
        mentions = np.bincount(codes, self._worth(places))
        weights = mentions**REPETITION * _specificity(found, snapshot, knowledge)
        listed: list[MentionedConcept] = []
        holding: defaultdict[str, list[set[str]]] = defaultdict(list)
        for i in np.argsort(-weights, kind="stable").tolist():
            terms = set(knowledge.terms(found.item(i)))
            if any(terms <= other or other <= terms for term in terms for other in holding[term]):
                continue
            for term in terms:
                holding[term].append(terms)
            own = places[codes == i]
            listed.append(
                {
                    "concept": self._name(own, named.sizes[codes == i].item(0)),
                    "stratum": STRATA[knowledge.semnet.strata[found[i]]],
                    "mentions": len(own),
                    "score": weights.item(i),
                }
            )
            if len(listed) == k:
                break
        return listed

    def _mentions(self, knowledge: KnowledgeBase) -> Named:
        """The concepts, without those that take in a label or markup."""
        named = concepts_at(self.segment, self.begin + np.arange(len(self.words)), knowledge)
        others = starts_of(self.keywords == OTHER_WORD)
        return named.where(others[named.begins + named.sizes] == others[named.begins]).longest_first()

    def _worth(self, places: Array) -> Array:
        return np.where(places < self.title_end, TITLE_MENTIONS, 1)

    def _spell(self, place: int) -> str:
        return self.segment.content.stream.spell(self.begin + place)

    def _name(self, places: Array, size: int) -> str:
        sampled = spread(places, MENTIONS_SAMPLED).tolist()
        return usual_name(quote([Mention(self.segment, self.begin + place, size) for place in sampled]))


def _specificity(concepts: Array, snapshot: Snapshot, knowledge: KnowledgeBase) -> Array:
    """A keyword's idf. A phrase's is estimated from its passages, and is at least its rarest keyword's."""
    members = knowledge.members.take(concepts)
    rarest = np.zeros(len(concepts))
    np.maximum.at(rarest, members.rows, knowledge.idf[members.values])
    sampled = snapshot.document_count * sampled_share(snapshot)
    estimate = np.log2((sampled + 1) / (knowledge.semnet.passages[concepts] + 1))
    return np.where(members.sizes > 1, PHRASE_WEIGHT * np.maximum(rarest, estimate), rarest)
