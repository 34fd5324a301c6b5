"""Scores every passage of some documents, as if each were a document of its own."""

from dataclasses import dataclass

import numpy as np

from semplex.core.kernel import Array, kernel
from semplex.core.ragged import Ragged, spans
from semplex.search.meaning.match import VectorMatch
from semplex.search.retrieval.bm25 import Terms, times_idf
from semplex.search.retrieval.occurrences import COLUMN, DOCUMENT, PASSAGE, POSITION, Occurrences
from semplex.search.searcher import Searcher

SENTENCE_WORDS = 25
SPREAD = 0.6  # the share of a word's repeats in a long document that fall in other passages
# Fitted to the passages with the answer in covid-papers and xquad-en, so that scores are log-odds.
BM25_WEIGHT, SENTENCE_WEIGHT, MEANING_WEIGHT = 4.5, 8.0, 11.0


@dataclass(frozen=True)
class PassageScores:
    """The arrays have an entry for each passage. A document without any counts as having one."""

    starts: Array  # by document: its first entry, and one more for the end
    bm25: Array  # from 0 to 1
    in_sentence: Array  # the largest share of the query that stands within SENTENCE_WORDS
    similarities: Array  # 0 without vectors

    @staticmethod
    def measure(
        searcher: Searcher,
        documents: Array,
        occurrences: Occurrences,
        shares: Array,
        vectors: VectorMatch | None,
    ) -> PassageScores:
        """`occurrences` are those in the documents, which must ascend. `shares` weighs their terms."""
        firsts = searcher.snapshot.passage_starts
        numbers = spans(firsts[documents], firsts[documents + 1])
        bm25, in_sentence, similarities = np.zeros((3, len(numbers.values)))
        found = occurrences.passages(shares)
        bm25[numbers.starts[found.documents] + found.numbers] = found.scores
        _in_sentence(occurrences.table, shares, numbers.starts, in_sentence)
        if vectors:
            similarities = vectors.by_passage[numbers.values]
            if (is_unknown := np.isnan(similarities)).any():  # then its words alone decide
                similarities[is_unknown] = vectors.similarities[documents[numbers.rows[is_unknown]]]
        return PassageScores(numbers.starts, bm25, in_sentence, similarities)

    @property
    def by_words(self) -> Array:
        return BM25_WEIGHT * self.bm25 + SENTENCE_WEIGHT * self.in_sentence

    @property
    def scores(self) -> Ragged:
        return Ragged(self.by_words + MEANING_WEIGHT * self.similarities, self.starts)

    @property
    def lengthiness(self) -> float:
        """0 if each document is one passage, and near 1 if all are long."""
        return float(1 - np.mean(1 / np.diff(self.starts)))

    def best(self, values: Array) -> Array:
        """By document: the highest of its passages' values."""
        return np.asarray(np.maximum.reduceat(values, self.starts[:-1]))


def passage_weights(searcher: Searcher, terms: Terms) -> Array:
    """By rarity among passages. A paper's subject is rare among papers, and says nothing about its passages.

    The index counts documents and occurrences, and the number of passages lies between the two.
    """
    passages, documents = int(searcher.snapshot.passage_starts[-1]), len(searcher.snapshot.live)
    spread = SPREAD * (1 - documents / (passages or 1))
    holders = terms.frequencies * (1 + spread * (searcher.bm25.burstiness(terms) - 1))
    return times_idf(terms.given, np.minimum(np.ceil(holders), passages).astype(np.int64), passages)


@kernel
def _in_sentence(table: Array, shares: Array, starts: Array, best: Array) -> None:
    """Slides a window over the occurrences."""
    counts, first, held = np.zeros(len(shares), np.int32), 0, 0.0
    for last in range(len(table)):
        document, passage = table[last, DOCUMENT], table[last, PASSAGE]
        while (
            table[first, DOCUMENT] != document
            or table[first, PASSAGE] != passage
            or table[last, POSITION] - table[first, POSITION] > SENTENCE_WORDS
        ):
            counts[table[first, COLUMN]] -= 1
            held -= shares[table[first, COLUMN]] * (counts[table[first, COLUMN]] == 0)
            first += 1
        if first == last:
            held = 0.0  # so that rounding cannot carry over, and part equal passages
        held += shares[table[last, COLUMN]] * (counts[table[last, COLUMN]] == 0)
        counts[table[last, COLUMN]] += 1
        if passage >= 0:
            best[starts[document] + passage] = max(best[starts[document] + passage], held)
