"""Measures of one ranking, as trec_eval defines them.

Each takes document ids, best first, the grades of the query's judged documents, and a cut-off `k`, which is
None for the whole ranking. A document is relevant if its grade is above 0. A query without one scores 0.
"""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from math import log2

from semplex.core.errors import SemplexError

type Grades = Mapping[str, int]
GAINS: Mapping[str, Callable[[int, int], float]] = {
    "linear": lambda grade, _: grade,
    "exponential": lambda grade, top: 2.0 ** (grade - top) - 2.0**-top,  # over 2 ** top: no overflow
}


def ndcg(ids: Sequence[str], grades: Grades, k: int | None, gain: str = "linear") -> float:
    """The sum of gain / log2(rank + 1), over that of the best order of all judgments.

    The linear gain is the grade, and the exponential one is 2 ** grade - 1.
    """
    best = sorted(grades.values(), reverse=True)[:k]

    def dcg(found: Iterable[int]) -> float:
        ranked = enumerate(found, 1)
        return sum(GAINS[gain](grade, best[0]) / log2(rank + 1) for rank, grade in ranked if grade > 0)

    ideal = dcg(best)
    return dcg(grades.get(id, 0) for id in ids[:k]) / ideal if ideal else 0.0


def average_precision(ids: Sequence[str], grades: Grades, k: int | None) -> float:
    """The mean precision at the ranks of the relevant documents; one that is not found adds 0."""
    precisions = (found / rank for found, rank in enumerate(_relevant_ranks(ids[:k], grades), 1))
    return sum(precisions) / max(_relevant_count(grades), 1)


def reciprocal_rank(ids: Sequence[str], grades: Grades, k: int | None) -> float:
    """1 / the rank of the first relevant document."""
    ranks = _relevant_ranks(ids[:k], grades)
    return 1 / ranks[0] if ranks else 0.0


def precision(ids: Sequence[str], grades: Grades, k: int | None) -> float:
    """The share of the `k` places that hold a relevant document."""
    return len(_relevant_ranks(ids[:k], grades)) / (k or len(ids) or 1)


def recall(ids: Sequence[str], grades: Grades, k: int | None) -> float:
    """The share of the relevant documents that are found."""
    return len(_relevant_ranks(ids[:k], grades)) / max(_relevant_count(grades), 1)


def judged(ids: Sequence[str], grades: Grades, k: int | None) -> float:
    """The share of the hits that have a judgment of any grade."""
    return sum(id in grades for id in ids[:k]) / max(len(ids[:k]), 1)


def _relevant_ranks(ids: Sequence[str], grades: Grades) -> list[int]:
    return [rank for rank, id in enumerate(ids, 1) if grades.get(id, 0) > 0]


def _relevant_count(grades: Grades) -> int:
    return sum(grade > 0 for grade in grades.values())


FAMILIES: Mapping[str, Callable[[Sequence[str], Grades, int | None], float]] = {
    "nDCG": ndcg,
    "MAP": average_precision,
    "MRR": reciprocal_rank,
    "P": precision,
    "recall": recall,
    "judged": judged,
}


@dataclass(frozen=True)
class Metric:
    """A measure at a cut-off. Only nDCG has a use for the gain."""

    family: str
    k: int | None = None
    gain: str = "linear"

    @staticmethod
    def named(name: str, gain: str = "linear") -> Metric:
        """As in `nDCG@20`, `p@5` or `MAP`."""
        families = {family.lower(): family for family in FAMILIES}
        match = re.fullmatch(r"([a-z]+)(?:@([1-9]\d{0,5}))?", name.strip().lower())
        if not match or match[1] not in families:
            raise SemplexError(
                f"There is no metric {name!r}. Choose among {', '.join(FAMILIES)}, "
                "with any cut-off from 1 to 999999, as in nDCG@20."
            )
        if gain not in GAINS:
            raise SemplexError(f"There is no gain {gain!r}. Choose {' or '.join(GAINS)}.")
        return Metric(families[match[1]], int(match[2]) if match[2] else None, gain)

    @property
    def name(self) -> str:
        return f"{self.family}@{self.k}" if self.k else self.family

    @property
    def label(self) -> str:
        """The name, and the gain where it matters."""
        return f"{self.name} ({self.gain} gain)" if self.family == "nDCG" else self.name

    def __call__(self, ids: Sequence[str], grades: Grades) -> float:
        if self.family == "nDCG":
            return ndcg(ids, grades, self.k, self.gain)
        return FAMILIES[self.family](ids, grades, self.k)


def choose_metrics(names: Iterable[str] = (), gain: str = "linear") -> tuple[Metric, ...]:
    """The named metrics, then the usual ones. Systems are compared by the first."""
    usual = ("nDCG@10", "nDCG@5", "MAP", "MRR", "recall@100", "judged@10")
    return tuple(dict.fromkeys(Metric.named(name, gain) for name in (*names, *usual)))


METRICS = choose_metrics()
