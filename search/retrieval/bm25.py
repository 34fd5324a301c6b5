"""BM25 over a snapshot: `sum(idf * tf / (tf + K1 * (1 - B + B * length / average length)))`."""

from collections.abc import Mapping
from functools import reduce
from typing import NamedTuple

import numpy as np

from semplex.core.kernel import Array, kernel, lower_bound
from semplex.core.strings import encode
from semplex.indexer.snapshot import Snapshot
from semplex.search.ranked import Ranked
from semplex.search.retrieval.maxscore import drain, max_score

K1, B = 1.5, 0.6  # B from 0.5 to 0.75 moves the mean nDCG@10 of the judged collections by 0.005


class Variant(NamedTuple):
    """Where live documents have a term in another form."""

    documents: Array  # ascending
    impacts: Array  # beside them; less than the term's own would be
    positions: list[Array]  # by segment, ascending
    marks: tuple[str, ...]  # the terms to highlight
    unjoined: Array | None  # if it joins typed words: the documents that have those in a row


class Terms(NamedTuple):
    """Weighted terms, looked up in a snapshot."""

    names: list[str]
    numbers: list[Array]  # for each segment: the terms' numbers there, or ABSENT
    frequencies: Array  # live documents that hold each
    weights: Array  # the given weight times idf; 0 for a term that no document holds
    given: Array
    variants: Mapping[str, Variant] = {}  # by name

    def take(self, columns: Array) -> Terms:
        names = [self.names[column] for column in columns.tolist()]
        return Terms(
            names,
            [found[columns] for found in self.numbers],
            self.frequencies[columns],
            self.weights[columns],
            self.given[columns],
            {name: self.variants[name] for name in names if name in self.variants},
        )


