"""Costs of a taxonomy's edges, from Resnik similarity (Roy 2013, section 6.1)."""

from typing import Any

import numpy as np
from scipy import sparse

from semplex.core.kernel import Array

MOST_LEVELS = 32  # above a concept; further ancestors are ignored, which bounds the work on chains


def resnik_costs(broader: Array, counts: Array, pairs: Array) -> Array:
    """`1 - similarity / log(total)` for each pair of concepts: from 0 to 1, like the normalised distance.

    The similarity is the highest `-log p` among their common ancestors, themselves included, where `p`
    is the share of all mentions that go to a concept or anything below it. `broader` has rows of a
    concept and its parent, and may have cycles. `counts` has each concept's mentions, plus one here.
    """
    ancestors = _ancestors(broader, len(counts))
    mentions = np.zeros(len(counts))
    mentions[broader.ravel()] = counts[broader.ravel()] + 1
    total = max(mentions.sum(), 2)
    subsumed = ancestors.T @ mentions
    content = np.log(total / np.where(subsumed > 0, subsumed, total)) / np.log(total)
    common = ancestors[pairs[:, 0]].multiply(ancestors[pairs[:, 1]]).tocoo()
    similarities = np.zeros(len(pairs))
    np.maximum.at(similarities, common.row, content[common.col])
    return 1 - similarities


def are_in_line(broader: Array, count: int, pairs: Array) -> Array:
    """Marks the pairs of which one is above the other. SKOS forbids those to be `related` as well."""
    ancestors = _ancestors(broader, count).tocoo()
    lower, upper = ancestors.row.astype(np.int64), ancestors.col.astype(np.int64)
    lines = np.concatenate([lower << 32 | upper, upper << 32 | lower])
    return np.isin(pairs[:, 0].astype(np.int64) << 32 | pairs[:, 1], lines)


def _ancestors(broader: Array, count: int) -> Any:
    """A sparse matrix that marks, in each concept's row, itself and all that is above it."""
    parents = sparse.csr_array((np.ones(len(broader), bool), tuple(broader.T)), shape=(count, count))
    known = newest = sparse.eye_array(count, dtype=bool, format="csr")
    for _ in range(MOST_LEVELS):
        newest = (newest @ parents) > known
        if not newest.nnz:
            break
        known = known + newest
    return known
