"""A run: one system's rankings for a set of queries."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass

from semplex.core.limits import check_length
from semplex.indexer.stages import built_stages
from semplex.search.engine import Engine
from semplex.search.meaning.model import model_of
from semplex.search.ranked import Ranked

DEPTH = 1000  # hits a query, as is usual at TREC


@dataclass(frozen=True)
class Run:
    """Rankings by query id.

    `mode`, `stages` and `signals` are those that really ranked them, and are empty for another system's run.
    """

    system: str
    mode: str
    stages: tuple[str, ...]
    rankings: Mapping[str, Ranked]
    signals: frozenset[str] = frozenset()

    @property
    def name(self) -> str:
        return f"{self.system}-{self.mode}" if self.mode else self.system


def run_queries(
    engine: Engine,
    queries: Mapping[str, str],
    mode: str,
    depth: int,
    drop_self: bool,
    operators: bool,
    on_query: Callable[[], None] | None = None,
) -> Run:
    """Search for each query. With `drop_self`, a hit whose id equals the query's is left out."""
    engine = engine.pinned()
    rankings, mode_used = {}, mode
    signals: set[str] = set()
    for query, text in queries.items():
        check_length(text, f"Query {query!r}")
        results = engine.search(text, depth + drop_self, mode, operators=operators)
        hits = [hit for hit in results.hits if not (drop_self and hit.id == query)][:depth]
        rankings[query] = Ranked.of_ids([(hit.id, hit.score) for hit in hits])
        signals.update(name for hit in hits for name, share in hit.signals.items() if share)
        mode_used = results.mode
        if on_query:
            on_query()
    stages = ("keyword",) if mode_used == "keyword" else _stages_in_use(engine)
    return Run("semplex", mode_used, stages, rankings, frozenset(signals))


def _stages_in_use(engine: Engine) -> tuple[str, ...]:
    uses_vectors = engine.weights.get("vector") and model_of(engine.snapshot) is not None
    unused = ("topics",) if uses_vectors else ("topics", "vectors")
    return tuple(stage for stage in built_stages(engine.snapshot.manifest) if stage not in unused)