class Bm25:
    """Scores the documents of one commit."""

    def __init__(self, snapshot: Snapshot, k1: float = K1, b: float = B) -> None:
        self._snapshot = snapshot
        total = int(snapshot.lengths.sum(where=snapshot.live))
        average = total / snapshot.document_count if total else 1.0
        self._norm_line = k1 * (1 - b), k1 * b / average
        self.norms = (self._norm_line[0] + self._norm_line[1] * snapshot.lengths).astype(np.float32)

    def look_up(self, weights: Mapping[str, float]) -> Terms:
        names = list(weights)
        encoded, segments = encode(names), self._snapshot.segments
        numbers = [segment.postings.terms.find_rows(encoded) for segment in segments]
        counts = [
            segment.document_frequencies.take(own) for segment, own in zip(segments, numbers, strict=True)
        ]
        frequencies = reduce(np.add, counts) if counts else np.zeros(len(names), np.int64)
        given = np.fromiter(weights.values(), np.float64, len(names))
        weighed = times_idf(given, frequencies, self._snapshot.document_count)
        return Terms(names, numbers, frequencies, weighed, given)

    def add_variants(self, terms: Terms, variants: Mapping[str, Variant]) -> Terms:
        frequencies = terms.frequencies.copy()
        for column, name in enumerate(terms.names):
            if variant := variants.get(name):
                frequencies[column] += np.count_nonzero(
                    self.own_impacts(terms, variant.documents)[:, column] == 0
                )
        weights = times_idf(terms.given, frequencies, self._snapshot.document_count)
        return terms._replace(frequencies=frequencies, weights=weights, variants=variants)

    def top(self, terms: Terms, k: int, allowed: Array) -> Ranked:
        """The exact best `k` among the documents that `allowed` marks."""
        heap = np.zeros(min(k, len(self.norms)), np.int64)
        for (segment, base), numbers in zip(self._snapshot, terms.numbers, strict=True):
            postings = segment.postings
            max_score(
                postings.documents.values, postings.documents.starts, postings.frequencies, postings.peaks,
                numbers, terms.weights, self._norm_line, self.norms, allowed, base, heap,
            )  # fmt: skip
        ranked = Ranked(*drain(heap, terms.weights), ("bm25",))
        if not terms.variants:
            return ranked
        others = np.concatenate([variant.documents for variant in terms.variants.values()])
        documents = np.union1d(ranked.documents, others[allowed[others]])
        scores = self.scores(terms, documents)
        return Ranked(documents, scores, ("bm25",)).take(np.argsort(-scores, kind="stable")[:k])

    def impacts(self, terms: Terms, documents: Array) -> Array:
        """(documents, terms): `tf / (tf + norm)`, or a variant's if more. The documents must ascend."""
        impacts = self.own_impacts(terms, documents)
        for column, name in enumerate(terms.names):
            if variant := terms.variants.get(name):
                places = np.searchsorted(variant.documents, documents) % len(variant.documents)
                others = variant.impacts[places] * (variant.documents[places] == documents)
                np.maximum(impacts[:, column], others, out=impacts[:, column])
        return impacts

    def own_impacts(self, terms: Terms, documents: Array) -> Array:
        impacts = np.zeros((len(documents), len(terms.names)))
        for (segment, base), numbers in zip(self._snapshot, terms.numbers, strict=True):
            postings = segment.postings
            _impacts(
                postings.documents.values, postings.documents.starts, postings.frequencies,
                numbers, self.norms, base, documents, impacts,
            )  # fmt: skip
        return impacts

    def scores(self, terms: Terms, documents: Array) -> Array:
        return np.asarray(self.impacts(terms, documents) @ terms.weights)

    def idf(self, frequencies: Array) -> Array:
        """Of terms that so many live documents hold."""
        return times_idf(np.ones(len(frequencies)), frequencies, self._snapshot.document_count)

    def burstiness(self, terms: Terms) -> Array:
        """How often a document that holds each term mentions it, on average."""
        mentions, documents = np.ones(len(terms.names)), np.ones(len(terms.names))
        for segment, numbers in zip(self._snapshot.segments, terms.numbers, strict=True):
            for total, rows in (
                (mentions, segment.postings.positions),
                (documents, segment.postings.documents),
            ):
                total += (numbers >= 0) * (rows.starts[numbers + 1] - rows.starts[numbers])
        return mentions / documents

    def all_scores(self, terms: Terms) -> Array:
        """By document, deleted ones too. Variants do not count."""
        scores = np.zeros(len(self.norms), np.float32)
        for (segment, base), numbers in zip(self._snapshot, terms.numbers, strict=True):
            postings = segment.postings
            _add_scores(
                postings.documents.values, postings.documents.starts, postings.frequencies,
                numbers, terms.weights, self.norms[base:], scores[base:],
            )  # fmt: skip
        return scores

    def matches(self, terms: Terms) -> Array:
        """Marks the documents, deleted ones too, that hold any of the terms."""
        marks = np.zeros(len(self.norms), bool)
        for (segment, base), numbers in zip(self._snapshot, terms.numbers, strict=True):
            for number in numbers[numbers >= 0].tolist():
                marks[base:][segment.postings.documents[number]] = True
        for variant in terms.variants.values():
            marks[variant.documents] = True
        return marks


@kernel
def times_idf(weights: Array, frequencies: Array, document_count: int) -> Array:
    """Lucene's idf, `ln(1 + (N - df + 0.5) / (df + 0.5))`, which is never negative."""
    result = np.zeros(len(weights))
    for i in range(len(weights)):
        if frequencies[i] > 0:
            result[i] = weights[i] * np.log((document_count + 1) / (frequencies[i] + 0.5))
    return result


@kernel
def _add_scores(
    rows: Array, starts: Array, frequencies: Array, terms: Array, weights: Array, norms: Array, scores: Array
) -> None:
    for column in range(len(terms)):
        if terms[column] >= 0:
            for at in range(starts[terms[column]], starts[terms[column] + 1]):
                scores[rows[at]] += weights[column] * frequencies[at] / (frequencies[at] + norms[rows[at]])


@kernel
def _impacts(
    rows: Array,
    starts: Array,
    frequencies: Array,
    terms: Array,
    norms: Array,
    base: int,
    documents: Array,
    out: Array,
) -> None:
    first = lower_bound(documents, 0, len(documents), base)
    for column in range(len(terms)):
        if terms[column] >= 0:
            at, end = starts[terms[column]], starts[terms[column] + 1]
            for i in range(first, len(documents)):
                at = lower_bound(rows, at, end, documents[i] - base)
                if at == end:
                    break
                if rows[at] == documents[i] - base:
                    out[i, column] = frequencies[at] / (frequencies[at] + norms[documents[i]])
