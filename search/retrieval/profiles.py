"""Documents as vectors of concepts, read from the title and the passage that matched best."""

from dataclasses import dataclass

import numpy as np

from semplex.core.kernel import Array, kernel
from semplex.core.ragged import Ragged, starts_of
from semplex.indexer.segments.content import FIRST_PASSAGE
from semplex.indexer.snapshot import Snapshot

SELF_SIMILARITY = 0.3  # how far a leader counts as evidence for itself


@dataclass(frozen=True)
class Profiles:
    """A row for each document: its distinct keywords, weighted by `log(1 + tf) * idf`, at unit length."""

    keywords: Array  # all that any row has
    columns: Ragged  # by document: places in `keywords`
    weights: Array  # beside columns.values

    @staticmethod
    def read(snapshot: Snapshot, documents: Array, passages: Array, idf: Array) -> Profiles:
        """The documents must ascend. One that has not been matched yet gets an empty row."""
        pieces, cuts = [], np.searchsorted(documents, snapshot.bases)
        for (segment, base), first, last in zip(snapshot, cuts, cuts[1:], strict=False):
            rows, content = documents[first:last] - base, segment.content
            if not segment.matches:
                pieces.append(Ragged(np.empty(0, np.int32), starts_of(np.zeros(len(rows), np.int64))))
                continue
            titles = content.parts[rows]
            best = np.minimum(titles + FIRST_PASSAGE + passages[first:last], content.parts[rows + 1] - 1)
            parts = np.column_stack([titles, best]).ravel()
            text = content.stream.of_parts(parts)
            pieces.append(Ragged(segment.matches.keywords[text.values], text.starts[::2]))
        mentions = Ragged.join(pieces)
        keywords, columns, starts, weights = _weigh(mentions.values, mentions.starts, idf)
        return Profiles(keywords, Ragged(columns, starts), weights)

    def centroid(self, trust: Array) -> Array:
        """The sum of the rows, each times its trust; beside `keywords`."""
        return np.bincount(self.columns.values, self.weights * trust[self.columns.rows], len(self.keywords))

    def presence(self, trust: Array) -> Array:
        """The total trust of the rows that hold each keyword."""
        return np.bincount(self.columns.values, trust[self.columns.rows], len(self.keywords))

    def similarities(self) -> Array:
        """(documents, documents): cosines."""
        return _cosines(self.columns.values, self.columns.starts, self.weights, len(self.keywords))


@kernel
def resemblance(similarities: Array, trust: Array) -> Array:
    """How far each document is similar to the same documents as the trusted ones are.

    That is the cosine between rows of the symmetric `similarities`, once they are centred both ways.
    """
    count = len(trust)
    means, rows, centre = np.empty(count), np.empty((count, count)), np.zeros(count)
    for row in range(count):
        means[row] = similarities[row].sum() / count
    overall = means.sum() / count
    for row in range(count):
        squares = 1e-18
        for other in range(count):
            value = similarities[row, other] - means[row] - means[other] + overall
            rows[row, other] = value * SELF_SIMILARITY if row == other else value
            squares += rows[row, other] ** 2
        for other in range(count):
            rows[row, other] /= np.sqrt(squares)
            centre[other] += trust[row] * rows[row, other]
    result = np.zeros(count)
    for row in range(count):
        for other in range(count):
            result[row] += rows[row, other] * centre[other]
    return result


@kernel
def _weigh(mentions: Array, starts: Array, idf: Array) -> tuple[Array, Array, Array, Array]:
    keywords, columns = np.empty(len(mentions), np.int32), np.empty(len(mentions), np.int32)
    weights, row_starts = np.zeros(len(mentions), np.float32), np.zeros(len(starts), np.int64)
    latest = np.full(len(idf), -1, np.int32)  # by keyword: its last cell
    cells, distinct = 0, 0
    for row in range(len(starts) - 1):
        for keyword in mentions[starts[row] : starts[row + 1]]:
            if keyword < 0:
                continue
            if latest[keyword] < 0:
                keywords[distinct], columns[cells] = keyword, distinct
                distinct += 1
            elif latest[keyword] < row_starts[row]:
                columns[cells] = columns[latest[keyword]]
            else:
                weights[latest[keyword]] += 1
                continue
            latest[keyword], weights[cells] = cells, 1
            cells += 1
        squares = 1e-9
        for cell in range(row_starts[row], cells):
            weights[cell] = np.log1p(weights[cell]) * idf[keywords[columns[cell]]]
            squares += weights[cell] ** 2
        for cell in range(row_starts[row], cells):
            weights[cell] /= np.sqrt(squares)
        row_starts[row + 1] = cells
    return keywords[:distinct], columns[:cells], row_starts, weights[:cells]


@kernel
def _cosines(columns: Array, starts: Array, weights: Array, column_count: int) -> Array:
    """Adds each row to per-column lists as it goes, so a pair of rows costs only the keywords they share."""
    count = len(starts) - 1
    cosines = np.zeros((count, count), np.float32)
    firsts = np.zeros(column_count + 1, np.int64)
    for column in columns:
        firsts[column + 1] += 1
    for column in range(column_count):
        firsts[column + 1] += firsts[column]
    ends, rows, values = firsts.copy(), np.empty(len(columns), np.uint32), np.empty(len(columns), np.float32)
    for row in range(count):
        for cell in range(starts[row], starts[row + 1]):
            column, weight = columns[cell], weights[cell]
            rows[ends[column]], values[ends[column]] = row, weight
            ends[column] += 1
            for i in range(np.uint64(firsts[column]), np.uint64(ends[column])):
                cosines[row, rows[i]] += weight * values[i]
        for other in range(row):
            cosines[other, row] = cosines[row, other]
    return cosines
