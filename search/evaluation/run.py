"""A run: one system's rankings for a set of queries."""

import sys
from array import array
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from semplex.corpora.errors import SemplexError
from semplex.search.engine import LONGEST_QUERY, Engine

DEPTH = 1000  # hits a query, as is usual at TREC


@dataclass(frozen=True)
class Ranking:
    """Document ids, best first, and their scores. Among equal scores, the order given here holds."""

    ids: Sequence[str]
    scores: Sequence[float]


@dataclass(frozen=True)
class Run:
    """Rankings by query id. `mode` and `stages` are those that really ranked them."""

    system: str
    mode: str
    stages: tuple[str, ...]
    rankings: Mapping[str, Ranking]

    @property
    def name(self) -> str:
        return f"{self.system}-{self.mode}"


def run_queries(
    engine: Engine, queries: Mapping[str, str], mode: str, depth: int, drop_self: bool, operators: bool
) -> Run:
    """Search for each query. With `drop_self`, a hit whose id equals the query's is left out."""
    engine = engine.pinned()
    rankings, mode_used = {}, mode
    for query, text in queries.items():
        if len(text) > LONGEST_QUERY:
            raise SemplexError(
                f"Query {query!r} has {len(text):,} characters. Shorten it to {LONGEST_QUERY:,}."
            )
        results = engine.search(text, depth + drop_self, mode, operators=operators)
        hits = [hit for hit in results.hits if not (drop_self and hit.id == query)][:depth]
        ids = [sys.intern(hit.id) for hit in hits]  # the same documents recur in query after query
        rankings[query] = Ranking(ids, array("d", (hit.score for hit in hits)))
        mode_used = results.mode
    stages = ["keyword"] if mode_used == "keyword" else engine.snapshot.stages
    return Run("semplex", mode_used, tuple(stages), rankings)
