"""Where a query's terms stand in some documents, and what follows from that for passages."""

from dataclasses import dataclass

import numpy as np

from semplex.core.kernel import Array, kernel, lower_bound
from semplex.core.ragged import Ragged, sizes_of, starts_of
from semplex.core.strings import ABSENT
from semplex.indexer.segments.content import FIRST_PASSAGE, TITLE
from semplex.indexer.segments.segment import Segment
from semplex.indexer.snapshot import Snapshot
from semplex.search.retrieval.bm25 import K1, Terms

MOST_TERMS = 32  # the heaviest ones; merging their positions costs their number squared
USUAL_PASSAGE_WORDS = 150
PASSAGE_B = 0.3  # passages are cut to about one length, so it says less about them than about documents
WINDOW = 10  # words; terms farther apart are not near each other

DOCUMENT, PASSAGE, PASSAGE_WORDS, POSITION, COLUMN = range(5)
IN_TITLE = TITLE - FIRST_PASSAGE
_NONE = np.empty(0, np.int32)


@dataclass(frozen=True)
class Passages:
    documents: Array  # places among the documents asked for, ascending
    numbers: Array
    scores: Array  # BM25
    overlaps: Array  # the share of the query's weight that each holds
    best: Array  # by document: a place among these passages, or -1


@dataclass(frozen=True)
class Occurrences:
    """One row for each occurrence, in the order of the text.

    DOCUMENT and COLUMN are places in the documents and terms asked for. PASSAGE is negative in the
    title and the labels.
    """

    table: Array
    document_count: int

    @staticmethod
    def find(snapshot: Snapshot, terms: Terms, documents: Array) -> Occurrences:
        """The documents must ascend."""
        columns = np.argsort(-terms.weights, kind="stable")[:MOST_TERMS]
        tables = [np.empty((0, 5), np.int32)]
        for place, ((segment, base), numbers) in enumerate(zip(snapshot, terms.numbers, strict=True)):
            table = _tabulate(segment, base, segment.postings.positions, numbers, columns, documents)
            if terms.variants:
                others = [
                    terms.variants[name].positions[place] if name in terms.variants else _NONE
                    for name in terms.names
                ]
                positions = Ragged(np.concatenate(others), starts_of(sizes_of(others)))
                own = np.where(positions.sizes > 0, np.arange(len(others), dtype=np.int32), ABSENT).astype(
                    np.int32
                )
                table = _with_variants(table, _tabulate(segment, base, positions, own, columns, documents))
            tables.append(table)
        return Occurrences(np.concatenate(tables), len(documents))

    def passages(self, weights: Array) -> Passages:
        """Score every passage that has an occurrence. The title counts as part of each."""
        return Passages(*_score_passages(self.table, weights, self.document_count))

    def best_passages(self, weights: Array) -> tuple[Array, Array]:
        """Each document's best passage (the first, if none matches), and its score."""
        passages = self.passages(weights)
        return np.append(passages.numbers, 0)[passages.best], np.append(passages.scores, 0)[passages.best]

    def side_by_side(self, is_pair: Array) -> tuple[Array, Array]:
        """Documents in which `b` directly follows `a` where `is_pair[a, b]`, and the pairs' numbers."""
        first, second = self.table[:-1], self.table[1:]
        at = np.flatnonzero(second[:, POSITION] - first[:, POSITION] == 1)
        first, second = first[at], second[at]
        is_kept = is_pair[first[:, COLUMN], second[:, COLUMN]] & (
            first[:, :PASSAGE_WORDS] == second[:, :PASSAGE_WORDS]
        ).all(axis=1)
        pairs = first[is_kept, COLUMN] * len(is_pair) + second[is_kept, COLUMN]
        return np.divmod(
            np.unique(first[is_kept, DOCUMENT] * np.int64(is_pair.size) + pairs), is_pair.size or 1
        )

    def nearness(self, pair_weights: Array) -> Array:
        """For each document, the sum over pairs of terms of their weight times how closely they meet.

        Each meeting counts 1 / distance, and a pair's total saturates as a frequency does in BM25.
        `pair_weights[a, b]` is for `a` before `b`.
        """
        return _nearness(self.table, pair_weights, self.document_count)


def _tabulate(
    segment: Segment, base: int, positions: Ragged, rows: Array, columns: Array, documents: Array
) -> Array:
    """`rows` has each term's row of `positions`, or ABSENT."""
    return _merge(
        positions.values, positions.starts, segment.content.parts, segment.content.stream.starts,
        rows, columns[rows[columns] >= 0], documents, base,
    )  # fmt: skip


