"""semNet, the concept graph (Roy 2013, sections 5.1 and 6.1), from co-occurrence in passages."""

import math
from dataclasses import dataclass

import numpy as np

from semplex.core.kernel import Array, kernel
from semplex.core.ragged import Ragged
from semplex.knowledge.sample import distinct_mentions

RELATIONS = ("co-occurs", "synonym", "broader", "narrower", "related")
CO_OCCURS, SYNONYM, BROADER, NARROWER, RELATED = range(len(RELATIONS))
STRATA = ("unit", "class", "system")
STRATUM_PERCENTILES = (50, 80)
RARE_SHARE = 0.1  # with the long tail of rare concepts counted, every query word would be a system
EDGES_PER_CONCEPT = 24
LEAST_COOCCURRENCES = 2
HIGHEST_COST = 0.8  # a distance of 1 is chance


@dataclass(frozen=True)
class SemNet:
    """Each concept's best-supported edges, cheapest first."""

    neighbours: Ragged
    costs: Array  # beside neighbours.values, from 0 to 1
    likelihoods: Array  # beside neighbours.values: the share of the concept's passages that hold it too
    passages: Array  # by concept: how many passages of the sample mention it
    degrees: Array  # by concept, before pruning
    strata: Array  # by concept: a place in STRATA

    @staticmethod
    def from_passages(mentions: Ragged, words: Ragged) -> SemNet:
        """`mentions` has the concepts of each passage, and `words` the keywords of each concept.

        Concepts that share a word co-occur by definition, so they get no edge.
        """
        mentions = distinct_mentions(mentions, len(words))
        homes = mentions.transposed(len(words))
        neighbours, costs, counts, degrees = _nearest(
            mentions.values, mentions.starts, homes.values, homes.starts, words.values, words.starts
        )
        is_edge = neighbours.ravel() >= 0
        edges = Ragged(neighbours.ravel(), np.arange(len(words) + 1) * EDGES_PER_CONCEPT).where(is_edge)
        passages = homes.sizes.astype(np.int32)
        likelihoods = (counts.ravel()[is_edge] / passages[edges.rows]).astype(np.float32)
        return SemNet(
            edges, costs.ravel()[is_edge], likelihoods, passages, degrees, stratify(degrees, passages)
        )

    def edges(self, concept: int) -> tuple[Array, Array]:
        """A concept's neighbours, and what each edge costs."""
        begin, end = self.neighbours.starts[concept : concept + 2]
        return self.neighbours.values[begin:end], self.costs[begin:end]


def nearest_to(mentions: Ragged, own: float, passages: Array, total: float) -> tuple[Array, Array]:
    """The concepts near one that semNet lacks, nearest first, and what the edges would cost.

    `mentions` has the concepts of some of its passages. Like `passages`, by concept, `own` and `total` count
    in semNet's sample: the passages that mention it, and all.
    """
    concepts, both = np.unique(distinct_mentions(mentions, len(passages)).values, return_counts=True)
    is_attested = (both >= min(LEAST_COOCCURRENCES, len(mentions) / 2)) & (passages[concepts] > 0)
    concepts, shared = concepts[is_attested], np.maximum(both[is_attested] - 1, 0.5) / max(len(mentions), 1)
    logs = np.log(np.column_stack([passages[concepts], np.minimum(shared * own, passages[concepts])]))
    costs = np.array(
        [distance(math.log(own), its, met, math.log(max(total, 2))) for its, met in logs.tolist()]
    )
    order = np.argsort(costs, kind="stable")
    return concepts[order], costs[order].clip(0, 1)


def stratify(degrees: Array, passages: Array) -> Array:
    """Units up to the 50th percentile of degree, classes up to the 80th, and systems above.

    The percentiles leave out the rarest concepts, which together have RARE_SHARE of all mentions.
    """
    ascending = np.sort(passages)
    rare = np.searchsorted(np.cumsum(ascending), RARE_SHARE * ascending.sum())
    supported = degrees[passages >= ascending[rare:][:1].max(initial=1)]
    limits = np.percentile(supported, STRATUM_PERCENTILES) if len(supported) else [np.inf, np.inf]
    return np.searchsorted(limits, degrees).astype(np.uint8)


@kernel
def distance(log_one: float, log_other: float, log_both: float, log_total: float) -> float:
    """The normalised distance of equation 12, from the logarithms of passage counts."""
    return (max(log_one, log_other) - log_both) / max(log_total - min(log_one, log_other), 1e-9)


@kernel
def _share_a_word(words: Array, starts: Array, one: int, other: int) -> bool:
    for i in range(starts[one], starts[one + 1]):
        for j in range(starts[other], starts[other + 1]):
            if words[i] == words[j]:
                return True
    return False


@kernel
def _nearest(
    mentions: Array, mention_starts: Array, homes: Array, home_starts: Array, words: Array, word_starts: Array
) -> tuple[Array, Array, Array, Array]:
    """Neighbours (or -1), costs and co-occurrences, all (concepts, EDGES_PER_CONCEPT), and degrees.

    One co-occurrence is discounted from each pair, so that a chance meeting of rare words is not cheap.
    """
    count, total = len(home_starts) - 1, len(mention_starts) - 1
    neighbours = np.full((count, EDGES_PER_CONCEPT), -1, np.int32)
    counts = np.zeros((count, EDGES_PER_CONCEPT), np.int32)
    costs = np.full((count, EDGES_PER_CONCEPT), HIGHEST_COST, np.float32)
    degrees, together, met = (
        np.zeros(count, np.int32),
        np.zeros(count, np.int32),
        np.empty(count + 1, np.int32),
    )
    logs, log_passages = np.zeros(total + 1, np.float32), np.empty(count, np.float32)
    for number in range(1, total + 1):
        logs[number] = np.log(number)
    for concept in range(count):
        log_passages[concept] = logs[home_starts[concept + 1] - home_starts[concept]]
    for concept in range(count):
        met_count = 0
        for passage in homes[home_starts[concept] : home_starts[concept + 1]]:
            for i in range(mention_starts[passage], mention_starts[passage + 1]):
                met[met_count] = mentions[i]
                met_count += together[mentions[i]] == 0
                together[mentions[i]] += 1
        for other in met[:met_count]:
            both, together[other] = together[other], 0
            if both < LEAST_COOCCURRENCES or other == concept:
                continue
            degrees[concept] += 1
            cost = distance(log_passages[concept], log_passages[other], logs[both - 1], logs[total])
            slot = EDGES_PER_CONCEPT - 1
            if cost < costs[concept, slot] and not _share_a_word(words, word_starts, concept, other):
                while slot > 0 and cost < costs[concept, slot - 1]:
                    neighbours[concept, slot] = neighbours[concept, slot - 1]
                    costs[concept, slot] = costs[concept, slot - 1]
                    counts[concept, slot] = counts[concept, slot - 1]
                    slot -= 1
                neighbours[concept, slot], costs[concept, slot], counts[concept, slot] = other, cost, both
    return neighbours, costs, counts, degrees
