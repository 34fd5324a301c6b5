"""Exact top-k by MaxScore (Turtle and Flood 1995), over windows of documents.

Scores are summed as integers. Integer addition is associative, so a document's score does not depend
on which lists were skipped, and ties are real ties, broken by document number.
"""

import numpy as np

from semplex.core.kernel import Array, inlined, kernel, lower_bound

FULL_SCORE = 2**30  # what the weights of a query's terms add up to
LAST_DOCUMENT = 2**31 - 1
FIRST_WINDOW = 2_048  # small, to get a threshold early
LARGEST_WINDOW = 32_768  # as large as fits the cache
SEEK_COST = 12  # looking one candidate up in a list costs as much as reading this many postings


@inlined
def _contribution(weight: np.float32, frequency: int, norm: float) -> int:
    """At least 1, so that 0 means that no term matched."""
    return np.int32(weight * (np.float32(frequency) / (np.float32(frequency) + norm))) + 1  # type: ignore[return-value]


@inlined
def _replace_least(heap: Array, key: int) -> None:
    parent = 0
    while 2 * parent + 1 < len(heap):
        child = 2 * parent + 1
        if child + 1 < len(heap) and heap[child + 1] < heap[child]:
            child += 1
        if heap[child] >= key:
            break
        heap[parent] = heap[child]
        parent = child
    heap[parent] = key


@kernel
def max_score(
    documents: Array,
    starts: Array,
    frequencies: Array,
    peaks: Array,
    terms: Array,
    weights: Array,
    norm_line: tuple[float, float],
    norms: Array,
    allowed: Array,
    base: int,
    heap: Array,
) -> None:
    """Put one segment's best allowed documents in `heap`, a min-heap that starts as zeros.

    The first four arrays are its postings. `terms` (ABSENT ones too) and `weights` are the query.
    `norms` and `allowed` cover all segments, and this one starts at `base`. A document's norm is
    `norm_line[0] + norm_line[1] * length`. A key is `score << 32 | LAST_DOCUMENT - document`.
    """
    norms, allowed = norms[base:], allowed[base:]
    scale = FULL_SCORE / weights.sum()
    # One row for each list, weakest first: cursor, end, weight, and the bound of it and all before.
    lists, count = np.empty((len(terms), 4), np.int64), 0
    for i in range(len(terms)):
        if terms[i] >= 0:
            least_norm = norm_line[0] / peaks[terms[i], 0] + norm_line[1] * peaks[terms[i], 1]
            bound = int(1.00001 * scale * weights[i] / (1 + least_norm)) + 2
            slot = count
            while slot > 0 and lists[slot - 1, 3] > bound:
                for column in range(4):
                    lists[slot, column] = lists[slot - 1, column]
                slot -= 1
            lists[slot, 0], lists[slot, 1] = starts[terms[i]], starts[terms[i] + 1]
            lists[slot, 2], lists[slot, 3] = int(scale * weights[i]), bound
            count += 1
    for i in range(1, count):
        lists[i, 3] += lists[i - 1, 3]

    size = min(LARGEST_WINDOW, len(norms))
    scores, candidates = np.zeros(size, np.int32), np.empty(size + 1, np.uint32)
    width, first_essential = min(FIRST_WINDOW, size), 0
    while True:
        threshold = heap[0] >> 32
        while first_essential < count and lists[first_essential, 3] < threshold:
            first_essential += 1
        low = LAST_DOCUMENT
        for i in range(first_essential, count):
            if lists[i, 0] < lists[i, 1]:
                low = min(low, documents[lists[i, 0]])
        if low == LAST_DOCUMENT:
            return
        high, window_norms, found = low + width, norms[low:], np.uint64(0)

        # A document in no essential list cannot reach the threshold, so these lists name all candidates.
        for i in range(first_essential, count):
            at, weight = lists[i, 0], np.float32(lists[i, 2])
            end = lists[i, 0] = lower_bound(documents, at, lists[i, 1], high)
            for posting in range(np.uint64(at), np.uint64(end)):
                offset = np.uint32(documents[posting] - low)
                candidates[found] = offset
                found += np.uint64(scores[offset] == 0)
                scores[offset] += _contribution(weight, frequencies[posting], window_norms[offset])

        # The other lists, strongest first, only complete the candidates that can still reach it.
        for i in range(first_essential - 1, -1, -1):
            kept, needed = np.uint64(0), threshold - lists[i, 3]
            for j in range(found):
                offset = candidates[kept] = candidates[j]
                is_alive = scores[offset] >= needed
                scores[offset] *= is_alive
                kept += np.uint64(is_alive)
            found = kept
            if found == 0:
                break
            at, weight = lower_bound(documents, lists[i, 0], lists[i, 1], low), np.float32(lists[i, 2])
            end = lists[i, 0] = lower_bound(documents, at, lists[i, 1], high)
            if end - at < SEEK_COST * found:
                for posting in range(np.uint64(at), np.uint64(end)):
                    offset = np.uint32(documents[posting] - low)
                    if scores[offset] > 0:
                        scores[offset] += _contribution(weight, frequencies[posting], window_norms[offset])
            else:
                for offset in candidates[:found]:
                    place = lower_bound(documents, at, end, low + offset)
                    if place < end and documents[place] == low + offset:
                        scores[offset] += _contribution(weight, frequencies[place], window_norms[offset])

        for j in range(found):
            offset = candidates[j]
            key = np.int64(scores[offset]) << 32 | LAST_DOCUMENT - (base + low + offset)
            scores[offset] = 0
            if key > heap[0] and allowed[low + offset]:
                _replace_least(heap, key)
        width = min(2 * width, size)


@kernel
def drain(heap: Array, weights: Array) -> tuple[Array, Array]:
    """Empty the heap into documents and scores, best first."""
    documents, scores, count = np.empty(len(heap), np.int32), np.empty(len(heap)), 0
    unit = weights.sum() / FULL_SCORE
    for place in range(len(heap) - 1, -1, -1):
        documents[place], scores[place] = LAST_DOCUMENT - (heap[0] & LAST_DOCUMENT), (heap[0] >> 32) * unit
        count += heap[0] > 0
        if place:
            _replace_least(heap[:place], heap[place])
    return documents[:count], scores[:count]
