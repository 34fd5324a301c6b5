"""Chooses the concepts that tell a group of documents from the others."""

import numpy as np

from semplex.core.kernel import Array

SMOOTHING = 0.03  # a share of documents. A concept that none of the others has is not infinitely telling
MOST_CONCEPTS, MOST_CHARACTERS = 3, 34  # of a label, without its commas
LEAST_GAIN = 0.25  # of the first concept's score, that a third must add to a label; a second, a quarter of it
COVERED_WORTH = 0.35  # of a document, once the label has a concept of it


def tellingness(inside: Array, outside: Array) -> Array:
    """From the shares of documents that have each concept: its part of their Kullback-Leibler divergence."""
    return np.asarray(inside * np.log((inside + SMOOTHING) / (outside + SMOOTHING)))


def covering(scores: Array, held: Array, lengths: Array) -> list[int]:
    """The concepts of a label. Each is chosen for the documents that those before it leave out.

    `held` is (concepts, documents): whether the document has the concept. `lengths` are in characters.
    """
    chosen: list[int] = []
    worth = np.ones(held.shape[-1])
    while len(chosen) < min(MOST_CONCEPTS, len(scores)):
        gains = scores * (held @ worth) / held.sum(axis=1)
        gains[chosen] = gains[lengths > MOST_CHARACTERS - lengths[chosen].sum()] = -np.inf
        best = int(gains.argmax())
        if gains[best] < LEAST_GAIN * scores.max() * (len(chosen) / 2) ** 2:
            break
        chosen.append(best)
        worth[held[best]] *= COVERED_WORTH
    return chosen
