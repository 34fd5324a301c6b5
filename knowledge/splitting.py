"""Finds the words that share a stem but not a subject, such as "animal" and "animation".

Two forms have one sense if their passages are about as alike as those of either form are among themselves.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from semplex.core.kernel import Array, kernel
from semplex.core.ragged import Ragged
from semplex.knowledge.sample import Sample, distinct_mentions
from semplex.knowledge.senses import likest, shared_letters

STRETCH = 16  # passages of one document, of which a form gives one context: a word comes in bursts
FEWEST_CONTEXTS, MOST_CONTEXTS = 3, 48  # of a form
MOST_FORMS = 12  # of a stem
COMMON_SHARE, COMMON_PASSAGES = 0.03, 20  # a keyword in more passages than both says little of their subject
# Set by eye on 70 pairs from an encyclopaedia. Likeness is a mean cosine of contexts, above chance.
LEAST_LIKENESS, NOISE = 0.0015, 0.04  # a form has a subject if its own is the first plus the second a context
KINSHIP = 0.12  # the share of that likeness which another form's contexts must reach, to have its sense
# Forms that differ in a short ending are inflections, unless many contexts have a clear subject apart.
ENDING, INFLECTED_CONTEXTS, INFLECTED_LIKENESS, INFLECTED_KINSHIP = 3, 20, 0.005, 0.05


@dataclass(frozen=True)
class Splits:
    """The keywords that have several senses."""

    keywords: Array
    forms: Ragged  # beside them: the usual forms, commonest first
    heads: Array  # beside forms.values: the place in its row of the commonest form with the same sense
    contexts: Array  # beside forms.values: how many it has


def find_splits(sample: Sample, forms: Array, spellings: Sequence[str], keyword_count: int) -> Splits:
    """`forms` has a place in `spellings` for each position of the sample."""
    is_keyword = sample.keywords.values >= 0
    mentions = sample.keywords.where(is_keyword)
    written, stems = Ragged(forms[is_keyword], mentions.starts), np.zeros(len(spellings), np.int32)
    stems[written.values] = mentions.values
    contexts = _contexts(written.transposed(len(spellings)), sample.documents)
    counts = contexts.sizes
    usual = np.argsort(-counts, kind="stable")[: np.count_nonzero(counts >= FEWEST_CONTEXTS)]
    rows = Ragged.grouped(stems[usual], usual, keyword_count)
    keywords = np.flatnonzero(rows.sizes > 1)
    rows = rows.where(rows.places < MOST_FORMS).take(keywords)
    contexts = contexts.where(contexts.places * MOST_CONTEXTS % counts[contexts.rows] < MOST_CONTEXTS)
    profiles, weights, typicality = _profiles(distinct_mentions(mentions, keyword_count), keyword_count)
    likenesses = _likenesses(
        rows.values, rows.starts, contexts.values, contexts.starts, keywords,
        profiles.values, profiles.starts, weights, typicality, keyword_count,
    )  # fmt: skip
    heads = Ragged.of(
        [
            _heads([spellings[form] for form in rows[row].tolist()], counts[rows[row]].tolist(), own.tolist())
            for row, own in enumerate(likenesses)
        ]
    )
    split = np.unique(heads.rows[heads.values > 0])
    rows = rows.take(split)
    return Splits(keywords[split], rows, heads.take(split).values, counts[rows.values])


def _contexts(homes: Ragged, documents: Array) -> Ragged:
    """By form: its first passage in each stretch."""
    passages = np.arange(len(documents))
    stretches = (passages - (passages - np.searchsorted(documents, documents)) % STRETCH)[homes.values]
    return homes.where((np.diff(stretches, prepend=-1) != 0) | (homes.places == 0))


def _profiles(mentions: Ragged, keyword_count: int) -> tuple[Ragged, Array, Array]:
    """Each passage's telling keywords, their weights at unit length, and its cosine with the mean passage."""
    counts, total = np.bincount(mentions.values, minlength=keyword_count), len(mentions)
    mentions = mentions.where(counts[mentions.values] <= max(COMMON_SHARE * total, COMMON_PASSAGES))
    rows, weights = mentions.rows, np.log((total + 1) / counts[mentions.values])
    weights /= np.sqrt(np.bincount(rows, weights**2))[rows]
    mean = np.bincount(mentions.values, weights) / max(total, 1)
    typicality = np.bincount(rows, weights * mean[mentions.values], max(total, 1))
    return mentions, weights.astype(np.float32), typicality.astype(np.float64)


def _heads(forms: list[str], counts: list[int], likenesses: list[list[float]]) -> list[int]:
    own = [likenesses[at][at] - NOISE / min(count, MOST_CONTEXTS) for at, count in enumerate(counts)]

    def kinship(one: int, other: int, least: float = LEAST_LIKENESS) -> float:
        clearer = max(own[one], own[other])
        return likenesses[one][other] / clearer if clearer >= least else KINSHIP

    heads = [0]
    for one, form in enumerate(forms[1:], 1):
        near = likest(form, forms[:one])
        if _is_inflection(form, forms[near]) and (
            counts[one] < INFLECTED_CONTEXTS or kinship(one, near, INFLECTED_LIKENESS) >= INFLECTED_KINSHIP
        ):
            heads.append(heads[near])
        else:
            nearest = max(sorted(set(heads)), key=lambda head: kinship(one, head))
            heads.append(nearest if kinship(one, nearest) >= KINSHIP else one)
    return heads


def _is_inflection(one: str, other: str) -> bool:
    shorter, longer = sorted(len(form) - shared_letters(one, other) for form in (one, other))
    return shorter <= 1 and longer <= ENDING


@kernel
def _likenesses(
    forms: Array,
    form_starts: Array,
    contexts: Array,
    context_starts: Array,
    stems: Array,
    keywords: Array,
    starts: Array,
    weights: Array,
    typicality: Array,
    keyword_count: int,
) -> Array:
    """(stems, MOST_FORMS, MOST_FORMS): the mean cosine of two forms' different contexts, less chance."""
    found = np.zeros((len(stems), MOST_FORMS, MOST_FORMS), np.float32)
    sums, chance = np.zeros(keyword_count, np.float32), typicality.sum() / len(typicality)
    for row in range(len(stems)):
        own = forms[form_starts[row] : form_starts[row + 1]]
        for one in range(len(own)):
            first = contexts[context_starts[own[one]] : context_starts[own[one] + 1]]
            squares = usual = 0.0
            for passage in first:
                usual += typicality[passage] / len(first)
                for i in range(starts[passage], starts[passage + 1]):
                    if keywords[i] != stems[row]:
                        sums[keywords[i]] += weights[i]
                        squares += weights[i] ** 2
            for other in range(one, len(own)):
                second = contexts[context_starts[own[other]] : context_starts[own[other] + 1]]
                total, expected = -squares * (one == other), usual - chance
                for passage in second:
                    expected += typicality[passage] / len(second)
                    for i in range(starts[passage], starts[passage + 1]):
                        total += sums[keywords[i]] * weights[i]
                pairs = len(first) * (len(second) - (one == other))
                found[row, one, other] = found[row, other, one] = total / pairs - expected
            for passage in first:
                for i in range(starts[passage], starts[passage + 1]):
                    sums[keywords[i]] = 0
    return found
