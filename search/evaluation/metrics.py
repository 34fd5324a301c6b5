"""Measures of one ranking, as trec_eval defines them.

Each takes document ids, best first, and the grades of the query's judged documents. A document is
relevant if its grade is above 0. A query without a relevant document scores 0.
"""

from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import partial
from math import log2

Grades = Mapping[str, int]
Metric = Callable[[Sequence[str], Grades], float]


def ndcg(ids: Sequence[str], grades: Grades, k: int) -> float:
    """The sum of grade / log2(rank + 1) to rank `k`, over that of the best order of all judgments."""
    ideal = _dcg(sorted(grades.values(), reverse=True)[:k])
    return _dcg(grades.get(id, 0) for id in ids[:k]) / ideal if ideal else 0.0


def average_precision(ids: Sequence[str], grades: Grades) -> float:
    """The mean precision at the ranks of the relevant documents; one that is not found adds 0."""
    precisions = (found / rank for found, rank in enumerate(_relevant_ranks(ids, grades), 1))
    return sum(precisions) / max(_relevant_count(grades), 1)


def reciprocal_rank(ids: Sequence[str], grades: Grades) -> float:
    """1 / the rank of the first relevant document."""
    ranks = _relevant_ranks(ids, grades)
    return 1 / ranks[0] if ranks else 0.0


def recall(ids: Sequence[str], grades: Grades, k: int) -> float:
    """The share of the relevant documents that are in the top `k`."""
    return len(_relevant_ranks(ids[:k], grades)) / max(_relevant_count(grades), 1)


METRICS: Mapping[str, Metric] = {
    "nDCG@5": partial(ndcg, k=5),
    "nDCG@10": partial(ndcg, k=10),
    "MAP": average_precision,
    "MRR": reciprocal_rank,
    "recall@100": partial(recall, k=100),
}


def _dcg(grades: Iterable[int]) -> float:
    return sum(grade / log2(rank + 1) for rank, grade in enumerate(grades, 1) if grade > 0)


def _relevant_ranks(ids: Sequence[str], grades: Grades) -> list[int]:
    return [rank for rank, id in enumerate(ids, 1) if grades.get(id, 0) > 0]


def _relevant_count(grades: Grades) -> int:
    return sum(grade > 0 for grade in grades.values())