def _with_variants(table: Array, others: Array) -> Array:
    """Two words that a document has joined count as neighbours."""
    others = others[np.lexsort((others[:, COLUMN], others[:, POSITION]))]
    others[1:, POSITION] += others[1:, POSITION] == others[:-1, POSITION]
    both = np.concatenate([table, others])
    return np.asarray(both[np.lexsort((both[:, POSITION], both[:, PASSAGE], both[:, DOCUMENT]))])


@kernel
def _merge(
    positions: Array,
    starts: Array,
    parts: Array,
    part_starts: Array,
    terms: Array,
    columns: Array,
    documents: Array,
    base: int,
) -> Array:
    first = lower_bound(documents, 0, len(documents), base)
    last = lower_bound(documents, first, len(documents), base + len(parts) - 1)
    ranges, total = np.empty((last - first, len(columns), 2), np.int64), 0
    for i in range(len(columns)):
        at, end = starts[terms[columns[i]]], starts[terms[columns[i]] + 1]
        for place in range(first, last):
            row = documents[place] - base
            begin = lower_bound(positions, at, end, part_starts[parts[row]])
            at = lower_bound(positions, begin, end, part_starts[parts[row + 1]])
            ranges[place - first, i, 0], ranges[place - first, i, 1] = begin, at
            total += at - begin
    table, count = np.empty((total, 5), np.int32), 0
    for place in range(first, last):
        cursors, part = ranges[place - first], parts[documents[place] - base]
        first_passage = part + FIRST_PASSAGE
        while True:
            earliest, position = -1, part_starts[-1]
            for i in range(len(columns)):
                if cursors[i, 0] < cursors[i, 1] and positions[cursors[i, 0]] < position:
                    earliest, position = i, positions[cursors[i, 0]]
            if earliest < 0:
                break
            cursors[earliest, 0] += 1
            while part_starts[part + 1] <= position:
                part += 1
            table[count, DOCUMENT], table[count, PASSAGE] = place, part - first_passage
            table[count, PASSAGE_WORDS] = part_starts[part + 1] - part_starts[part]
            table[count, POSITION], table[count, COLUMN] = position, columns[earliest]
            count += 1
    return table


@kernel
def _score_passages(
    table: Array, weights: Array, document_count: int
) -> tuple[Array, Array, Array, Array, Array]:
    documents, numbers = np.empty(len(table), np.int32), np.empty(len(table), np.int32)
    scores, overlaps, best = np.empty(len(table)), np.empty(len(table)), np.full(document_count, -1, np.int32)
    in_title, in_passage = np.zeros(len(weights)), np.zeros(len(weights))
    count, total = 0, weights.sum()
    for i in range(len(table)):
        document, passage = table[i, DOCUMENT], table[i, PASSAGE]
        if passage < 0:
            in_title[table[i, COLUMN]] += 1
        else:
            in_passage[table[i, COLUMN]] += 1
        ends_document = i + 1 == len(table) or table[i + 1, DOCUMENT] != document
        if ends_document or (passage >= 0 and table[i + 1, PASSAGE] != passage):
            norm = K1 * (1 - PASSAGE_B + PASSAGE_B * table[i, PASSAGE_WORDS] / USUAL_PASSAGE_WORDS)
            score, held = 0.0, 0.0
            for column in range(len(weights)):
                frequency = in_title[column] + in_passage[column]
                score += weights[column] * frequency / (frequency + norm)
                held += weights[column] * (frequency > 0)
                in_passage[column] = 0
                in_title[column] *= not ends_document
            documents[count], numbers[count] = document, max(passage, 0)
            scores[count], overlaps[count] = score, held / total
            if best[document] < 0 or score > scores[best[document]]:
                best[document] = count
            count += 1
    return documents[:count], numbers[:count], scores[:count], overlaps[:count], best


@kernel
def _nearness(table: Array, pair_weights: Array, document_count: int) -> Array:
    scores, meetings = np.zeros(document_count), np.zeros(pair_weights.shape)
    begin = 0
    for end in range(1, len(table) + 1):
        if end < len(table) and table[end, DOCUMENT] == table[begin, DOCUMENT]:
            continue
        for is_summing in (False, True):  # the second walk visits only the pairs that met, and clears them
            for i in range(begin, end):
                for j in range(i + 1, end):
                    distance = table[j, POSITION] - table[i, POSITION]
                    if distance > WINDOW or table[j, PASSAGE] != table[i, PASSAGE]:
                        break
                    one, other = table[i, COLUMN], table[j, COLUMN]
                    if is_summing:
                        total, meetings[one, other] = meetings[one, other], 0
                        scores[table[i, DOCUMENT]] += pair_weights[one, other] * total / (total + K1)
                    elif distance > 0:
                        meetings[one, other] += 1 / distance
        begin = end
    return scores
