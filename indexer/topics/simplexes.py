"""The maximal simplexes that tell each group of documents from the others."""

import numpy as np

from semplex.core.kernel import Array
from semplex.core.strings import ABSENT
from semplex.indexer.snapshot import Snapshot
from semplex.knowledge.topics.labels import tellingness

FEWEST_HOLDERS = 2


def telling_simplexes(snapshot: Snapshot, groups: Array, count: int, most: int) -> list[Array]:
    """By group, best first. `groups` has that of every document, or ABSENT."""
    assert snapshot.knowledge
    pairs, everywhere = [np.empty(0, np.int64)], np.zeros(len(snapshot.knowledge.simplexes))
    for segment, base in snapshot:
        if segment.matches:
            held = segment.matches.documents
            held = held.where(segment.live[held.values])
            own = groups[held.values + base]
            pairs.append((held.rows.astype(np.int64) * count + own)[own != ABSENT])
            everywhere += held.sizes
    keys, holders = np.unique(np.concatenate(pairs), return_counts=True)
    simplexes, owners = np.divmod(keys, count)
    sizes = np.bincount(groups[groups != ABSENT], minlength=count)[owners]
    outside = (everywhere[simplexes] - holders) / np.maximum(snapshot.document_count - sizes, 1)
    scores = tellingness(holders / sizes, outside) * (holders >= FEWEST_HOLDERS)
    order = np.argsort(-scores, kind="stable")[: np.count_nonzero(scores > 0)]
    return [simplexes[order[owners[order] == group][:most]] for group in range(count)]
